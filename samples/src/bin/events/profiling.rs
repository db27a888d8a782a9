//! Time a kernel by the device's own clock.

use std::ptr::{null, null_mut};
use std::time::{Duration, Instant};

use anyhow::ensure;
use opencl_sys::*;
use samples::steps::{build_triple_plus_one, create_context, numbers, require, triple_plus_one, verify};
use samples::{Cleanup, Device, Result, check};

const LENGTH: usize = 1024;
const SIZE: usize = LENGTH * size_of::<cl_uint>();

pub fn run(device: &Device) -> Result<String> {
    let mut values = numbers(LENGTH);
    let host = values.as_mut_ptr().cast();
    let mut cleanup = Cleanup::default();
    let mut status = CL_SUCCESS;
    // SAFETY: `cleanup` keeps each handle alive, and `values` and the buffer hold `SIZE` bytes.
    let (times, on_host) = unsafe {
        let context = create_context(device, &mut cleanup)?;
        let kernel = build_triple_plus_one(context, device, &mut cleanup)?;
        // Only a queue with this property records times.
        let properties = properties![CL_QUEUE_PROPERTIES => CL_QUEUE_PROFILING_ENABLE];
        let queue =
            check!(clCreateCommandQueueWithProperties(context, device.id, properties.as_ptr(), &mut status), status)?;
        cleanup.add(queue);
        let buffer =
            cleanup.add(check!(clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, SIZE, host, &mut status), status)?);
        check!(clSetKernelArg(kernel, 0, size_of::<cl_mem>(), (&raw const buffer).cast()))?;

        let (clock, mut ran) = (Instant::now(), null_mut());
        check!(clEnqueueNDRangeKernel(queue, kernel, 1, null(), &LENGTH, null(), 0, null(), &mut ran))?;
        cleanup.add(ran);
        // The times exist once the command is complete.
        check!(clWaitForEvents(1, &ran))?;
        let on_host = clock.elapsed();

        let times = [
            info::profiling(ran, info::CL_PROFILING_COMMAND_QUEUED)?,
            info::profiling(ran, info::CL_PROFILING_COMMAND_SUBMIT)?,
            info::profiling(ran, info::CL_PROFILING_COMMAND_START)?,
            info::profiling(ran, info::CL_PROFILING_COMMAND_END)?,
        ];
        check!(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, SIZE, host, 0, null(), null_mut()))?;
        (times, on_host)
    };
    cleanup.release()?;
    verify(&values, numbers(LENGTH).into_iter().map(triple_plus_one))?;

    // They are nanoseconds since some moment of the device's choosing: only differences mean anything.
    let [queued, _submitted, started, ended] = times;
    require(queued != 0, "the driver records no times")?;
    ensure!(queued <= started && started <= ended, "the times {times:?} are out of order");
    let (waiting, running) = (Duration::from_nanos(started - queued), Duration::from_nanos(ended - started));
    Ok(format!("the kernel waited {waiting:.1?} and ran {running:.1?}; the host saw {on_host:.1?}"))
}
