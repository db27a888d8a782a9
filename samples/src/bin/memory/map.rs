//! Write and read a buffer through a pointer. Where host and device share memory, nothing is copied.

use std::ptr::{null, null_mut};
use std::slice;

use opencl_sys::*;
use samples::steps::{build_triple_plus_one, context_and_queue, numbers, triple_plus_one, verify};
use samples::{Cleanup, Device, Result, check};

const LENGTH: usize = 1024;
const SIZE: usize = LENGTH * size_of::<cl_uint>();

pub fn run(device: &Device) -> Result<String> {
    let input = numbers(LENGTH);
    let mut cleanup = Cleanup::default();
    let mut status = CL_SUCCESS;
    // SAFETY: each mapping covers `LENGTH` values, and is used only until it is unmapped.
    let output = unsafe {
        let (context, queue) = context_and_queue(device, &mut cleanup)?;
        let kernel = build_triple_plus_one(context, device, &mut cleanup)?;
        // This flag asks for memory that is cheap to map.
        let buffer =
            cleanup.add(check!(clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, SIZE, null_mut(), &mut status), status)?);

        let mapped = check!(
            clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_WRITE, 0, SIZE, 0, null(), null_mut(), &mut status),
            status
        )?;
        mapped.cast::<cl_uint>().copy_from(input.as_ptr(), LENGTH);
        // No kernel may use the buffer while the host has it mapped for writing.
        check!(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, null(), null_mut()))?;

        check!(clSetKernelArg(kernel, 0, size_of::<cl_mem>(), (&raw const buffer).cast()))?;
        check!(clEnqueueNDRangeKernel(queue, kernel, 1, null(), &LENGTH, null(), 0, null(), null_mut()))?;

        // The second mapping need not be at the address of the first.
        let mapped = check!(
            clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, SIZE, 0, null(), null_mut(), &mut status),
            status
        )?;
        let output = slice::from_raw_parts(mapped.cast::<cl_uint>(), LENGTH).to_vec();
        check!(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, null(), null_mut()))?;
        output
    };
    cleanup.release()?;
    verify(&output, input.into_iter().map(triple_plus_one))?;
    Ok(format!("wrote and read {LENGTH} values through mappings"))
}
