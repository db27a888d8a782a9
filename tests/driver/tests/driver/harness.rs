//! Starts the driver, and makes the objects that most tests need.

use opencl_sys::*;
use std::ffi::c_void;
use std::ptr::{null, null_mut};
pub use test_support::test_driver;
pub use test_support::without_loader;

/// Calls a function whose last parameter is `errcode_ret`.
macro_rules! create {
    ($function:ident($($argument:expr),*)) => {{
        let mut status = 1;
        let handle = $function($($argument,)* &mut status);
        assert_eq!(handle.is_null(), status != CL_SUCCESS, "{}", stringify!($function));
        if status == CL_SUCCESS { Ok(handle) } else { Err(status) }
    }};
}
pub(crate) use create;

/// The answer to a query, as a list of `T`.
macro_rules! info {
    ($function:ident($handle:expr, $query:expr) as $type:ty) => {
        $crate::harness::ask::<_, $type>(|size, value, size_ret| $function($handle, $query, size, value, size_ret))
    };
}
pub(crate) use info;

pub unsafe fn ask<F: Fn(usize, *mut c_void, *mut usize) -> cl_int, T>(query: F) -> Vec<T> {
    let mut size = 0;
    assert_eq!(query(0, null_mut(), &mut size), CL_SUCCESS);
    assert_eq!(size % size_of::<T>(), 0);
    let mut values = Vec::<T>::with_capacity(size / size_of::<T>());
    assert_eq!(query(size, values.as_mut_ptr().cast(), null_mut()), CL_SUCCESS);
    values.set_len(size / size_of::<T>());
    values
}

/// The first platform and its first device.
pub unsafe fn first_device() -> (cl_platform_id, cl_device_id) {
    let (mut platform, mut device) = (null_mut(), null_mut());
    assert_eq!(clGetPlatformIDs(1, &mut platform, null_mut()), CL_SUCCESS);
    assert_eq!(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &mut device, null_mut()), CL_SUCCESS);
    (platform, device)
}

pub unsafe fn new_context(device: cl_device_id) -> cl_context {
    create!(clCreateContext(null(), 1, &device, None, null_mut())).unwrap()
}

pub unsafe fn new_buffer(context: cl_context, values: &[u32]) -> cl_mem {
    let host = values.as_ptr().cast_mut().cast();
    create!(clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size_of_val(values), host)).unwrap()
}
