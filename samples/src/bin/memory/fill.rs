//! Fill part of a buffer with a pattern, with no kernel and no transfer.

use std::ptr::{null, null_mut};

use opencl_sys::*;
use samples::steps::{context_and_queue, numbers, require_version, verify};
use samples::{Cleanup, Device, Result, check};

const LENGTH: usize = 1024;
const SIZE: usize = LENGTH * size_of::<cl_uint>();

pub fn run(device: &Device) -> Result<String> {
    // Its size must be a power of two up to 128 bytes, and must divide the offset and the size filled.
    let pattern: [cl_uint; 2] = [0xAAAA, 0xBBBB];
    let mut values = numbers(LENGTH);
    let host = values.as_mut_ptr().cast();
    let mut cleanup = Cleanup::default();
    let mut status = CL_SUCCESS;
    // SAFETY: `values` and the buffer hold `SIZE` bytes, and the pattern comes with its size.
    unsafe {
        require_version(device, 1, 2)?;
        let (context, queue) = context_and_queue(device, &mut cleanup)?;
        let buffer =
            cleanup.add(check!(clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, SIZE, host, &mut status), status)?);

        let (bytes, size, half) = (pattern.as_ptr().cast(), size_of_val(&pattern), SIZE / 2);
        check!(clEnqueueFillBuffer(queue, buffer, bytes, size, half, half, 0, null(), null_mut()))?;
        check!(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, SIZE, host, 0, null(), null_mut()))?;
    }
    cleanup.release()?;
    verify(&values, [numbers(LENGTH / 2), pattern.repeat(LENGTH / 4)].concat())?;
    Ok("filled the second half of a buffer with a pair of values".into())
}
