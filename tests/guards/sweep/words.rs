//! Arguments and results of any type, as 64-bit words and statuses.

use std::ffi::c_void;
use std::ptr::null_mut;

use opencl_sys::*;

use super::Observed;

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
    /// Releases what the call made, and gives its status and a description.
    fn finish(self, errcode: Option<cl_int>) -> Observed;
}

impl Returned for cl_int {
    fn finish(self, _: Option<cl_int>) -> Observed {
        (self, String::new())
    }
}

impl Returned for () {
    fn finish(self, _: Option<cl_int>) -> Observed {
        (CL_SUCCESS, String::new())
    }
}

/// The status of a call that returns a pointer, and may have been given no `errcode_ret`.
fn status<T>(result: *mut T, errcode: Option<cl_int>) -> cl_int {
    errcode.unwrap_or(if result.is_null() { CL_INVALID_OPERATION } else { CL_SUCCESS })
}

impl Returned for *mut c_void {
    fn finish(self, errcode: Option<cl_int>) -> Observed {
        (status(self, errcode), format!("null: {}", self.is_null()))
    }
}

macro_rules! handles {
    ($($type:ty: $release:ident $(, $get_info:ident($($name:ident),*))*;)*) => {$(
        impl Returned for $type {
            fn finish(self, errcode: Option<cl_int>) -> Observed {
                let mut answers = Vec::<(cl_int, u64)>::new();
                if !self.is_null() {
                    $(for name in [$($name),*] {
                        let mut answer = 0_u64;
                        let status = unsafe { $get_info(self, name, 8, (&raw mut answer).cast(), null_mut()) };
                        answers.push((status, answer));
                    })*
                    assert_eq!(unsafe { $release(self) }, CL_SUCCESS);
                }
                (status(self, errcode), format!("{answers:?}"))
            }
        }
    )*};
}
handles! {
    cl_context: clReleaseContext, clGetContextInfo(CL_CONTEXT_NUM_DEVICES);
    cl_command_queue: clReleaseCommandQueue, clGetCommandQueueInfo(CL_QUEUE_PROPERTIES, CL_QUEUE_PROPERTIES_ARRAY);
    cl_mem: clReleaseMemObject, clGetMemObjectInfo(CL_MEM_TYPE, CL_MEM_FLAGS, CL_MEM_SIZE);
    cl_sampler: clReleaseSampler,
        clGetSamplerInfo(CL_SAMPLER_NORMALIZED_COORDS, CL_SAMPLER_ADDRESSING_MODE, CL_SAMPLER_FILTER_MODE);
    cl_program: clReleaseProgram, clGetProgramInfo(CL_PROGRAM_NUM_DEVICES);
    cl_kernel: clReleaseKernel, clGetKernelInfo(CL_KERNEL_NUM_ARGS);
    cl_event: clReleaseEvent, clGetEventInfo(CL_EVENT_COMMAND_TYPE, CL_EVENT_COMMAND_EXECUTION_STATUS);
}
