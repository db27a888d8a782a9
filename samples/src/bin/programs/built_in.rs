//! A kernel that is part of the device, and needs no compiler.

use std::ffi::CStr;
use std::ptr::{from_ref, null, null_mut};

use opencl_sys::*;
use samples::steps::{context_and_queue, numbers, require, require_version, verify};
use samples::{Cleanup, Device, Result, check};

/// Only a vendor's manual says what its kernels do. This one, of the driver in tests/driver, is
/// `add_constant(global uint *values, uint amount)`.
const NAME: &CStr = c"add_constant";
const AMOUNT: cl_uint = 42;

const LENGTH: usize = 1024;
const SIZE: usize = LENGTH * size_of::<cl_uint>();

pub fn run(device: &Device) -> Result<String> {
    let name = NAME.to_str()?;
    let mut values = numbers(LENGTH);
    let host = values.as_mut_ptr().cast();
    let mut cleanup = Cleanup::default();
    let mut status = CL_SUCCESS;
    // SAFETY: `cleanup` keeps each handle alive, and `values` and the buffer hold `SIZE` bytes.
    unsafe {
        // Ask first: some drivers accept any name, and fail later.
        require_version(device, 1, 2)?;
        let offered = info::device(device.id, info::CL_DEVICE_BUILT_IN_KERNELS)?;
        require(offered.split(';').any(|kernel| kernel == name), format!("the device has no built-in kernel {name}"))?;

        // The program is ready as it is, without a build.
        let (context, queue) = context_and_queue(device, &mut cleanup)?;
        let program =
            check!(clCreateProgramWithBuiltInKernels(context, 1, &device.id, NAME.as_ptr(), &mut status), status)?;
        cleanup.add(program);
        let kernel = cleanup.add(check!(clCreateKernel(program, NAME.as_ptr(), &mut status), status)?);

        let buffer =
            cleanup.add(check!(clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, SIZE, host, &mut status), status)?);
        check!(clSetKernelArg(kernel, 0, size_of::<cl_mem>(), (&raw const buffer).cast()))?;
        check!(clSetKernelArg(kernel, 1, size_of::<cl_uint>(), from_ref(&AMOUNT).cast()))?;
        check!(clEnqueueNDRangeKernel(queue, kernel, 1, null(), &LENGTH, null(), 0, null(), null_mut()))?;
        check!(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, SIZE, host, 0, null(), null_mut()))?;
    }
    cleanup.release()?;
    verify(&values, (AMOUNT..).take(LENGTH))?;
    Ok(format!("ran the built-in kernel {name}"))
}
