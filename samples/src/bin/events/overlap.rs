//! The write, run, read loop over chunks of data, with transfer and compute overlapped.
//!
//! Each stage has a queue, and each chunk takes one of three buffers in turn. So while one chunk is
//! computed, the next can be written and the previous one read:
//!
//! ```text
//! writes  0 1 2 3 4
//! runs      0 1 2 3 4
//! reads       0 1 2 3 4
//! ```

use std::ptr::{null, null_mut};
use std::slice;

use opencl_sys::*;
use samples::steps::{build_triple_plus_one, context_and_queue, numbers, triple_plus_one, verify};
use samples::{Cleanup, Device, Result, check};

const BUFFERS: usize = 3;
const CHUNKS: usize = 8;
const CHUNK_LENGTH: usize = 2048;
const CHUNK_SIZE: usize = CHUNK_LENGTH * size_of::<cl_uint>();
const LENGTH: usize = CHUNKS * CHUNK_LENGTH;
const SIZE: usize = CHUNKS * CHUNK_SIZE;

pub fn run(device: &Device) -> Result<String> {
    let input = numbers(LENGTH);
    let mut cleanup = Cleanup::default();
    let mut status = CL_SUCCESS;
    // SAFETY: `host` stays mapped until the end, and events order all uses of each chunk and buffer.
    let output = unsafe {
        let (context, runs) = context_and_queue(device, &mut cleanup)?;
        let kernel = build_triple_plus_one(context, device, &mut cleanup)?;
        let writes =
            cleanup.add(check!(clCreateCommandQueueWithProperties(context, device.id, null(), &mut status), status)?);
        let reads =
            cleanup.add(check!(clCreateCommandQueueWithProperties(context, device.id, null(), &mut status), status)?);
        let mut buffers = [null_mut(); BUFFERS];
        for buffer in &mut buffers {
            *buffer = check!(clCreateBuffer(context, CL_MEM_READ_WRITE, CHUNK_SIZE, null_mut(), &mut status), status)?;
            cleanup.add(*buffer);
        }

        // A GPU copies in the background only from and to pinned memory. Mapping such a buffer gives some.
        let pinned =
            cleanup.add(check!(clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, SIZE, null_mut(), &mut status), status)?);
        let access = CL_MAP_READ | CL_MAP_WRITE;
        let host = check!(
            clEnqueueMapBuffer(reads, pinned, CL_TRUE, access, 0, SIZE, 0, null(), null_mut(), &mut status),
            status
        )?;
        cleanup.add_mapping(reads, pinned, host);
        host.cast::<cl_uint>().copy_from(input.as_ptr(), LENGTH);

        let mut read = [null_mut(); CHUNKS];
        for chunk in 0..CHUNKS {
            let (buffer, data) = (buffers[chunk % BUFFERS], host.byte_add(chunk * CHUNK_SIZE));
            let (mut written, mut computed) = (null_mut(), null_mut());

            // The buffer is free once its last chunk has been read.
            let last_read = chunk.checked_sub(BUFFERS).map(|last| read[last]);
            let free = wait_list(last_read.as_slice());
            let (count, free) = (free.count(), free.as_ptr());
            check!(clEnqueueWriteBuffer(writes, buffer, CL_FALSE, 0, CHUNK_SIZE, data, count, free, &mut written))?;
            cleanup.add(written);
            // Another queue may wait for an event only once its own queue has been flushed.
            check!(clFlush(writes))?;

            // Enqueueing takes a copy of the arguments, so the next round can change them.
            check!(clSetKernelArg(kernel, 0, size_of::<cl_mem>(), (&raw const buffer).cast()))?;
            check!(clEnqueueNDRangeKernel(runs, kernel, 1, null(), &CHUNK_LENGTH, null(), 1, &written, &mut computed))?;
            cleanup.add(computed);
            check!(clFlush(runs))?;

            check!(clEnqueueReadBuffer(reads, buffer, CL_FALSE, 0, CHUNK_SIZE, data, 1, &computed, &mut read[chunk]))?;
            cleanup.add(read[chunk]);
            check!(clFlush(reads))?;
        }

        // The host waits only now. Reads end in order, so the last stands for all.
        check!(clWaitForEvents(1, &read[CHUNKS - 1]))?;
        slice::from_raw_parts(host.cast::<cl_uint>(), LENGTH).to_vec()
    };
    cleanup.release()?;
    verify(&output, input.into_iter().map(triple_plus_one))?;
    Ok(format!("streamed {CHUNKS} chunks through {BUFFERS} buffers and 3 queues"))
}
