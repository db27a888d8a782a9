//! An OpenCL layer that refuses dead handles, says why calls fail, finds leaks, and logs and times calls.
//!
//! Name the shared library in `OPENCL_LAYERS`, `LD_PRELOAD` or `OPENCL_LIBRARY`. docs/finding-bugs.md
//! has its variables and its output.
//!
//! Each module uses only those below it. This file is what a loader sees.
//!
//! | Module | Holds |
//! |---|---|
//! | `preloaded`, `hooks` | The exports, and a wrapper for each function, expanded from the crate's lists |
//! | `intercept` | The way of one call through the layer |
//! | `process` | Start, fork and exit |
//! | `watch` | What is checked before a call, and noted after it |
//! | `write` | The log, complaints and the report |
//! | `explain` | Why a call failed |
//! | `state` | What the layer remembers |
//! | `call`, `function`, `clock`, `driver` | A call as data, what is known of its function, its time, and the layer's own calls |

#![allow(non_snake_case, non_upper_case_globals, reason = "items have their C names")]
#![allow(
    unsafe_op_in_unsafe_fn,
    reason = "an unsafe function here needs one thing: the pointers and handles that it is given are valid, as \
              OpenCL asks of the program"
)]

mod call;
mod clock;
mod driver;
mod explain;
mod function;
mod hooks;
mod intercept;
mod preloaded;
mod process;
mod state;
mod watch;
mod write;

use opencl_sys::*;
use std::ffi::c_void;
use std::{ptr, slice};

opencl_exports::export!(crate::preloaded);

#[unsafe(no_mangle)]
unsafe extern "system" fn clGetLayerInfo(
    query: cl_layer_info,
    room: usize,
    target: *mut c_void,
    size_ret: *mut usize,
) -> cl_int {
    let answer: &[u8] = match query {
        CL_LAYER_API_VERSION => &CL_LAYER_API_VERSION_100.to_ne_bytes(),
        CL_LAYER_NAME => b"trace-layer\0",
        _ => return CL_INVALID_VALUE,
    };
    if !target.is_null() && room < answer.len() {
        return CL_INVALID_VALUE;
    }
    // SAFETY: each pointer is null or writable, `target` for `room` bytes.
    unsafe {
        if !target.is_null() {
            target.copy_from(answer.as_ptr().cast(), answer.len());
        }
        if let Some(size_ret) = size_ret.as_mut() {
            *size_ret = answer.len();
        }
    }
    CL_SUCCESS
}

/// The entry point that ocl-icd uses.
#[unsafe(no_mangle)]
unsafe extern "system" fn clInitLayer(
    count: cl_uint,
    next: *const cl_icd_dispatch,
    count_ret: *mut cl_uint,
    table_ret: *mut *const cl_icd_dispatch,
) -> cl_int {
    // SAFETY: the loader's arguments.
    unsafe { clInitLayerWithProperties(count, next, count_ret, table_ret, ptr::null()) }
}

/// The entry point that Khronos' loader uses.
#[unsafe(no_mangle)]
unsafe extern "system" fn clInitLayerWithProperties(
    count: cl_uint,
    next: *const cl_icd_dispatch,
    count_ret: *mut cl_uint,
    table_ret: *mut *const cl_icd_dispatch,
    properties: *const cl_layer_properties,
) -> cl_int {
    if next.is_null() || count_ret.is_null() || table_ret.is_null() {
        return CL_INVALID_VALUE;
    }
    // SAFETY: a list of properties has at least its end.
    if unsafe { properties.as_ref() }.is_some_and(|first| *first != CL_LAYER_PROPERTIES_LIST_END) {
        return CL_INVALID_PROPERTY;
    }
    // SAFETY: the loader's table has `count` slots, which may be fewer than `cl_icd_dispatch` has.
    let next = unsafe { slice::from_raw_parts(next.cast(), count as usize) };
    driver::use_table(next);
    let table = hooks::table_over(next).leak();
    process::session();
    // SAFETY: neither is null.
    unsafe {
        *count_ret = count;
        *table_ret = table.as_ptr().cast();
    }
    CL_SUCCESS
}

/// The report waits for the end of the process, which may load the loader again.
#[unsafe(no_mangle)]
extern "system" fn clDeinitLayer() -> cl_int {
    CL_SUCCESS
}
