//! One context over two devices, and a buffer that moves from the first to the second.

use std::ptr::{null, null_mut};

use opencl_sys::*;
use samples::steps::{TRIPLE_PLUS_ONE, numbers, require, require_compiler, require_version, triple_plus_one, verify};
use samples::{Cleanup, Device, Result, check, create_program};

const LENGTH: usize = 1024;
const SIZE: usize = LENGTH * size_of::<cl_uint>();

pub fn run(device: &Device) -> Result<String> {
    let mut values = numbers(LENGTH);
    let host = values.as_mut_ptr().cast();
    let mut cleanup = Cleanup::default();
    let mut status = CL_SUCCESS;
    // SAFETY: `cleanup` keeps each handle alive, and `values` and the buffer hold `SIZE` bytes.
    let kind = unsafe {
        require_version(device, 1, 2)?;
        require_compiler(device)?;
        let (pair, kind) = two_devices(device, &mut cleanup)?;

        // Programs, kernels and buffers belong to the context. Only queues belong to one device.
        let properties = properties![CL_CONTEXT_PLATFORM => device.platform];
        let context =
            check!(clCreateContext(properties.as_ptr(), 2, pair.as_ptr(), None, null_mut(), &mut status), status)?;
        cleanup.add(context);
        let first =
            cleanup.add(check!(clCreateCommandQueueWithProperties(context, pair[0], null(), &mut status), status)?);
        let second =
            cleanup.add(check!(clCreateCommandQueueWithProperties(context, pair[1], null(), &mut status), status)?);

        // With no list of devices, the program is built for all of the context's.
        let program = cleanup.add(create_program(context, TRIPLE_PLUS_ONE)?);
        check!(clBuildProgram(program, 0, null(), null(), None, null_mut()))?;
        let kernel = cleanup.add(check!(clCreateKernel(program, c"triple_plus_one".as_ptr(), &mut status), status)?);
        let buffer =
            cleanup.add(check!(clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, SIZE, host, &mut status), status)?);
        check!(clSetKernelArg(kernel, 0, size_of::<cl_mem>(), (&raw const buffer).cast()))?;

        let mut ran = null_mut();
        check!(clEnqueueNDRangeKernel(first, kernel, 1, null(), &LENGTH, null(), 0, null(), &mut ran))?;
        cleanup.add(ran);
        check!(clFlush(first))?;

        // The event is what keeps the devices apart. The driver would move the buffer by itself when
        // the kernel needs it: migrating only chooses the moment.
        check!(clEnqueueMigrateMemObjects(second, 1, &buffer, 0, 1, &ran, null_mut()))?;
        check!(clEnqueueNDRangeKernel(second, kernel, 1, null(), &LENGTH, null(), 0, null(), null_mut()))?;
        check!(clEnqueueReadBuffer(second, buffer, CL_TRUE, 0, SIZE, host, 0, null(), null_mut()))?;
        kind
    };
    cleanup.release()?;
    verify(&values, numbers(LENGTH).into_iter().map(triple_plus_one).map(triple_plus_one))?;
    Ok(format!("moved a buffer between two {kind}"))
}

/// The device and another of its platform, or else two parts of it.
unsafe fn two_devices(device: &Device, cleanup: &mut Cleanup) -> Result<([cl_device_id; 2], &'static str)> {
    // SAFETY: the caller vouches for the device, and `parts` has room for the two that are asked for.
    unsafe {
        for other in info::devices(device.platform, CL_DEVICE_TYPE_ALL)? {
            if other != device.id
                && info::device(other, info::CL_DEVICE_AVAILABLE) == Ok(true)
                && info::device(other, info::CL_DEVICE_COMPILER_AVAILABLE) == Ok(true)
            {
                return Ok(([device.id, other], "devices"));
            }
        }

        let splits = info::device(device.id, info::CL_DEVICE_PARTITION_MAX_SUB_DEVICES)? >= 2
            && info::device(device.id, info::CL_DEVICE_PARTITION_PROPERTIES)?.contains(&CL_DEVICE_PARTITION_BY_COUNTS);
        require(splits, "the platform has no second device, and this one cannot be split")?;
        // Two parts of one compute unit each.
        let properties = properties![CL_DEVICE_PARTITION_BY_COUNTS => 1, 1, CL_DEVICE_PARTITION_BY_COUNTS_LIST_END];
        let mut parts = [null_mut(); 2];
        check!(clCreateSubDevices(device.id, properties.as_ptr(), 2, parts.as_mut_ptr(), null_mut()))?;
        Ok((parts.map(|part| cleanup.add(part)), "sub-devices"))
    }
}
