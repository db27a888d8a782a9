//! Act on each command as it ends, on the program's own thread.
//!
//! A driver runs a `clSetEventCallback` function on any thread, where a blocking call can deadlock.
//! The `callback` module turns each callback into a message, whose handler may do anything.

use std::ptr::{null, null_mut};

use anyhow::bail;
use opencl_sys::callback::{self, Kind};
use opencl_sys::*;
use samples::steps::{build_triple_plus_one, context_and_queue, numbers, triple_plus_one, verify};
use samples::{Cleanup, Device, Result, check};

const JOBS: usize = 4;
const LENGTH: usize = 1024;
const SIZE: usize = LENGTH * size_of::<cl_uint>();

pub fn run(device: &Device) -> Result<String> {
    let mut values = numbers(JOBS * LENGTH);
    let mut cleanup = Cleanup::default();
    let mut status = CL_SUCCESS;
    // SAFETY: `cleanup` keeps each handle alive, and each chunk and each buffer holds `SIZE` bytes.
    unsafe {
        let (context, queue) = context_and_queue(device, &mut cleanup)?;
        let kernel = build_triple_plus_one(context, device, &mut cleanup)?;

        let (sender, receiver) = callback::channel();
        let mut jobs = Vec::new();
        for (index, chunk) in values.chunks_mut(LENGTH).enumerate() {
            let host = chunk.as_mut_ptr().cast();
            let buffer =
                cleanup.add(check!(clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, SIZE, host, &mut status), status)?);
            jobs.push((buffer, host));

            let mut ran = null_mut();
            check!(clSetKernelArg(kernel, 0, size_of::<cl_mem>(), (&raw const buffer).cast()))?;
            check!(clEnqueueNDRangeKernel(queue, kernel, 1, null(), &LENGTH, null(), 0, null(), &mut ran))?;
            cleanup.add(ran);
            // This flushes the queue too. The index comes back as the message's tag.
            sender.on_complete(ran, index)?;
        }

        // With no sender left, the loop ends after the last message.
        drop(sender);
        for message in receiver.iter() {
            let Kind::Status { status, .. } = message.kind else { bail!("no message about an event: {message:?}") };
            Error::check("the kernel", status)?;
            // Inside a callback, this blocking read would hang some drivers.
            let (buffer, host) = jobs[message.tag];
            check!(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, SIZE, host, 0, null(), null_mut()))?;
        }
    }
    cleanup.release()?;
    verify(&values, numbers(JOBS * LENGTH).into_iter().map(triple_plus_one))?;
    Ok(format!("read the results of {JOBS} kernels as their messages came"))
}
