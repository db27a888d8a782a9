//! This crate, or crates.io's opencl-sys: the names are the same.

#[cfg(feature = "linked")]
use linked::*;
#[cfg(feature = "ours")]
use ours::*;
use std::ptr::{null, null_mut};

pub type Device = cl_device_id;
pub type Context = cl_context;

/// The first device of the first platform.
pub fn first_device() -> Device {
    let mut platform = null_mut();
    assert!(unsafe { clGetPlatformIDs(1, &mut platform, null_mut()) } == CL_SUCCESS);
    device_of(platform)
}

/// PoCL's device, wherever the loader sorts it.
pub fn pocl_device() -> Device {
    let (mut platforms, mut count) = ([null_mut(); 2], 0);
    assert!(unsafe { clGetPlatformIDs(2, platforms.as_mut_ptr(), &mut count) } == CL_SUCCESS);
    for &platform in &platforms[..count as usize] {
        let mut name = [0u8; 64];
        let query = CL_PLATFORM_NAME;
        unsafe { clGetPlatformInfo(platform, query, 64, name.as_mut_ptr().cast(), null_mut()) };
        if name.starts_with(b"Portable") {
            return device_of(platform);
        }
    }
    panic!("no PoCL")
}

fn device_of(platform: cl_platform_id) -> Device {
    let mut device = null_mut();
    unsafe { clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &mut device, null_mut()) };
    device
}

pub fn create_context(device: Device) -> Context {
    let context = unsafe { clCreateContext(null(), 1, &device, None, null_mut(), null_mut()) };
    assert!(!context.is_null());
    context
}

#[inline(always)]
pub fn retain_device(device: Device) -> bool {
    unsafe { clRetainDevice(device) == CL_SUCCESS }
}

#[inline(always)]
pub fn free_nothing(context: Context) -> bool {
    unsafe { clSVMFree(context, 0 as _) };
    true
}

#[inline(always)]
#[cfg(not(feature = "ours-util"))]
pub fn has_compute_units(device: Device) -> bool {
    let mut units: cl_uint = 0;
    let query = CL_DEVICE_MAX_COMPUTE_UNITS;
    let status = unsafe { clGetDeviceInfo(device, query, 4, &raw mut units as _, 0 as _) };
    status == CL_SUCCESS && units > 0
}

#[inline(always)]
#[cfg(feature = "ours-util")]
pub fn has_compute_units(device: Device) -> bool {
    let units = unsafe { info::device(device, info::CL_DEVICE_MAX_COMPUTE_UNITS) };
    matches!(units, Ok(1..))
}
