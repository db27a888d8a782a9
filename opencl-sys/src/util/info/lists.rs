//! Answers that take more than one query: platforms, devices, image formats, build logs and extensions.

use core::ptr;

use super::{Error, table};
use crate::c::*;
use crate::dynamic::query::{Listing, filled, handles, has_word};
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

/// The formats that a context's images of a type, such as `CL_MEM_OBJECT_IMAGE2D`, can have when
/// they are used as `flags` say.
///
/// # Safety
///
/// `context` is live.
pub unsafe fn image_formats(
    context: cl_context,
    flags: cl_mem_flags,
    image_type: cl_mem_object_type,
) -> Result<Vec<cl_image_format>, Error> {
    const CALL: &str = "clGetSupportedImageFormats";
    let ask = |room, formats| {
        let mut count = 0;
        // SAFETY: the caller's promise; `formats` has room for `room` of them.
        let status = unsafe { clGetSupportedImageFormats(context, flags, image_type, room, formats, &mut count) };
        Error::check(CALL, status).map(|()| count)
    };
    let count = ask(0, ptr::null_mut())?;
    let mut formats = filled(count as usize, cl_image_format::default()).map_err(|code| Error::new(CALL, code))?;
    if count != 0 {
        let written = ask(count, formats.as_mut_ptr())?;
        formats.truncate(written as usize);
    }
    Ok(formats)
}

/// The log of a program's last build, compilation or link for `devices`, or for all of its devices
/// if that is empty. With several, each one's part follows a line with its name.
///
/// # Safety
///
/// `program` is live.
pub unsafe fn build_log(program: cl_program, devices: &[cl_device_id]) -> Result<String, Error> {
    // SAFETY: the caller's promise; a program keeps its devices alive.
    unsafe {
        let mut chosen = super::program(program, table::CL_PROGRAM_DEVICES)?;
        chosen.retain(|device| devices.is_empty() || devices.contains(device));
        let log = |device| super::build(program, device, table::CL_PROGRAM_BUILD_LOG);
        if let [only] = chosen[..] {
            return log(only);
        }
        let mut whole = String::new();
        for device in chosen {
            // A device that was not built for may refuse, and must not hide what the others say.
            if let Some(part) = log(device).ok().filter(|part| !part.trim().is_empty()) {
                let name = super::device(device, table::CL_DEVICE_NAME).unwrap_or_default();
                whole += &format!("{name}:\n{}\n", part.trim_end());
            }
        }
        Ok(whole)
    }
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
