//! The kernel of this sample, and how to run it, wherever its program came from.

use std::ptr::{from_ref, null, null_mut};

use opencl_sys::*;
use samples::steps::{numbers, verify};
use samples::{Cleanup, Result, check};

pub const SOURCE: &str = include_str!("scale.cl");

const LENGTH: usize = 1024;
const FACTOR: cl_uint = 7;

/// Runs the kernel `scale` of a built program, and compares its output with the host's.
///
/// # Safety
///
/// The queue and the program are valid, and belong to `context`.
pub unsafe fn run_and_verify(context: cl_context, queue: cl_command_queue, program: cl_program) -> Result<()> {
    let mut input = numbers(LENGTH);
    let mut output: Vec<cl_uint> = vec![0; LENGTH];
    let size = size_of_val(&input[..]);
    let mut cleanup = Cleanup::default();
    let mut status = CL_SUCCESS;
    // SAFETY: the caller's promise. Both buffers and both vectors hold `LENGTH` values.
    unsafe {
        let kernel = cleanup.add(check!(clCreateKernel(program, c"scale".as_ptr(), &mut status), status)?);

        let flags = CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR;
        let from =
            cleanup.add(check!(clCreateBuffer(context, flags, size, input.as_mut_ptr().cast(), &mut status), status)?);
        let to =
            cleanup.add(check!(clCreateBuffer(context, CL_MEM_WRITE_ONLY, size, null_mut(), &mut status), status)?);

        check!(clSetKernelArg(kernel, 0, size_of::<cl_mem>(), (&raw const from).cast()))?;
        check!(clSetKernelArg(kernel, 1, size_of::<cl_mem>(), (&raw const to).cast()))?;
        check!(clSetKernelArg(kernel, 2, size_of::<cl_uint>(), from_ref(&FACTOR).cast()))?;

        check!(clEnqueueNDRangeKernel(queue, kernel, 1, null(), &LENGTH, null(), 0, null(), null_mut()))?;
        check!(clEnqueueReadBuffer(queue, to, CL_TRUE, 0, size, output.as_mut_ptr().cast(), 0, null(), null_mut()))?;
    }
    cleanup.release()?;
    verify(&output, input.iter().map(|value| value * FACTOR))
}
