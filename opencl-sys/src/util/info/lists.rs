//! The lists of platforms, devices and extensions.

use super::{Error, table};
use crate::c::*;
use crate::dynamic::query::{Listing, handles, has_word};
use crate::dynamic::table::functions::*;

/// Every platform. With no library or no driver, the list is empty.
pub fn platforms() -> Result<Vec<cl_platform_id>, Error> {
    // SAFETY: `handles` passes room for `room` handles.
    list("clGetPlatformIDs", &|room, list, count| unsafe { clGetPlatformIDs(room, list.cast(), count) })
}

/// A platform's devices of a type, such as `CL_DEVICE_TYPE_ALL`. None found is an empty list.
///
/// # Safety
///
/// `platform` is a platform of the loaded library.
pub unsafe fn devices(platform: cl_platform_id, device_type: cl_device_type) -> Result<Vec<cl_device_id>, Error> {
    // SAFETY: the caller's promise; `handles` passes room for `room` handles.
    list("clGetDeviceIDs", &|room, list, count| unsafe {
        clGetDeviceIDs(platform, device_type, room, list.cast(), count)
    })
}

fn list<T>(call: &'static str, listing: Listing) -> Result<Vec<*mut T>, Error> {
    let handles = handles(listing).map_err(|code| Error::new(call, code))?;
    Ok(handles.into_iter().map(<*mut _>::cast).collect())
}

/// Whether a list of extensions, separated by spaces, has this whole name.
///
/// ```
/// use opencl_sys::info::has_extension;
///
/// assert!(has_extension("cl_khr_fp64 cl_khr_spirv_queries", "cl_khr_fp64"));
/// assert!(!has_extension("cl_khr_fp64 cl_khr_spirv_queries", "cl_khr_spir"));
/// ```
pub fn has_extension(list: &str, name: &str) -> bool {
    has_word(list.as_bytes(), name)
}

/// Whether `CL_PLATFORM_EXTENSIONS` has this whole name.
///
/// # Safety
///
/// `platform` is a platform of the loaded library.
pub unsafe fn platform_has_extension(platform: cl_platform_id, name: &str) -> Result<bool, Error> {
    // SAFETY: the caller's promise.
    let list = unsafe { super::platform(platform, table::CL_PLATFORM_EXTENSIONS) }?;
    Ok(has_extension(&list, name))
}

/// Whether `CL_DEVICE_EXTENSIONS` has this whole name.
///
/// # Safety
///
/// `device` is a live device.
pub unsafe fn device_has_extension(device: cl_device_id, name: &str) -> Result<bool, Error> {
    // SAFETY: the caller's promise.
    let list = unsafe { super::device(device, table::CL_DEVICE_EXTENSIONS) }?;
    Ok(has_extension(&list, name))
}
