//! Shared virtual memory: a pointer means the same on the host and in a kernel.

use std::ffi::c_void;
use std::ptr::{null, null_mut};
use std::slice;

use anyhow::ensure;
use opencl_sys::*;
use samples::steps::{
    build_triple_plus_one, context_and_queue, numbers, require, require_version, triple_plus_one, verify,
};
use samples::{Cleanup, Device, Result, check};

const LENGTH: usize = 1024;
const SIZE: usize = LENGTH * size_of::<cl_uint>();

/// Coarse-grained: the host may touch the memory only between a map and an unmap.
pub fn coarse(device: &Device) -> Result<String> {
    let input = numbers(LENGTH);
    let mut cleanup = Cleanup::default();
    // SAFETY: `shared` holds `LENGTH` values, and the host uses it only while it is mapped.
    let output = unsafe {
        require_svm(device, CL_DEVICE_SVM_COARSE_GRAIN_BUFFER, "the device has no shared virtual memory")?;
        let (context, queue) = context_and_queue(device, &mut cleanup)?;
        let kernel = build_triple_plus_one(context, device, &mut cleanup)?;
        let shared = allocate(context, CL_MEM_READ_WRITE, &mut cleanup)?;

        check!(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_WRITE, shared, SIZE, 0, null(), null_mut()))?;
        shared.cast::<cl_uint>().copy_from(input.as_ptr(), LENGTH);
        check!(clEnqueueSVMUnmap(queue, shared, 0, null(), null_mut()))?;

        check!(clSetKernelArgSVMPointer(kernel, 0, shared))?;
        check!(clEnqueueNDRangeKernel(queue, kernel, 1, null(), &LENGTH, null(), 0, null(), null_mut()))?;

        check!(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, shared, SIZE, 0, null(), null_mut()))?;
        let output = slice::from_raw_parts(shared.cast::<cl_uint>(), LENGTH).to_vec();
        check!(clEnqueueSVMUnmap(queue, shared, 0, null(), null_mut()))?;
        output
    };
    cleanup.release()?;
    verify(&output, input.into_iter().map(triple_plus_one))?;
    Ok(format!("shared {LENGTH} values, mapping them for the host"))
}

/// Fine-grained: no mapping. The host only has to wait for the kernel.
pub fn fine(device: &Device) -> Result<String> {
    let input = numbers(LENGTH);
    let mut cleanup = Cleanup::default();
    // SAFETY: `shared` holds `LENGTH` values, and the host uses it only while no kernel runs.
    let output = unsafe {
        require_svm(device, CL_DEVICE_SVM_FINE_GRAIN_BUFFER, "the device has no fine-grained shared virtual memory")?;
        let (context, queue) = context_and_queue(device, &mut cleanup)?;
        let kernel = build_triple_plus_one(context, device, &mut cleanup)?;
        let shared = allocate(context, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER, &mut cleanup)?;

        shared.cast::<cl_uint>().copy_from(input.as_ptr(), LENGTH);
        check!(clSetKernelArgSVMPointer(kernel, 0, shared))?;
        check!(clEnqueueNDRangeKernel(queue, kernel, 1, null(), &LENGTH, null(), 0, null(), null_mut()))?;
        check!(clFinish(queue))?;
        slice::from_raw_parts(shared.cast::<cl_uint>(), LENGTH).to_vec()
    };
    cleanup.release()?;
    verify(&output, input.into_iter().map(triple_plus_one))?;
    Ok(format!("shared {LENGTH} values without mapping them"))
}

unsafe fn require_svm(device: &Device, kind: cl_device_svm_capabilities, otherwise: &str) -> Result<()> {
    // SAFETY: the caller vouches for the device.
    unsafe {
        require_version(device, 2, 0)?;
        Ok(require(info::device(device.id, info::CL_DEVICE_SVM_CAPABILITIES)? & kind != 0, otherwise)?)
    }
}

unsafe fn allocate(context: cl_context, flags: cl_svm_mem_flags, cleanup: &mut Cleanup) -> Result<*mut c_void> {
    // SAFETY: the caller vouches for the context. clSVMFree waits for nothing, but `cleanup`
    // finishes its queues first.
    unsafe {
        // This function gives no status, only a null pointer.
        let shared = clSVMAlloc(context, flags, SIZE, 0);
        ensure!(!shared.is_null(), "clSVMAlloc failed for {SIZE} bytes");
        cleanup.add_release(move || {
            clSVMFree(context, shared);
            Ok(())
        });
        Ok(shared)
    }
}
