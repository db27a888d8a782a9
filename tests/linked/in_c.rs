//! The functions as a C program reaches them.

use std::ffi::c_void;

pub use opencl_sys::linked::*;

/// A program that names one of these does not start under every loader.
macro_rules! where_exported {
    ($($name:ident: $pointer:ty = ($($parameter:ident: $type:ty),*);)*) => {$(
        #[allow(non_snake_case)]
        pub unsafe fn $name($($parameter: $type),*) -> cl_int {
            unsafe {
                let symbol = libc::dlsym(libc::RTLD_DEFAULT, concat!(stringify!($name), "\0").as_ptr().cast());
                let function = std::mem::transmute::<*mut c_void, $pointer>(symbol);
                function.map_or(CL_INVALID_OPERATION, |function| function($($parameter),*))
            }
        }
    )*};
}
where_exported! {
    clGetGLContextInfoKHR: clGetGLContextInfoKHR_fn =
        (properties: *const cl_context_properties, name: cl_uint, size: usize, value: *mut c_void, needed: *mut usize);
    clGetKernelSuggestedLocalWorkSize: clGetKernelSuggestedLocalWorkSize_fn = (
        queue: cl_command_queue, kernel: cl_kernel, dimensions: cl_uint,
        offset: *const usize, global: *const usize, local: *mut usize
    );
}
