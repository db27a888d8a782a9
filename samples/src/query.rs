//! The few queries that the shared code needs.

use std::ffi::c_void;
use std::ptr::null_mut;

use opencl_sys::*;

use crate::{CallError, check};

pub unsafe fn device_value<T: Default>(device: cl_device_id, name: cl_device_info) -> Result<T, CallError> {
    let mut value = T::default();
    unsafe { check!(clGetDeviceInfo(device, name, size_of::<T>(), (&raw mut value).cast(), null_mut()))? };
    Ok(value)
}

pub unsafe fn device_text(device: cl_device_id, name: cl_device_info) -> Result<String, CallError> {
    text(|size, value, needed| unsafe { check!(clGetDeviceInfo(device, name, size, value, needed)) })
}

pub unsafe fn build_log(program: cl_program, device: cl_device_id) -> Result<String, CallError> {
    text(|size, value, needed| unsafe {
        check!(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, value, needed))
    })
}

fn text(query: impl Fn(usize, *mut c_void, *mut usize) -> Result<(), CallError>) -> Result<String, CallError> {
    let mut size = 0;
    query(0, null_mut(), &mut size)?;
    let mut bytes = vec![0u8; size + 1];
    query(bytes.len(), bytes.as_mut_ptr().cast(), null_mut())?;
    Ok(String::from_utf8_lossy(&bytes).replace('\0', ""))
}
