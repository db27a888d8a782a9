//! Record commands once and replay them, with `cl_khr_command_buffer`. It needs the feature `beta`.

use std::ptr::{null, null_mut};

use opencl_sys::*;
use samples::steps::{
    Skipped, build_triple_plus_one, create_context, numbers, require_extension, triple_plus_one, verify,
};
use samples::{Cleanup, Device, Result, check};

const LENGTH: usize = 1024;
const SIZE: usize = LENGTH * size_of::<cl_uint>();
const REPLAYS: usize = 3;

pub fn run(device: &Device) -> Result<String> {
    let mut values = numbers(LENGTH);
    let host = values.as_mut_ptr().cast();
    let mut cleanup = Cleanup::default();
    let mut status = CL_SUCCESS;
    // SAFETY: `cleanup` keeps each handle alive, and `values` and both buffers hold `SIZE` bytes.
    unsafe {
        require_extension(device, "cl_khr_command_buffer")?;
        // Loading refuses a driver that has an early revision, with other signatures.
        let khr =
            ext::khr_command_buffer::Functions::load(device.platform).map_err(|error| Skipped(error.to_string()))?;

        let context = create_context(device, &mut cleanup)?;
        let kernel = build_triple_plus_one(context, device, &mut cleanup)?;
        let required = info::device(device.id, info::CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR)?;
        let properties = properties![CL_QUEUE_PROPERTIES => required];
        let queue =
            check!(clCreateCommandQueueWithProperties(context, device.id, properties.as_ptr(), &mut status), status)?;
        cleanup.add(queue);
        let buffer =
            cleanup.add(check!(clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, SIZE, host, &mut status), status)?);
        let copy =
            cleanup.add(check!(clCreateBuffer(context, CL_MEM_READ_WRITE, SIZE, null_mut(), &mut status), status)?);
        check!(clSetKernelArg(kernel, 0, size_of::<cl_mem>(), (&raw const buffer).cast()))?;

        let recording = check!(khr.clCreateCommandBufferKHR(1, &queue, null(), &mut status), status)?;
        cleanup.add_release(move || check!(khr.clReleaseCommandBufferKHR(recording)));

        // Recording runs nothing. Sync points order the commands, as events do in a queue.
        let (same_queue, mut ran) = (null_mut(), 0);
        #[rustfmt::skip]
        check!(khr.clCommandNDRangeKernelKHR(
            recording, same_queue, null(),
            kernel, 1, null(), &LENGTH, null(), // as for clEnqueueNDRangeKernel
            0, null(), &mut ran, null_mut(),    // waits for nothing, and gives `ran`
        ))?;
        #[rustfmt::skip]
        check!(khr.clCommandCopyBufferKHR(
            recording, same_queue, null(),
            buffer, copy, 0, 0, SIZE,        // as for clEnqueueCopyBuffer
            1, &ran, null_mut(), null_mut(), // waits for `ran`
        ))?;
        check!(khr.clFinalizeCommandBufferKHR(recording))?;

        for _ in 0..REPLAYS {
            check!(khr.clEnqueueCommandBufferKHR(0, null_mut(), recording, 0, null(), null_mut()))?;
            // Not every device lets a recording be enqueued while it is still pending.
            check!(clFinish(queue))?;
        }
        check!(clEnqueueReadBuffer(queue, copy, CL_TRUE, 0, SIZE, host, 0, null(), null_mut()))?;
    }
    cleanup.release()?;
    let replayed = |value| (0..REPLAYS).fold(value, |value, _| triple_plus_one(value));
    verify(&values, numbers(LENGTH).into_iter().map(replayed))?;
    Ok(format!("recorded a kernel and a copy, and replayed them {REPLAYS} times"))
}
