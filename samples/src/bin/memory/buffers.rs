//! Write a buffer, run a kernel on it, copy it on the device, and read the copy.

use std::ptr::{null, null_mut};

use opencl_sys::*;
use samples::steps::{build_triple_plus_one, context_and_queue, numbers, triple_plus_one, verify};
use samples::{Cleanup, Device, Result, check};

const LENGTH: usize = 1024;
const SIZE: usize = LENGTH * size_of::<cl_uint>();

pub fn run(device: &Device) -> Result<String> {
    let input = numbers(LENGTH);
    let mut output: Vec<cl_uint> = vec![0; LENGTH];
    let mut cleanup = Cleanup::default();
    let mut status = CL_SUCCESS;
    // SAFETY: both vectors and both buffers hold `SIZE` bytes, and the vectors outlive `cleanup`.
    unsafe {
        let (context, queue) = context_and_queue(device, &mut cleanup)?;
        let kernel = build_triple_plus_one(context, device, &mut cleanup)?;
        let buffer =
            cleanup.add(check!(clCreateBuffer(context, CL_MEM_READ_WRITE, SIZE, null_mut(), &mut status), status)?);
        let copy =
            cleanup.add(check!(clCreateBuffer(context, CL_MEM_READ_WRITE, SIZE, null_mut(), &mut status), status)?);
        check!(clSetKernelArg(kernel, 0, size_of::<cl_mem>(), (&raw const buffer).cast()))?;

        // The queue keeps the order, so only the last command needs to block. Until then the
        // driver may still be reading `input`, which must neither change nor go away.
        check!(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, SIZE, input.as_ptr().cast(), 0, null(), null_mut()))?;
        check!(clEnqueueNDRangeKernel(queue, kernel, 1, null(), &LENGTH, null(), 0, null(), null_mut()))?;
        check!(clEnqueueCopyBuffer(queue, buffer, copy, 0, 0, SIZE, 0, null(), null_mut()))?;
        check!(clEnqueueReadBuffer(queue, copy, CL_TRUE, 0, SIZE, output.as_mut_ptr().cast(), 0, null(), null_mut()))?;
    }
    cleanup.release()?;
    verify(&output, input.into_iter().map(triple_plus_one))?;
    Ok(format!("wrote, changed, copied and read {LENGTH} values"))
}
