//! A histogram, as a walk through the OpenCL application sequence: query, initialise, compute,
//! clean up. docs/histogram.md has the definition and the design of the kernels.

mod edges;
mod guide;
mod input;
mod key;
mod npy;
mod number;
mod options;
mod plan;
mod reference;
mod report;

use std::ffi::CStr;
use std::process::ExitCode;
use std::ptr::{null, null_mut};
use std::time::{Duration, Instant};
use std::{slice, thread};

use anyhow::{Result, ensure};
use opencl_sys::*;
use samples::{Cleanup, build_program, check, create_program, narrate};

use guide::Guide;
use input::Input;
use options::Options;
use plan::{Limits, Plan};
use reference::Reference;
use report::{median_ms, say};

const SOURCE: &str = concat!(
    include_str!("kernel/common.cl"),
    include_str!("kernel/search.cl"),
    include_str!("kernel/tally.cl"),
    include_str!("kernel/count.cl")
);
const PAGE: usize = 4096;

fn main() -> ExitCode {
    // SAFETY: every handle is one that OpenCL gave and `cleanup` has not yet released, and every
    // pointer has the size that is passed with it and outlives the command that uses it.
    samples::run(|options| unsafe { histogram(&options) })
}

#[allow(unsafe_op_in_unsafe_fn, reason = "nearly every line is an OpenCL call")]
unsafe fn histogram(options: &Options) -> Result<()> {
    samples::set_verbose(options.verbose);
    let given_edges = options.edges.as_deref().map(edges::read).transpose()?;
    let input = Input::new(options, given_edges.as_deref())?;
    let bins = given_edges.as_ref().map_or(options.bins, |edges| edges.len() - 1);
    let length = input.length();

    narrate("1. Query: platforms, then devices");
    let device = options.device.choose()?;
    let plan = Plan::new(Limits::of(device.id)?, bins, length, options.kernel, options.transfer)?;
    say(options, format_args!("Device: {}", device.name))?;

    narrate("2. Initialise: context, queue, program, kernels, buffers");
    // Host memory that commands use comes before `cleanup`, which waits for them on any way out.
    let mut host_memory = vec![0f32; if plan.lazy { plan.chunk + PAGE } else { 0 }];
    let mut partial_counts: Vec<cl_uint> = vec![0; plan.slots];
    let mut cleanup = Cleanup::default();
    let mut status = CL_SUCCESS;

    let properties = [CL_CONTEXT_PLATFORM, device.platform as cl_context_properties, 0];
    let context = check!(clCreateContext(properties.as_ptr(), 1, &device.id, None, null_mut(), &mut status), status)?;
    cleanup.add(context);
    let queue = check!(clCreateCommandQueue(context, device.id, CL_QUEUE_PROFILING_ENABLE, &mut status), status)?;
    cleanup.add(queue);
    let program = cleanup.add(create_program(context, SOURCE)?);

    // The program compiles while another thread scans the input for its range and maps the edges.
    let (edges, guide) = thread::scope(|scope| {
        let preparing = scope.spawn(|| prepare(options, &input, given_edges, plan.cells));
        build_program(program, device.id, &plan.build_options())?;
        preparing.join().expect("preparing the input does not panic")
    })?;

    let mut create_kernel = |name: &CStr| {
        check!(clCreateKernel(program, name.as_ptr(), &mut status), status).map(|kernel| cleanup.add(kernel))
    };
    let clear = create_kernel(c"clear")?;
    let count = create_kernel(if guide.even { c"count_even" } else { c"count_uneven" })?;
    let merge = create_kernel(c"merge")?;

    let mut create_buffer = |flags, bytes, host: *const i32| {
        check!(clCreateBuffer(context, flags, bytes, host.cast_mut().cast(), &mut status), status)
            .map(|buffer| cleanup.add(buffer))
    };
    let copied = CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR;
    let bounds = create_buffer(copied, size_of_val(&guide.bounds[..]), guide.bounds.as_ptr())?;
    let cells = create_buffer(copied, size_of_val(&guide.cells[..]), guide.cells.as_ptr())?;
    let counters = create_buffer(CL_MEM_READ_WRITE, plan.rows * size_of_val(&partial_counts[..]), null())?;

    // An explicit transfer writes from two mapped buffers in turn. The driver pins their memory,
    // which makes the writes several times faster, and the host fills one while the other moves.
    let mut values = null_mut();
    let mut staging = Vec::new();
    if !plan.lazy {
        values = create_buffer(CL_MEM_READ_ONLY, plan.chunk * size_of::<f32>(), null())?;
        let bytes = plan.piece * size_of::<f32>();
        for buffer in [(); 2].map(|()| create_buffer(CL_MEM_ALLOC_HOST_PTR, bytes, null())) {
            let (buffer, access) = (buffer?, CL_MAP_READ | CL_MAP_WRITE);
            let mapped = check!(
                clEnqueueMapBuffer(queue, buffer, CL_TRUE, access, 0, bytes, 0, null(), null_mut(), &mut status),
                status
            )?;
            cleanup.add_mapping(queue, buffer, mapped);
            staging.push((mapped.cast::<f32>(), None));
        }
    }

    for kernel in [clear, merge] {
        set_argument(kernel, 0, &counters)?;
        set_argument(kernel, 1, &(plan.slots as cl_uint))?;
        set_argument(kernel, 2, &(plan.rows as cl_uint))?;
    }
    set_argument(count, 2, &guide.map)?;
    set_argument(count, 3, &bounds)?;
    set_argument(count, 4, &cells)?;
    set_argument(count, 5, &counters)?;
    check!(clSetKernelArg(count, 6, plan.scratch * size_of::<cl_uint>(), null()))?;
    set_argument(count, 7, &(plan.scratch as cl_uint))?;

    narrate("3. Compute: write, run, read and wait, for each chunk");
    let progress = report::progress(options, "Counting", length.saturating_mul(options.repeat.into()));
    let mut reference = (!options.no_verify).then(|| Reference::new(&edges, &guide, length));
    let mut first_counts = None;
    let (mut kernel_times, mut total_times) = (Vec::new(), Vec::new());
    for _ in 0..options.repeat {
        let began = Instant::now();
        let mut kernel_time = Duration::ZERO;
        let mut counts = vec![0u64; bins];
        let mut unread = 0;
        for start in (0..length).step_by(plan.chunk) {
            let present = (length - start).min(plan.chunk as u64);
            let padded = (present as usize).next_multiple_of(plan.tile);
            let mut chunk_cleanup = Cleanup::default();

            // Write. A staging buffer is soon reused, so the host counts each piece while it moves.
            let mut unchecked: &[f32] = &[];
            if plan.lazy {
                // The runtime moves this memory when a kernel needs it. If aligned, it may not have to.
                let skip = host_memory.as_ptr().align_offset(PAGE);
                let host = &mut host_memory[skip..][..padded];
                let (flags, bytes) = (CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, size_of_val(host));
                input.fill(start, host)?;
                values = check!(clCreateBuffer(context, flags, bytes, host.as_mut_ptr().cast(), &mut status), status)?;
                chunk_cleanup.add(values);
                unchecked = &host[..present as usize];
            } else {
                for offset in (0..padded).step_by(plan.piece) {
                    let (mapped, last_write) = &mut staging[offset / plan.piece % 2];
                    if let Some(event) = last_write {
                        check!(clWaitForEvents(1, event))?;
                    }
                    let piece = slice::from_raw_parts_mut(*mapped, plan.piece.min(padded - offset));
                    let (at, bytes) = (offset * size_of::<f32>(), size_of_val(piece));
                    let filled = input.fill(start + offset as u64, piece)?;
                    let (from, mut done) = (mapped.cast(), null_mut());
                    check!(clEnqueueWriteBuffer(queue, values, CL_FALSE, at, bytes, from, 0, null(), &mut done))?;
                    *last_write = Some(chunk_cleanup.add(done));
                    check!(clFlush(queue))?;
                    reference.iter_mut().for_each(|reference| reference.count(filled));
                }
                staging.iter_mut().for_each(|(_, last_write)| *last_write = None);
            }

            // Run. The device counts in 32 bits, and goes on until one more chunk could overflow them.
            let tiles = padded / plan.tile;
            set_argument(count, 0, &values)?;
            set_argument(count, 1, &(tiles as cl_uint))?;
            let must_clear = unread == 0;
            unread += present;
            let must_read = start + present == length || unread + plan.chunk as u64 > u32::MAX.into();
            let mut events = Vec::new();
            for (wanted, kernel, items) in [
                (must_clear, clear, plan.row_items()),
                (true, count, plan.count_items(tiles, guide.even)),
                (must_read && plan.rows > 1, merge, plan.row_items()),
            ] {
                if wanted {
                    let (group, mut done) = (plan.group_size, null_mut());
                    check!(clEnqueueNDRangeKernel(queue, kernel, 1, null(), &items, &group, 0, null(), &mut done))?;
                    events.push(chunk_cleanup.add(done));
                }
            }

            // Read.
            let mut last = events[events.len() - 1];
            if must_read {
                let (bytes, destination) = (size_of_val(&partial_counts[..]), partial_counts.as_mut_ptr().cast());
                check!(clEnqueueReadBuffer(queue, counters, CL_FALSE, 0, bytes, destination, 0, null(), &mut last))?;
                chunk_cleanup.add(last);
            }
            check!(clFlush(queue))?;

            // Wait, once the host has counted its own reference.
            reference.iter_mut().for_each(|reference| reference.count(unchecked));
            check!(clWaitForEvents(1, &last))?;
            for event in events {
                kernel_time += duration(event)?;
            }
            if must_read {
                for (count, &partial) in counts.iter_mut().zip(&partial_counts[1..]) {
                    *count += u64::from(partial);
                }
                unread = 0;
            }
            chunk_cleanup.release()?;
            progress.inc(present);
        }
        kernel_times.push(kernel_time);
        total_times.push(began.elapsed());
        if let Some(reference) = reference.take() {
            reference.verify(&counts)?;
        }
        match &first_counts {
            None => first_counts = Some(counts),
            Some(first) => ensure!(*first == counts, "a repeated count differs from the first"),
        }
    }
    drop(progress);

    narrate("4. Clean up: memory, kernels, program, queue, context");
    cleanup.release()?;

    let counts = first_counts.unwrap_or_default();
    let left_out = length.saturating_sub(counts.iter().sum());
    report::histogram(options, &edges, &counts)?;
    say(options, format_args!("{length} values ({input}) in {bins} bins, {left_out} left out"))?;
    say(options, format_args!("method: {plan}"))?;
    say(options, format_args!("kernel time: {:.4} ms", median_ms(kernel_times)))?;
    say(options, format_args!("total time: {:.4} ms", median_ms(total_times)))?;
    if !options.no_verify {
        say(options, "Verification passed.")?;
    }
    Ok(())
}

/// The edges, and the guide that leads the kernel to them.
fn prepare(options: &Options, input: &Input, given_edges: Option<Vec<f32>>, cells: usize) -> Result<(Vec<f32>, Guide)> {
    let edges = match given_edges {
        Some(edges) => edges,
        None => {
            let extent = match (options.min, options.max) {
                (Some(_), Some(_)) => None,
                _ => input.extent(&report::progress(options, "Finding the range", input.length()))?,
            };
            edges::even(options.bins, options.min, options.max, extent)?
        }
    };
    let guide = Guide::new(&edges, cells);
    Ok((edges, guide))
}

unsafe fn set_argument<T>(kernel: cl_kernel, index: cl_uint, value: &T) -> Result<(), Error> {
    // SAFETY: the caller vouches for the kernel, and for `T` being that argument's type.
    unsafe { check!(clSetKernelArg(kernel, index, size_of::<T>(), std::ptr::from_ref(value).cast())) }
}

/// How long a finished command ran, by the device's clock.
unsafe fn duration(event: cl_event) -> Result<Duration> {
    narrate("  clGetEventProfilingInfo");
    // SAFETY: the caller vouches for the event.
    let time = |name| unsafe { info::profiling(event, name) };
    let (start, end) = (time(info::CL_PROFILING_COMMAND_START)?, time(info::CL_PROFILING_COMMAND_END)?);
    Ok(Duration::from_nanos(end.saturating_sub(start)))
}
