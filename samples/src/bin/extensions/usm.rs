//! Pointers in place of buffers, with `cl_intel_unified_shared_memory`.

use std::ptr::{null, null_mut};
use std::slice;

use opencl_sys::*;
use samples::steps::{
    Skipped, build_triple_plus_one, context_and_queue, numbers, require, require_extension, triple_plus_one, verify,
};
use samples::{Cleanup, Device, Result, check};

const LENGTH: usize = 1024;
const SIZE: usize = LENGTH * size_of::<cl_uint>();

pub fn run(device: &Device) -> Result<String> {
    let input = numbers(LENGTH);
    let mut cleanup = Cleanup::default();
    let mut status = CL_SUCCESS;
    // SAFETY: `input` and both allocations hold `SIZE` bytes, and outlive the commands.
    let output = unsafe {
        // The functions belong to the platform, but not each of its devices need have the extension.
        require_extension(device, "cl_intel_unified_shared_memory")?;
        let usm = ext::intel_unified_shared_memory::Functions::load(device.platform)
            .map_err(|error| Skipped(error.to_string()))?;
        let abilities = info::device(device.id, info::CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL)?;
        require(abilities & CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL != 0, "the device has no shared allocations")?;

        let (context, queue) = context_and_queue(device, &mut cleanup)?;
        let kernel = build_triple_plus_one(context, device, &mut cleanup)?;

        // The host may use a shared allocation directly, but a device allocation only through commands.
        let shared = check!(usm.clSharedMemAllocINTEL(context, device.id, null(), SIZE, 0, &mut status), status)?;
        cleanup.add_release(move || check!(usm.clMemBlockingFreeINTEL(context, shared)));
        let on_device = check!(usm.clDeviceMemAllocINTEL(context, device.id, null(), SIZE, 0, &mut status), status)?;
        cleanup.add_release(move || check!(usm.clMemBlockingFreeINTEL(context, on_device)));

        shared.cast::<cl_uint>().copy_from(input.as_ptr(), LENGTH);
        check!(usm.clEnqueueMemcpyINTEL(queue, CL_FALSE, on_device, shared, SIZE, 0, null(), null_mut()))?;
        check!(usm.clSetKernelArgMemPointerINTEL(kernel, 0, on_device))?;
        check!(clEnqueueNDRangeKernel(queue, kernel, 1, null(), &LENGTH, null(), 0, null(), null_mut()))?;
        check!(usm.clEnqueueMemcpyINTEL(queue, CL_TRUE, shared, on_device, SIZE, 0, null(), null_mut()))?;
        slice::from_raw_parts(shared.cast::<cl_uint>(), LENGTH).to_vec()
    };
    cleanup.release()?;
    verify(&output, input.into_iter().map(triple_plus_one))?;
    Ok(format!("passed {LENGTH} values through a shared and a device allocation"))
}
