//! What serves each function on a platform.
//!
//! A rule that looks at devices is applied only to a platform that the program calls: listing
//! another's may be slow, hang or abort.

use core::ffi::CStr;
use core::mem::offset_of;

use super::address::Address;
use super::function::{Function, Function::*, slot_at};
use super::platform::Platform;
use super::{library, platforms};
use crate::PREFER_1_1;
use crate::c::cl_icd_dispatch;

#[derive(Clone, Copy, PartialEq)]
pub enum Route {
    /// The driver's function, through the library where that reaches it.
    Native,
    /// The function's emulation, which here only stands by: it passes on what the driver can take.
    Watched,
    Emulated,
    /// An extension's function of the same signature.
    Promoted(Address),
}

#[derive(Clone, Copy)]
enum Rule {
    /// The library answers for any platform.
    Library,
    /// The driver's function, where it has one.
    Plain,
    /// The same, once the platform's first listing of devices is over.
    AfterListing,
    /// Deprecated: this replacement, if the driver's version has it.
    Superseded(Function),
    /// The same, even under `PREFER_1_1`: such a driver may keep an old entry point that exits.
    Abandoned(Function),
    /// `clUnloadCompiler`, which has no platform.
    EveryCompiler,
    /// The driver's function, else an emulation through this older one.
    Newer(Function),
    /// The same, where the emulation needs nothing that a platform can lack.
    NewerOfNothing,
    /// The same, but always watched: a driver may exit for a kind of queue that it lacks.
    NewerQueue,
    /// The driver's function, else that of this extension, with this name and slot.
    Promoted(&'static str, &'static CStr, Option<usize>),
    /// Only for devices that take IL: a driver may abort for others.
    NeedsIl,
    /// Watched where it may set free commands that `callback` awaits.
    FreesCommands,
}

fn rule(function: Function) -> Rule {
    match function {
        clGetPlatformIDs | clGetPlatformInfo | clGetExtensionFunctionAddress => Rule::Library,
        clGetDeviceIDs | clCreateContextFromType => Rule::AfterListing,
        clSetProgramSpecializationConstant => Rule::NeedsIl,
        clSetUserEventStatus if cfg!(feature = "util") => Rule::FreesCommands,

        clCreateImage2D | clCreateImage3D => Rule::Superseded(clCreateImage),
        clCreateFromGLTexture2D | clCreateFromGLTexture3D => Rule::Superseded(clCreateFromGLTexture),
        clEnqueueMarker => Rule::Superseded(clEnqueueMarkerWithWaitList),
        clEnqueueBarrier => Rule::Superseded(clEnqueueBarrierWithWaitList),
        clEnqueueWaitForEvents => Rule::Abandoned(clEnqueueBarrierWithWaitList),
        clUnloadCompiler => Rule::EveryCompiler,

        clCreateCommandQueueWithProperties => Rule::NewerQueue,
        clCreateSamplerWithProperties => Rule::Newer(clCreateSampler),
        clCreateBufferWithProperties => Rule::Newer(clCreateBuffer),
        clCreateImage => Rule::Newer(clCreateImage2D),
        clCreateImageWithProperties => Rule::Newer(clCreateImage),
        clEnqueueMarkerWithWaitList => Rule::Newer(clEnqueueMarker),
        clEnqueueBarrierWithWaitList => Rule::Newer(clEnqueueBarrier),
        clRetainDevice | clReleaseDevice | clGetExtensionFunctionAddressForPlatform => Rule::NewerOfNothing,

        clCreateProgramWithIL => Rule::Promoted("cl_khr_il_program", c"clCreateProgramWithILKHR", None),
        clGetKernelSubGroupInfo => {
            let slot = slot_at(offset_of!(cl_icd_dispatch, clGetKernelSubGroupInfoKHR));
            Rule::Promoted("cl_khr_subgroups", c"clGetKernelSubGroupInfoKHR", Some(slot))
        }
        clGetKernelSuggestedLocalWorkSize => {
            Rule::Promoted("cl_khr_suggested_local_work_size", c"clGetKernelSuggestedLocalWorkSizeKHR", None)
        }
        // Khronos' loader does not export it.
        clGetGLContextInfoKHR => Rule::Promoted("cl_khr_gl_sharing", function.c_name(), Some(function.slot())),

        _ => Rule::Plain,
    }
}

/// Whether the library's symbol serves the function whatever the platforms.
pub fn is_the_librarys(function: Function) -> bool {
    matches!(rule(function), Rule::Library)
}

/// Whether [`route`] may list this platform's devices.
pub fn looks_at_devices(function: Function, platform: &Platform) -> bool {
    needs_gl_sharing(function)
        || match rule(function) {
            Rule::AfterListing | Rule::NeedsIl => true,
            Rule::Promoted(..) => !is_stated(function, platform),
            _ => false,
        }
}

/// What serves the function on this platform. `None` may change, if a device appears.
pub fn route(function: Function, platform: &Platform) -> Option<Route> {
    let own = || native(function, platform).map(|_| Route::Native);
    let emulated_through = |older| route(older, platform).map(|_| Route::Emulated);
    match rule(function) {
        Rule::Library => library::symbol(function).map(|_| Route::Native),
        Rule::FreesCommands if holds_commands(platform) => own().map(|_| Route::Watched),
        Rule::Plain | Rule::FreesCommands => own(),
        Rule::AfterListing => {
            platform.finish_first_listing();
            own()
        }
        Rule::Superseded(_) if PREFER_1_1 && own().is_some() => Some(Route::Native),
        Rule::Superseded(new) | Rule::Abandoned(new) if is_stated(new, platform) => Some(Route::Emulated),
        Rule::Superseded(_) | Rule::Abandoned(_) => own(),
        Rule::EveryCompiler => {
            let replaced = platforms::first(&|any| is_stated(clUnloadPlatformCompiler, any)).map(|_| Route::Emulated);
            let own = library::symbol(function).map(|_| Route::Native);
            if PREFER_1_1 { own.or(replaced) } else { replaced.or(own) }
        }
        Rule::Newer(_) | Rule::NewerOfNothing if is_stated(function, platform) => Some(Route::Native),
        // A function past the driver's version may be a stub.
        Rule::Newer(_) | Rule::NewerOfNothing | Rule::NewerQueue if own().is_some() => Some(Route::Watched),
        Rule::Newer(older) => emulated_through(older),
        Rule::NewerOfNothing => Some(Route::Emulated),
        Rule::NewerQueue => emulated_through(clCreateCommandQueue),
        Rule::Promoted(..) if is_stated(function, platform) => Some(Route::Native),
        Rule::Promoted(..) => match (own(), promoted_from(function, platform)) {
            // The one slot of 3.1 may be the word after an older table, so there the extension is surer.
            (Some(_), Some(_)) if function != clGetKernelSuggestedLocalWorkSize => Some(Route::Watched),
            (own, extensions) => extensions.map(Route::Promoted).or(own),
        },
        // SAFETY: its own root devices.
        Rule::NeedsIl => own().filter(|_| unsafe { platform.any_takes_il(platform.devices()) }).map(|_| Route::Watched),
    }
}

/// What to call for the platform's own function, if it can run that.
pub fn native(function: Function, platform: &Platform) -> Option<Address> {
    let shares = || platform.advertises("cl_khr_gl_sharing") || platform.advertises("cl_APPLE_gl_sharing");
    platform.native(function).filter(|_| !needs_gl_sharing(function) || shares())
}

/// Drivers that share nothing with OpenGL may fill those slots with functions that end the process.
/// But programs put this one question to every platform, to find the one that shares.
fn needs_gl_sharing(function: Function) -> bool {
    function.shares_with_gl() && function != clGetGLContextInfoKHR
}

/// Whether the platform has the function, and its version says so.
pub fn is_stated(function: Function, platform: &Platform) -> bool {
    platform.driver().states(function) && native(function, platform).is_some()
}

/// Whether its driver has OpenCL 1.1 and no more: see `emulate::held`.
pub fn holds_commands(platform: &Platform) -> bool {
    platform.driver().states(clSetUserEventStatus) && !platform.driver().states(clCreateSubDevices)
}

/// The function of an extension, if the platform advertises that.
pub fn from_extension(platform: &Platform, extension: &str, name: &CStr, slot: Option<usize>) -> Option<Address> {
    if platform.advertises(extension) { platforms::extension_function(platform, name, slot) } else { None }
}

/// The platform's function of the extension that a core function came from.
pub fn promoted_from(function: Function, platform: &Platform) -> Option<Address> {
    let Rule::Promoted(extension, name, slot) = rule(function) else {
        return None;
    };
    from_extension(platform, extension, name, slot)
}
