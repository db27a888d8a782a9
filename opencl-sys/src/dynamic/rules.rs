//! What serves each function on a platform. A function with no rule of its own here is served by
//! the library where the platform has it, and refused elsewhere.

use core::ffi::CStr;
use core::mem::offset_of;

use super::address::Address;
use super::emulate::{deprecated, newer, specialization, wait_lists};
use super::entry::Entry;
use super::platform::{self, Platform};
use super::table::entries;
use crate::PREFER_1_1;
use crate::c::*;

pub use defaults::*;

mod defaults {
    #![allow(unused_imports, reason = "a rule of the same name takes its place")]

    macro_rules! default {
        ($name:ident { since: $since:tt, $(feature: $feature:literal,)? extension $($rest:tt)* }) => {
            pub use super::gl_sharing as $name;
        };
        ($name:ident $facts:tt) => {
            pub use super::native as $name;
        };
    }
    macro_rules! defaults {
        ($($(#[doc = $doc:literal])* fn $name:ident $parameters:tt -> $result:ty { $($facts:tt)* })*) => {
            $(default!($name { $($facts)* });)*
        };
    }
    with_functions!(defaults);
}

/// An emulation's address. Naming its type has the compiler check the signature.
macro_rules! code {
    ($emulation:path, $type:ty) => {
        Address::new($emulation as $type as *mut c_void)
    };
}

macro_rules! rules {
    (|$entry:ident, $platform:ident| $($($name:ident)|+ => $rule:expr,)*) => {$($(
        pub fn $name($entry: &Entry, $platform: &Platform) -> Option<Address> {
            let _ = ($entry, $platform);
            $rule
        }
    )+)*};
}

rules! { |entry, platform|
    // A loader answers these by itself.
    clGetPlatformIDs | clGetExtensionFunctionAddress => entry.symbol(),

    // Some drivers tell all but one of the threads that race their first listing that there is no
    // device. Listing once, before any call gets through, cures that.
    clGetDeviceIDs | clCreateContextFromType => {
        platform.devices();
        entry.native(platform)
    },

    // Deprecated in OpenCL 1.2.
    clCreateImage2D => superseded(
        entry.native(platform),
        entries::clCreateImage.native(platform).and(code!(deprecated::create_image_2d, clCreateImage2D_t)),
    ),
    clCreateImage3D => superseded(
        entry.native(platform),
        entries::clCreateImage.native(platform).and(code!(deprecated::create_image_3d, clCreateImage3D_t)),
    ),
    clEnqueueMarker => superseded(
        entry.native(platform),
        entries::clEnqueueMarkerWithWaitList.native(platform).and(code!(deprecated::marker, clEnqueueMarker_t)),
    ),
    clEnqueueBarrier => superseded(
        entry.native(platform),
        entries::clEnqueueBarrierWithWaitList.native(platform).and(code!(deprecated::barrier, clEnqueueBarrier_t)),
    ),
    // Even under PREFER_1_1: a driver that has the replacement may keep an entry point that exits.
    clEnqueueWaitForEvents => entries::clEnqueueBarrierWithWaitList.native(platform)
        .and(code!(deprecated::wait_for_events, clEnqueueWaitForEvents_t))
        .or(entry.native(platform)),
    clUnloadCompiler => superseded(
        entry.symbol(),
        platform::all().iter().find_map(|any| entries::clUnloadPlatformCompiler.native(any))
            .and(code!(deprecated::unload_compiler, clUnloadCompiler_t)),
    ),
    clCreateFromGLTexture2D => superseded(
        gl_sharing(entry, platform),
        entries::clCreateFromGLTexture.route(platform).and(code!(deprecated::gl_texture_2d, clCreateFromGLTexture2D_t)),
    ),
    clCreateFromGLTexture3D => superseded(
        gl_sharing(entry, platform),
        entries::clCreateFromGLTexture.route(platform).and(code!(deprecated::gl_texture_3d, clCreateFromGLTexture3D_t)),
    ),

    // Newer forms of older functions.
    clCreateCommandQueueWithProperties => entry.native(platform).or_else(|| {
        entries::clCreateCommandQueue.native(platform).and(code!(newer::create_queue, clCreateCommandQueueWithProperties_t))
    }),
    clCreateSamplerWithProperties => entry.native(platform).or_else(|| {
        entries::clCreateSampler.native(platform).and(code!(newer::create_sampler, clCreateSamplerWithProperties_t))
    }),
    clCreateBufferWithProperties => entry.native(platform).or_else(|| {
        entries::clCreateBuffer.native(platform).and(code!(newer::create_buffer, clCreateBufferWithProperties_t))
    }),
    clCreateImageWithProperties => entry.native(platform).or_else(|| {
        entries::clCreateImage.route(platform).and(code!(newer::create_image_with_properties, clCreateImageWithProperties_t))
    }),
    clCreateImage => entry.native(platform).or_else(|| {
        entries::clCreateImage2D.native(platform).and(code!(newer::create_image, clCreateImage_t))
    }),
    clEnqueueMarkerWithWaitList => entry.native(platform).or_else(|| {
        entries::clEnqueueMarker.native(platform).and(code!(wait_lists::marker, clEnqueueMarkerWithWaitList_t))
    }),
    clEnqueueBarrierWithWaitList => entry.native(platform).or_else(|| {
        entries::clEnqueueBarrier.native(platform).and(code!(wait_lists::barrier, clEnqueueBarrierWithWaitList_t))
    }),
    clRetainDevice => entry.native(platform).or(code!(newer::retain_device, clRetainDevice_t)),
    clReleaseDevice => entry.native(platform).or(code!(newer::release_device, clReleaseDevice_t)),
    clGetExtensionFunctionAddressForPlatform => entry.native(platform)
        .or(code!(newer::extension_function, clGetExtensionFunctionAddressForPlatform_t)),

    // Promoted from an extension, with the same signature.
    clCreateProgramWithIL => entry.native(platform)
        .or_else(|| from_extension(platform, "cl_khr_il_program", c"clCreateProgramWithILKHR", None)),
    clGetKernelSubGroupInfo => entry.native(platform).or_else(|| {
        let slot = offset_of!(cl_icd_dispatch, clGetKernelSubGroupInfoKHR);
        from_extension(platform, "cl_khr_subgroups", c"clGetKernelSubGroupInfoKHR", Some(slot))
    }),
    clGetKernelSuggestedLocalWorkSize => entry.native(platform).or_else(|| {
        from_extension(platform, "cl_khr_suggested_local_work_size", c"clGetKernelSuggestedLocalWorkSizeKHR", None)
    }),
    // Khronos' loader does not export it.
    clGetGLContextInfoKHR => gl_sharing(entry, platform)
        .or_else(|| from_extension(platform, "cl_khr_gl_sharing", entry.name(), Some(entry.facts.offset))),

    // A driver may abort for a device that takes no IL.
    clSetProgramSpecializationConstant => entry.native(platform).and_then(|native| {
        match specialization::devices_with_il(platform) {
            0 => None,
            all if all == platform.devices().len() => Some(native),
            _ => code!(specialization::set_constant, clSetProgramSpecializationConstant_t),
        }
    }),
}

pub fn native(entry: &Entry, platform: &Platform) -> Option<Address> {
    entry.native(platform)
}

/// Drivers that share nothing with OpenGL still fill these slots, with functions that crash.
pub fn gl_sharing(entry: &Entry, platform: &Platform) -> Option<Address> {
    let shares = |_: &Address| {
        platform.advertises("cl_khr_gl_sharing") || platform.advertises("cl_APPLE_gl_sharing")
    };
    entry.native(platform).filter(shares)
}

fn superseded(own: Option<Address>, replacement: Option<Address>) -> Option<Address> {
    if PREFER_1_1 {
        own.or(replacement)
    } else {
        replacement.or(own)
    }
}

pub fn from_extension(
    platform: &Platform,
    extension: &str,
    function: &CStr,
    slot: Option<usize>,
) -> Option<Address> {
    if platform.advertises(extension) {
        platform.extension_function(function, slot)
    } else {
        None
    }
}
