//! Arguments and results of any type, as 64-bit words and statuses.

use std::ffi::c_void;

use opencl_sys::*;

pub trait FromWord {
    fn from_word(word: u64) -> Self;
}

macro_rules! by_cast {
    ($([$($generic:ident)?] $type:ty),*) => {$(
        impl<$($generic)?> FromWord for $type {
            fn from_word(word: u64) -> Self {
                word as Self
            }
        }
    )*};
}
by_cast!([] i32, [] u32, [] u64, [] usize, [T] *const T, [T] *mut T);

/// A callback that does nothing, or none for a word of 0.
macro_rules! callbacks {
    ($(($($parameter:ident),*))*) => {$(
        impl<$($parameter),*> FromWord for Option<unsafe extern "system" fn($($parameter),*)> {
            fn from_word(word: u64) -> Self {
                extern "system" fn ignore<$($parameter),*>($(_: $parameter),*) {}
                (word != 0).then_some(ignore::<$($parameter),*> as _)
            }
        }
    )*};
}
callbacks!((A)(A, B)(A, B, C)(A, B, C, D));

pub trait Returned {
    /// Releases what the call made, and gives its status.
    fn finish(self, errcode: Option<cl_int>) -> cl_int;
}

impl Returned for cl_int {
    fn finish(self, _: Option<cl_int>) -> cl_int {
        self
    }
}

impl Returned for () {
    fn finish(self, _: Option<cl_int>) -> cl_int {
        CL_SUCCESS
    }
}

impl Returned for *mut c_void {
    fn finish(self, errcode: Option<cl_int>) -> cl_int {
        errcode.unwrap_or(if self.is_null() { CL_INVALID_OPERATION } else { CL_SUCCESS })
    }
}

macro_rules! handles {
    ($($type:ty => $release:ident),*) => {$(
        impl Returned for $type {
            fn finish(self, errcode: Option<cl_int>) -> cl_int {
                if !self.is_null() {
                    assert_eq!(unsafe { $release(self) }, CL_SUCCESS);
                }
                errcode.expect("the call sets errcode_ret")
            }
        }
    )*};
}
handles! {
    cl_context => clReleaseContext, cl_command_queue => clReleaseCommandQueue,
    cl_mem => clReleaseMemObject, cl_sampler => clReleaseSampler, cl_program => clReleaseProgram,
    cl_kernel => clReleaseKernel, cl_event => clReleaseEvent
}
