//! This crate, or crates.io's opencl-sys: the names are the same.

#[cfg(feature = "linked")]
use linked::*;
#[cfg(feature = "ours")]
use ours::*;
use std::ptr::{null, null_mut};

pub type Device = cl_device_id;
pub type Context = cl_context;

/// The first device of the first platform that has one.
pub fn first_device() -> Device {
    let (mut platforms, mut count, mut device) = ([null_mut(); 8], 0, null_mut());
    unsafe {
        assert_eq!(
            clGetPlatformIDs(8, platforms.as_mut_ptr(), &mut count),
            CL_SUCCESS
        );
        for &platform in &platforms[..count as usize] {
            let kind = CL_DEVICE_TYPE_ALL;
            if clGetDeviceIDs(platform, kind, 1, &mut device, null_mut()) == CL_SUCCESS {
                return device;
            }
        }
    }
    panic!("no device")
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
    todo!()
}
