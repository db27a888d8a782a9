//! The calls that most steps begin with. The step `source` of `programs` spells them out.

use std::ffi::CStr;
use std::ptr::{null, null_mut};

use anyhow::Result;
use opencl_sys::*;

use super::require_compiler;
use crate::{Cleanup, Device, build_program, check, create_program};

/// The kernel of the steps that only need the device to do something.
pub const TRIPLE_PLUS_ONE: &str = "
    kernel void triple_plus_one(global uint *values) {
        size_t i = get_global_id(0);
        values[i] = 3 * values[i] + 1;
    }";

/// What [`TRIPLE_PLUS_ONE`] does to one value, on the host.
pub fn triple_plus_one(value: cl_uint) -> cl_uint {
    value.wrapping_mul(3).wrapping_add(1)
}

/// The input of most steps: 0, 1, 2 and so on.
pub fn numbers(length: usize) -> Vec<cl_uint> {
    (0..).take(length).collect()
}

/// A context for one device. `cleanup` owns it.
///
/// # Safety
///
/// The device is valid.
pub unsafe fn create_context(device: &Device, cleanup: &mut Cleanup) -> Result<cl_context> {
    let properties = properties![CL_CONTEXT_PLATFORM => device.platform];
    let mut status = CL_SUCCESS;
    // SAFETY: the caller's promise.
    unsafe {
        let context =
            check!(clCreateContext(properties.as_ptr(), 1, &device.id, None, null_mut(), &mut status), status)?;
        Ok(cleanup.add(context))
    }
}

/// A context for one device, and an in-order queue. `cleanup` owns both.
///
/// # Safety
///
/// The device is valid.
pub unsafe fn context_and_queue(device: &Device, cleanup: &mut Cleanup) -> Result<(cl_context, cl_command_queue)> {
    let mut status = CL_SUCCESS;
    // SAFETY: the caller's promise.
    unsafe {
        let context = create_context(device, cleanup)?;
        let queue = check!(clCreateCommandQueueWithProperties(context, device.id, null(), &mut status), status)?;
        Ok((context, cleanup.add(queue)))
    }
}

/// Builds `source` and creates its kernel `name`. `cleanup` owns the program and the kernel.
/// Skips the step on a device without a compiler.
///
/// # Safety
///
/// `context` is valid and holds the device.
pub unsafe fn build_kernel(
    context: cl_context,
    device: &Device,
    source: &str,
    options: &str,
    name: &CStr,
    cleanup: &mut Cleanup,
) -> Result<cl_kernel> {
    let mut status = CL_SUCCESS;
    // SAFETY: the caller's promise.
    unsafe {
        require_compiler(device)?;
        let program = cleanup.add(create_program(context, source)?);
        build_program(program, device.id, options)?;
        Ok(cleanup.add(check!(clCreateKernel(program, name.as_ptr(), &mut status), status)?))
    }
}

/// Builds [`TRIPLE_PLUS_ONE`], as [`build_kernel`] does.
///
/// # Safety
///
/// `context` is valid and holds the device.
pub unsafe fn build_triple_plus_one(context: cl_context, device: &Device, cleanup: &mut Cleanup) -> Result<cl_kernel> {
    // SAFETY: the caller's promise.
    unsafe { build_kernel(context, device, TRIPLE_PLUS_ONE, "", c"triple_plus_one", cleanup) }
}
