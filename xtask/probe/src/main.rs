//! Exits with 0 if there is an OpenCL device, and with 3 if there is none.
//!
//! A platform alone is not enough: Mesa shows platforms that have no device.

use opencl_sys::*;
use std::process::ExitCode;
use std::ptr::null_mut;

fn main() -> ExitCode {
    let mut platforms = [null_mut(); 64];
    // SAFETY: the array has the length given. Entries that get no platform stay null.
    unsafe { clGetPlatformIDs(platforms.len() as cl_uint, platforms.as_mut_ptr(), null_mut()) };
    let has_device = |platform: cl_platform_id| {
        let mut count = 0;
        // SAFETY: the platform came from the loader, and only the count is asked for.
        unsafe { clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, null_mut(), &mut count) };
        count > 0
    };
    let found = platforms.into_iter().filter(|platform| !platform.is_null()).any(has_device);
    ExitCode::from(if found { 0 } else { 3 })
}
