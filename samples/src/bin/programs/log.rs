//! A build that fails, and the log that says why.

use std::ptr::{null, null_mut};

use anyhow::{Context, bail, ensure};
use opencl_sys::*;
use samples::steps::{create_context, require_compiler};
use samples::{Cleanup, Device, Result, check, create_program};

const BROKEN: &str = "kernel void broken(global uint *output) { *output = never_declared; }";

pub fn run(device: &Device) -> Result<String> {
    let mut cleanup = Cleanup::default();
    // SAFETY: `cleanup` keeps each handle alive.
    let log = unsafe {
        require_compiler(device)?;
        let context = create_context(device, &mut cleanup)?;
        let program = cleanup.add(create_program(context, BROKEN)?);

        // This status blames the source. Any other failure is about the call, and leaves no log.
        match check!(clBuildProgram(program, 1, &device.id, null(), None, null_mut())) {
            Err(error) if error.code() == CL_BUILD_PROGRAM_FAILURE => {}
            Err(error) => bail!(error),
            Ok(()) => bail!("the driver built a broken source"),
        }
        let state = info::build(program, device.id, info::CL_PROGRAM_BUILD_STATUS)?;
        ensure!(state == CL_BUILD_ERROR, "the failed build has the state {state}");
        info::build(program, device.id, info::CL_PROGRAM_BUILD_LOG)?
    };
    cleanup.release()?;
    let complaint = log.lines().find(|line| line.contains("never_declared"));
    Ok(complaint.with_context(|| format!("the log does not name the mistake:\n{log}"))?.trim().into())
}
