//! What serves each function on a platform. A function with no rule of its own here is served by
//! the library where the platform has it, and refused elsewhere.

use core::ffi::CStr;
use core::mem::offset_of;

use super::address::Address;
use super::emulate::{deprecated, newer, specialization, wait_lists};
use super::entry::Entry;
use super::platform::{self, Platform};
use super::table::{entries, types};
use crate::PREFER_1_1;
use crate::c::{c_void, cl_icd_dispatch};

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

/// An emulation's address. Naming the function's type has the compiler check the signature.
macro_rules! code {
    ($emulation:path, $name:ident) => {
        Address::new($emulation as types::$name as *mut c_void)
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

/// `function: choice, has(other) => emulation`. The emulation calls `other`, so it can serve where
/// `has` finds that; `choice` picks between it and the function that `has` finds for itself.
macro_rules! emulations {
    ($($name:ident: $choice:ident, $has:ident($other:ident) => $emulation:path,)*) => {
        rules! { |entry, platform| $(
            $name => $choice($has(entry, platform), $has(&entries::$other, platform).and(code!($emulation, $name))),
        )* }
    };
}

emulations! {
    // Deprecated in OpenCL 1.2.
    clCreateImage2D: superseded, native(clCreateImage) => deprecated::create_image_2d,
    clCreateImage3D: superseded, native(clCreateImage) => deprecated::create_image_3d,
    clEnqueueMarker: superseded, native(clEnqueueMarkerWithWaitList) => deprecated::marker,
    clEnqueueBarrier: superseded, native(clEnqueueBarrierWithWaitList) => deprecated::barrier,
    clCreateFromGLTexture2D: superseded, gl_sharing(clCreateFromGLTexture) => deprecated::gl_texture_2d,
    clCreateFromGLTexture3D: superseded, gl_sharing(clCreateFromGLTexture) => deprecated::gl_texture_3d,
    // Even under PREFER_1_1: a driver that has the replacement may keep an entry point that exits.
    clEnqueueWaitForEvents: emulation_first, native(clEnqueueBarrierWithWaitList) => deprecated::wait_for_events,

    // Newer forms of older functions.
    clCreateCommandQueueWithProperties: own_first, native(clCreateCommandQueue) => newer::create_queue,
    clCreateSamplerWithProperties: own_first, native(clCreateSampler) => newer::create_sampler,
    clCreateBufferWithProperties: own_first, native(clCreateBuffer) => newer::create_buffer,
    clCreateImage: own_first, native(clCreateImage2D) => newer::create_image,
    clEnqueueMarkerWithWaitList: own_first, native(clEnqueueMarker) => wait_lists::marker,
    clEnqueueBarrierWithWaitList: own_first, native(clEnqueueBarrier) => wait_lists::barrier,
}

rules! { |entry, platform|
    // A loader answers these by itself.
    clGetPlatformIDs | clGetExtensionFunctionAddress => entry.symbol(),
    clUnloadCompiler => {
        let replaced = platform::first(&|any| entries::clUnloadPlatformCompiler.native(any).is_some());
        superseded(entry.symbol(), replaced.and(code!(deprecated::unload_compiler, clUnloadCompiler)))
    },

    // Some drivers tell all but one of the threads that race their first listing that there is no
    // device. Listing once, before any call gets through, cures that.
    clGetDeviceIDs | clCreateContextFromType => {
        platform.devices();
        entry.native(platform)
    },

    // Newer forms whose emulation calls another emulation, or no core function.
    clCreateImageWithProperties => entry.native(platform).or_else(|| {
        let emulation = code!(newer::create_image_with_properties, clCreateImageWithProperties);
        entries::clCreateImage.route(platform).and(emulation)
    }),
    clRetainDevice => entry.native(platform).or(code!(newer::retain_device, clRetainDevice)),
    clReleaseDevice => entry.native(platform).or(code!(newer::release_device, clReleaseDevice)),
    clGetExtensionFunctionAddressForPlatform => entry.native(platform)
        .or(code!(newer::extension_function, clGetExtensionFunctionAddressForPlatform)),

    // Promoted from an extension, with the same signature.
    clCreateProgramWithIL => promoted(entry, platform, "cl_khr_il_program", c"clCreateProgramWithILKHR", None),
    clGetKernelSubGroupInfo => {
        let slot = offset_of!(cl_icd_dispatch, clGetKernelSubGroupInfoKHR);
        promoted(entry, platform, "cl_khr_subgroups", c"clGetKernelSubGroupInfoKHR", Some(slot))
    },
    clGetKernelSuggestedLocalWorkSize => {
        let function = c"clGetKernelSuggestedLocalWorkSizeKHR";
        promoted(entry, platform, "cl_khr_suggested_local_work_size", function, None)
    },
    // Khronos' loader does not export it.
    clGetGLContextInfoKHR => gl_sharing(entry, platform)
        .or_else(|| from_extension(platform, "cl_khr_gl_sharing", entry.name(), Some(entry.facts.offset))),

    // A driver may abort for a device that takes no IL.
    clSetProgramSpecializationConstant => {
        let native = entry.native(platform)?;
        // SAFETY: its own root devices.
        match unsafe { specialization::count_with_il(platform, platform.devices()) } {
            0 => None,
            all if all == platform.devices().len() => Some(native),
            _ => code!(specialization::set_constant, clSetProgramSpecializationConstant),
        }
    },
}

pub fn native(entry: &Entry, platform: &Platform) -> Option<Address> {
    entry.native(platform)
}

/// Drivers that share nothing with OpenGL still fill these slots, with functions that crash.
pub fn gl_sharing(entry: &Entry, platform: &Platform) -> Option<Address> {
    let shares = |_: &Address| platform.advertises("cl_khr_gl_sharing") || platform.advertises("cl_APPLE_gl_sharing");
    entry.native(platform).filter(shares)
}

fn own_first(own: Option<Address>, emulation: Option<Address>) -> Option<Address> {
    own.or(emulation)
}

fn emulation_first(own: Option<Address>, emulation: Option<Address>) -> Option<Address> {
    emulation.or(own)
}

fn superseded(own: Option<Address>, emulation: Option<Address>) -> Option<Address> {
    if PREFER_1_1 { own_first(own, emulation) } else { emulation_first(own, emulation) }
}

fn promoted(
    entry: &Entry,
    platform: &Platform,
    extension: &str,
    function: &CStr,
    slot: Option<usize>,
) -> Option<Address> {
    entry.native(platform).or_else(|| from_extension(platform, extension, function, slot))
}

pub fn from_extension(platform: &Platform, extension: &str, function: &CStr, slot: Option<usize>) -> Option<Address> {
    if platform.advertises(extension) { platform.extension_function(function, slot) } else { None }
}
