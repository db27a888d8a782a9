//! Leaving out a step that the device cannot do.

use std::fmt;

use anyhow::Result;
use opencl_sys::*;

use crate::Device;

/// Why the device cannot do a step. It ends the step like an error, but not the sample.
#[derive(Debug)]
pub struct Skipped(pub String);

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Skipped {}

/// Skips the step unless `condition` holds.
pub fn require(condition: bool, otherwise: impl Into<String>) -> Result<(), Skipped> {
    if condition { Ok(()) } else { Err(Skipped(otherwise.into())) }
}

/// Skips the step on a device older than this version of OpenCL.
///
/// # Safety
///
/// The device is valid.
pub unsafe fn require_version(device: &Device, major: cl_uint, minor: cl_uint) -> Result<()> {
    // SAFETY: the caller's promise.
    let version = unsafe { device_version(device.id) }?;
    Ok(require(
        version >= CL_MAKE_VERSION(major, minor, 0),
        format!("the device is older than OpenCL {major}.{minor}"),
    )?)
}

/// Skips the step on a device that cannot build from source.
///
/// # Safety
///
/// The device is valid.
pub unsafe fn require_compiler(device: &Device) -> Result<()> {
    // SAFETY: the caller's promise.
    let has_compiler = unsafe { info::device(device.id, info::CL_DEVICE_COMPILER_AVAILABLE) }?;
    Ok(require(has_compiler, "the device has no compiler")?)
}

/// Skips the step on a device that does not list `extension`.
///
/// # Safety
///
/// The device is valid.
pub unsafe fn require_extension(device: &Device, extension: &str) -> Result<()> {
    // SAFETY: the caller's promise.
    let is_listed = unsafe { info::device_has_extension(device.id, extension) }?;
    Ok(require(is_listed, format!("the device lacks {extension}"))?)
}
