//! The extension functions that ocl-icd exports and the crate root lacks.
//!
//! A program that holds this library's handle in place of the loader's must still find them.

use std::ffi::c_void;
use std::ptr::null_mut;

use opencl_sys::*;

use crate::real;

macro_rules! forward {
    ($(fn $name:ident($($parameter:ident: $type:ty),*) -> $result:ty = $missing:expr;)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "system" fn $name($($parameter: $type),*) -> $result {
            // SAFETY: the symbol of this name has this signature, and the rest is the caller's promise.
            unsafe {
                match real::symbol::<unsafe extern "system" fn($($type),*) -> $result>(stringify!($name)) {
                    Some(real) => real($($parameter),*),
                    None => $missing,
                }
            }
        }
    )*};
}

macro_rules! each_extension {
    ($($(#[$attribute:meta])* mod $module:ident $revisions:tt {$(
        $(#[$doc:meta])*
        fn $name:ident $parameters:tt -> $result:ty {
            $(feature: $feature:literal,)? pointer: $pointer:ident, slot: $slot:expr, $(errcode: $errcode:ident,)?
        }
    )*})*) => {
        $($(if_exported! { $name, fn $name $parameters -> $result = missing!($($errcode)?); })*)*
    };
}

macro_rules! missing {
    () => {
        CL_INVALID_OPERATION
    };
    ($errcode:ident) => {{
        if let Some(status) = $errcode.as_mut() {
            *status = CL_INVALID_OPERATION;
        }
        null_mut()
    }};
}

#[rustfmt::skip]
macro_rules! if_exported {
    (clCreateEventFromEGLSyncKHR, $($function:tt)*) => { forward!($($function)*); };
    (clCreateEventFromGLsyncKHR, $($function:tt)*) => { forward!($($function)*); };
    (clCreateFromEGLImageKHR, $($function:tt)*) => { forward!($($function)*); };
    (clCreateSubDevicesEXT, $($function:tt)*) => { forward!($($function)*); };
    (clEnqueueAcquireEGLObjectsKHR, $($function:tt)*) => { forward!($($function)*); };
    (clEnqueueReleaseEGLObjectsKHR, $($function:tt)*) => { forward!($($function)*); };
    (clGetKernelSubGroupInfoKHR, $($function:tt)*) => { forward!($($function)*); };
    (clReleaseDeviceEXT, $($function:tt)*) => { forward!($($function)*); };
    (clRetainDeviceEXT, $($function:tt)*) => { forward!($($function)*); };
    ($($other:tt)*) => {};
}

with_extensions!(each_extension);
