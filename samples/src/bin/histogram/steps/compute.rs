//! Step 3: for each chunk of the input, write it, run the kernels, read the counters and wait.

use std::ptr::{null, null_mut};
use std::time::Duration;
use std::{mem, slice};

use anyhow::Result;
use opencl_sys::*;
use samples::{check, narrate};

use super::session::{Session, set_argument};
use crate::data::Input;
use crate::plan::Plan;
use crate::rounds::Meanwhile;

const PAGE: usize = 4096;

/// Counts the whole input. Returns the counts, and how long the kernels ran.
pub fn compute(
    session: &mut Session,
    plan: &Plan,
    input: &Input,
    meanwhile: Meanwhile,
) -> Result<(Vec<u64>, Duration)> {
    let size = plan.guide.keys.format.bytes();
    let mut counts = vec![0; plan.guide.keys.bins];
    let mut kernel_time = Duration::ZERO;
    for start in (0..input.length()).step_by(plan.chunk / size) {
        let present = (input.length() - start).min((plan.chunk / size) as u64) as usize;
        let bytes = (present * size).next_multiple_of(plan.shape.tile);
        // SAFETY: see the module above.
        unsafe {
            // The queue runs its commands in order, and no call waits for one until the last.
            let mut unseen = 0..0;
            if plan.lazy {
                unseen = wrap(session, input, start, bytes)?;
            } else {
                write(session, plan, input, start, bytes, meanwhile)?;
            }
            let kernels = run(session, plan, bytes / plan.shape.tile)?;
            let last = read(session)?;
            check!(clFlush(session.queue))?;
            meanwhile(&session.host_values[unseen]);
            check!(clWaitForEvents(1, &last))?;

            for event in kernels {
                kernel_time += duration(event)?;
            }
            while let Some(event) = session.events.pop() {
                check!(clReleaseEvent(event))?;
            }
            if plan.lazy {
                check!(clReleaseMemObject(mem::replace(&mut session.values, null_mut())))?;
            }
        }
        plan.guide.add(&session.host_counters, (bytes / size - present) as u64, &mut counts);
    }
    Ok((counts, kernel_time))
}

/// A lazy transfer: a buffer made of host memory, which the runtime moves when a kernel needs it. If
/// it is aligned, the runtime may not have to. Returns where in that memory the values are.
unsafe fn wrap(session: &mut Session, input: &Input, start: u64, bytes: usize) -> Result<std::ops::Range<usize>> {
    if session.host_values.len() < bytes + PAGE {
        session.host_values = vec![0; bytes + PAGE];
    }
    let skip = session.host_values.as_ptr().align_offset(PAGE);
    let host = &mut session.host_values[skip..][..bytes];
    let present = input.fill(start, host)?.len();
    let (flags, mut status) = (CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, CL_SUCCESS);
    session.values =
        check!(clCreateBuffer(session.context, flags, bytes, host.as_mut_ptr().cast(), &mut status), status)?;
    Ok(skip..skip + present)
}

/// An explicit transfer: the host fills one staging buffer while the other moves.
unsafe fn write(
    session: &mut Session,
    plan: &Plan,
    input: &Input,
    start: u64,
    bytes: usize,
    meanwhile: Meanwhile,
) -> Result<()> {
    let (queue, values) = (session.queue, session.values);
    for (index, offset) in (0..bytes).step_by(plan.piece).enumerate() {
        if index >= 2 {
            check!(clWaitForEvents(1, &session.events[index - 2]))?;
        }
        let (mapped, length, mut done) = (session.staging[index % 2].1, plan.piece.min(bytes - offset), null_mut());
        let first = start + (offset / plan.guide.keys.format.bytes()) as u64;
        let filled = input.fill(first, slice::from_raw_parts_mut(mapped, length))?;
        check!(clEnqueueWriteBuffer(queue, values, CL_FALSE, offset, length, mapped.cast(), 0, null(), &mut done))?;
        session.events.push(done);
        check!(clFlush(queue))?;
        meanwhile(filled);
    }
    Ok(())
}

/// Enqueues the kernels, and returns their events.
unsafe fn run(session: &mut Session, plan: &Plan, tiles: usize) -> Result<Vec<cl_event>> {
    let (queue, group, first) = (session.queue, plan.shape.group_size, session.events.len());
    for (&kernel, (_, groups)) in session.kernels.iter().zip(&plan.shape.launches) {
        set_argument(kernel, 0, &session.values)?;
        set_argument(kernel, 1, &(tiles as cl_uint))?;
        let (items, mut done) = (groups * group, null_mut());
        check!(clEnqueueNDRangeKernel(queue, kernel, 1, null(), &items, &group, 0, null(), &mut done))?;
        session.events.push(done);
    }
    Ok(session.events[first..].to_vec())
}

/// Enqueues the reading of the counters, and returns its event.
unsafe fn read(session: &mut Session) -> Result<cl_event> {
    let (queue, counters, mut done) = (session.queue, session.counters, null_mut());
    let (bytes, destination) = (size_of_val(&session.host_counters[..]), session.host_counters.as_mut_ptr().cast());
    check!(clEnqueueReadBuffer(queue, counters, CL_FALSE, 0, bytes, destination, 0, null(), &mut done))?;
    session.events.push(done);
    Ok(done)
}

/// How long a finished command ran, by the device's clock.
unsafe fn duration(event: cl_event) -> Result<Duration> {
    narrate("  clGetEventProfilingInfo");
    let start = info::profiling(event, info::CL_PROFILING_COMMAND_START)?;
    let end = info::profiling(event, info::CL_PROFILING_COMMAND_END)?;
    Ok(Duration::from_nanos(end.saturating_sub(start)))
}
