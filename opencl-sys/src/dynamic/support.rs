//! Asks beforehand what there is, and what a platform can do.

use super::function::Function;
use super::routes::{self, Route};
use super::subject::{Handle, Subject};
use super::table::functions::{clGetDeviceInfo, clGetPlatformInfo};
use super::{library, platforms, query};
use crate::c::{CL_DEVICE_VERSION, CL_INVALID_VALUE, CL_PLATFORM_VERSION, cl_device_id, cl_platform_id, cl_version};
use crate::error::{Detail, Error};

/// Whether a library loads and has at least one platform.
#[inline]
pub fn is_available() -> bool {
    library::load().is_ok() && !platforms::all().is_empty()
}

/// The platform of any handle: a device, context, queue, memory object, sampler, program, kernel or
/// event, or the platform itself. It usually makes no OpenCL call.
///
/// The error is the status for a bad handle of that kind, such as `CL_INVALID_MEM_OBJECT`.
///
/// ```no_run
/// use opencl_sys::{ext::khr_il_program::Functions, *};
///
/// unsafe fn il_functions(context: cl_context) -> Result<Functions, Error> {
///     unsafe { Ok(Functions::load(platform_of(context)?)?) }
/// }
/// ```
///
/// # Safety
///
/// `handle` is null or live.
#[inline]
pub unsafe fn platform_of<T>(handle: *mut T) -> Result<cl_platform_id, Error>
where
    *mut T: Handle,
{
    let subject = Subject::of(handle);
    // SAFETY: the caller's promise.
    let found = if handle.is_null() { Err(subject.invalid()) } else { unsafe { subject.platform() } };
    found.map(|platform| platform.id).map_err(|code| Error::new("platform_of", code))
}

/// Whether a call to `function` for this platform reaches the driver or an emulation, rather than
/// being refused with `CL_INVALID_OPERATION`.
///
/// The driver may still refuse a feature that is optional for its devices, such as pipes or SVM.
///
/// ```
/// use opencl_sys::*;
///
/// fn can_clone_kernels(platform: cl_platform_id) -> bool {
///     supports(platform, Function::clCloneKernel)
/// }
/// # assert!(!can_clone_kernels(std::ptr::null_mut()));
/// ```
#[inline]
pub fn supports(platform: cl_platform_id, function: Function) -> bool {
    route(platform, function).is_some()
}

/// Whether this platform serves `function` through other functions, an extension's included.
#[inline]
pub fn is_emulated(platform: cl_platform_id, function: Function) -> bool {
    matches!(route(platform, function), Some(Route::Emulated | Route::Promoted(_)))
}

#[inline]
fn route(platform: cl_platform_id, function: Function) -> Option<Route> {
    let platform = platforms::find(platform)?;
    // Where the loader refuses by itself, calls are passed on unseen, and the version is all that tells.
    let is_unlikely = !platform.driver().shows_entry_points() && !platform.driver().states(function);
    match routes::route(function, platform)? {
        Route::Native if is_unlikely => None,
        Route::Watched if is_unlikely => Some(Route::Emulated),
        route => Some(route),
    }
}

/// A platform's OpenCL version, packed as by `CL_MAKE_VERSION`, on OpenCL 1.0 too.
///
/// The error is the query's status, or `CL_INVALID_VALUE` for an answer that names no version.
///
/// # Safety
///
/// `platform` is null or a platform of the loaded library.
#[inline]
pub unsafe fn platform_version(platform: cl_platform_id) -> Result<cl_version, Error> {
    // SAFETY: the caller's promise; `version` passes room for `size` bytes.
    version("clGetPlatformInfo", "CL_PLATFORM_VERSION", &|size, value, needed| unsafe {
        clGetPlatformInfo(platform, CL_PLATFORM_VERSION, size, value, needed)
    })
}

/// A device's OpenCL version, as [`platform_version`]. It can be older than its platform's.
///
/// # Safety
///
/// `device` is null or a live device.
#[inline]
pub unsafe fn device_version(device: cl_device_id) -> Result<cl_version, Error> {
    // SAFETY: the caller's promise; `version` passes room for `size` bytes.
    version("clGetDeviceInfo", "CL_DEVICE_VERSION", &|size, value, needed| unsafe {
        clGetDeviceInfo(device, CL_DEVICE_VERSION, size, value, needed)
    })
}

#[inline]
fn version(call: &'static str, name: &'static str, query: query::Query) -> Result<cl_version, Error> {
    let version = query::bytes(query).and_then(|text| query::parse_version(&text).ok_or(CL_INVALID_VALUE));
    version.map_err(|code| Error::detailed(call, code, Detail::Query(name)))
}
