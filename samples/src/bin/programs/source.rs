//! A program from source text, with every call from the context on.

use std::ptr::{null, null_mut};

use opencl_sys::*;
use samples::steps::require_compiler;
use samples::{Cleanup, Device, Result, check};

use crate::scale;

pub fn run(device: &Device) -> Result<String> {
    let mut cleanup = Cleanup::default();
    let mut status = CL_SUCCESS;
    // SAFETY: `cleanup` keeps each handle alive, and the text comes with its length.
    unsafe {
        require_compiler(device)?;

        let properties = properties![CL_CONTEXT_PLATFORM => device.platform];
        let context =
            check!(clCreateContext(properties.as_ptr(), 1, &device.id, None, null_mut(), &mut status), status)?;
        cleanup.add(context);

        // An OpenCL 2.0 function. On older drivers opencl-sys calls clCreateCommandQueue for it.
        let queue = check!(clCreateCommandQueueWithProperties(context, device.id, null(), &mut status), status)?;
        cleanup.add(queue);

        // With its length given, a Rust string needs no closing NUL.
        let (mut text, length) = (scale::SOURCE.as_ptr().cast(), scale::SOURCE.len());
        let program = check!(clCreateProgramWithSource(context, 1, &mut text, &length, &mut status), status)?;
        cleanup.add(program);
        check!(clBuildProgram(program, 1, &device.id, c"".as_ptr(), None, null_mut()))?;

        scale::run_and_verify(context, queue, program)?;
    }
    cleanup.release()?;
    Ok("built from source text".into())
}
