//! An OpenCL layer that counts and times every call, and finds objects that are never released.
//!
//! Name the shared library in `OPENCL_LAYERS`. It reports on standard error at exit.
//!
//! | Variable | Effect |
//! |---|---|
//! | `TRACE_LAYER_LOG=1` | Also logs each call as it returns |
//! | `TRACE_LAYER_FAIL=clCreateBuffer#2` | That call of that function fails with `CL_OUT_OF_RESOURCES`; without a number, every call |
//!
//! This file is what a loader sees. `hooks` expands one wrapper for each function, `trace` is what
//! a wrapper does, and `objects` follows references.

#![allow(non_snake_case, reason = "functions have their C names")]

mod call;
mod hooks;
mod lookup;
mod objects;
mod settings;
mod trace;

use opencl_sys::*;
use std::ffi::c_void;
use std::{ptr, slice};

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
    let status = unsafe { clInitLayerWithProperties(count, next, count_ret, table_ret, ptr::null()) };
    if status == CL_SUCCESS && cfg!(not(target_os = "linux")) {
        // SAFETY: the report makes no OpenCL call.
        unsafe { libc::atexit(trace::report) };
    }
    status
}

/// Runs after every `atexit` handler, so that what a C++ program's static objects release at exit
/// is not taken for a leak.
#[cfg(target_os = "linux")]
#[used]
#[unsafe(link_section = ".fini_array")]
static REPORT_AT_UNLOAD: extern "C" fn() = trace::report;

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
    let table = hooks::table_over(next).leak();
    trace::start();
    // SAFETY: neither is null.
    unsafe {
        *count_ret = count;
        *table_ret = table.as_ptr().cast();
    }
    CL_SUCCESS
}

#[unsafe(no_mangle)]
extern "system" fn clDeinitLayer() -> cl_int {
    trace::report();
    CL_SUCCESS
}
