//! A queue that keeps no order but that of its wait lists, started by an event that the host sets.
//!
//! ```text
//!        +-> run on left --+
//! gate --+                 +-> copy half of left into right -> read right
//!        +-> run on right -+
//! ```

use std::ptr::{null, null_mut};

use anyhow::ensure;
use opencl_sys::*;
use samples::steps::{
    build_triple_plus_one, create_context, numbers, require, require_version, triple_plus_one, verify,
};
use samples::{Cleanup, Device, Result, check};

const LENGTH: usize = 1024;
const SIZE: usize = LENGTH * size_of::<cl_uint>();

pub fn run(device: &Device) -> Result<String> {
    let mut input = numbers(2 * LENGTH);
    let mut output: Vec<cl_uint> = vec![0; LENGTH];
    let mut cleanup = Cleanup::default();
    let mut status = CL_SUCCESS;
    // SAFETY: `output`, each buffer and each half of `input` hold `SIZE` bytes, and outlive the commands.
    unsafe {
        require_version(device, 1, 1)?;
        let out_of_order = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
        let offered = info::device(device.id, info::CL_DEVICE_QUEUE_PROPERTIES)?;
        require(offered & out_of_order != 0, "the device has no out-of-order queues")?;

        let context = create_context(device, &mut cleanup)?;
        let kernel = build_triple_plus_one(context, device, &mut cleanup)?;
        let properties = properties![CL_QUEUE_PROPERTIES => out_of_order];
        let queue =
            check!(clCreateCommandQueueWithProperties(context, device.id, properties.as_ptr(), &mut status), status)?;
        cleanup.add(queue);
        let (left, right) = input.split_at_mut(LENGTH);
        let (left, right) = (left.as_mut_ptr().cast(), right.as_mut_ptr().cast());
        let left = cleanup.add(check!(clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, SIZE, left, &mut status), status)?);
        let right =
            cleanup.add(check!(clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, SIZE, right, &mut status), status)?);

        let gate = cleanup.add(check!(clCreateUserEvent(context, &mut status), status)?);
        let mut enqueue_behind_gate = || -> Result<cl_event> {
            let (mut ran, mut copied) = ([null_mut(); 2], null_mut());
            for (buffer, ran) in [left, right].into_iter().zip(&mut ran) {
                check!(clSetKernelArg(kernel, 0, size_of::<cl_mem>(), (&raw const buffer).cast()))?;
                check!(clEnqueueNDRangeKernel(queue, kernel, 1, null(), &LENGTH, null(), 1, &gate, ran))?;
                cleanup.add(*ran);
            }
            let both = wait_list(&ran);
            check!(clEnqueueCopyBuffer(queue, left, right, 0, 0, SIZE / 2, both.count(), both.as_ptr(), &mut copied))?;
            cleanup.add(copied);

            let state = info::event(copied, info::CL_EVENT_COMMAND_EXECUTION_STATUS)?;
            ensure!(state == CL_QUEUED || state == CL_SUBMITTED, "the copy did not wait for the gate");
            Ok(copied)
        };
        // Open the gate even after a failure, or what stands behind it would wait for ever.
        let copied = enqueue_behind_gate();
        check!(clSetUserEventStatus(gate, CL_COMPLETE))?;
        let copied = copied?;

        // In this queue even a blocking read waits only for its list.
        let host = output.as_mut_ptr().cast();
        check!(clEnqueueReadBuffer(queue, right, CL_TRUE, 0, SIZE, host, 1, &copied, null_mut()))?;
    }
    cleanup.release()?;
    let halves = [&input[..LENGTH / 2], &input[LENGTH + LENGTH / 2..]].concat();
    verify(&output, halves.into_iter().map(triple_plus_one))?;
    Ok("3 commands waited for a user event, then for each other".into())
}
