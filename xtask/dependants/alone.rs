//! A program outside the checkout: puts numbers in a buffer and reads them back.

use opencl_sys::*;
use std::ptr::{null, null_mut};

fn main() {
    let (mut platform, mut device, mut status) = (null_mut(), null_mut(), CL_SUCCESS);
    let (mut written, mut read) = ([1u32, 2, 3], [0u32; 3]);
    let size = size_of_val(&written);
    unsafe {
        assert_eq!(clGetPlatformIDs(1, &mut platform, null_mut()), CL_SUCCESS);
        assert_eq!(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &mut device, null_mut()), CL_SUCCESS);
        let context = clCreateContext(null(), 1, &device, None, null_mut(), &mut status);
        let queue = clCreateCommandQueueWithProperties(context, device, null(), &mut status);
        let host = written.as_mut_ptr().cast();
        let buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, host, &mut status);
        let host = read.as_mut_ptr().cast();
        status = clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, host, 0, null(), null_mut());
    }
    assert_eq!((error_name(status), read), (Some("CL_SUCCESS"), written));
}
