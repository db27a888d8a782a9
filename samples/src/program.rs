//! From source text to a built program.

use std::ffi::CString;
use std::ptr::null_mut;

use anyhow::{Result, bail};
use opencl_sys::*;

use crate::{check, narrate};

/// Creates a program from one source text.
///
/// # Safety
///
/// `context` is valid.
pub unsafe fn create_program(context: cl_context, source: &str) -> Result<cl_program, Error> {
    let mut status = CL_SUCCESS;
    let mut text = source.as_ptr().cast();
    // SAFETY: `text` points to `source.len()` bytes.
    unsafe { check!(clCreateProgramWithSource(context, 1, &raw mut text, &source.len(), &mut status), status) }
}

/// Builds `program` for `device`. If that fails, the error holds the build log.
///
/// # Safety
///
/// Both handles are valid.
pub unsafe fn build_program(program: cl_program, device: cl_device_id, options: &str) -> Result<()> {
    let options = CString::new(options)?;
    // SAFETY: the caller vouches for the handles.
    unsafe {
        let Err(error) = check!(clBuildProgram(program, 1, &device, options.as_ptr(), None, null_mut())) else {
            return Ok(());
        };
        narrate("  clGetProgramBuildInfo");
        match info::build(program, device, info::CL_PROGRAM_BUILD_LOG) {
            Ok(log) if !log.trim().is_empty() => bail!("{error}. Build log:\n{}", log.trim_end()),
            _ => Err(error.into()),
        }
    }
}
