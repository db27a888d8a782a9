//! A program from the binary that an earlier run saved, or else from source.

use std::path::PathBuf;

use anyhow::Context;
use opencl_sys::*;
use samples::steps::{context_and_queue, require_compiler};
use samples::{Cleanup, Device, Result, build_program, check, create_program};

use crate::saved::SavedBinary;
use crate::scale;

const OPTIONS: &str = "";

pub fn run(device: &Device) -> Result<String> {
    let mut cleanup = Cleanup::default();
    // SAFETY: `cleanup` keeps each handle alive, and `load` returns only what this driver wrote.
    let finding = unsafe {
        require_compiler(device)?;
        let (context, queue) = context_and_queue(device, &mut cleanup)?;
        let saved = saved_binary(device)?;

        // Whatever goes wrong with the saved binary, the source still works.
        let loaded = saved.load().and_then(|binary| from_binary(context, device, &binary, &mut cleanup));
        let (program, finding) = match loaded {
            Ok(program) => (program, "built from the saved binary".into()),
            Err(reason) => {
                let program = cleanup.add(create_program(context, scale::SOURCE)?);
                build_program(program, device.id, OPTIONS)?;
                let outcome = match save(program, &saved) {
                    Ok(path) => format!("saved as {}", path.display()),
                    Err(error) => format!("not saved ({error:#})"),
                };
                (program, format!("built from source ({reason:#}), and {outcome}"))
            }
        };
        scale::run_and_verify(context, queue, program)?;
        finding
    };
    cleanup.release()?;
    Ok(finding)
}

/// The file for this device. Its binary is good for one driver, one source and one set of options.
unsafe fn saved_binary(device: &Device) -> Result<SavedBinary> {
    // SAFETY: the caller vouches for the handles.
    unsafe {
        let owner = [
            &info::platform(device.platform, info::CL_PLATFORM_NAME)?,
            &info::device(device.id, info::CL_DEVICE_VENDOR)?,
            &device.name,
            std::env::consts::ARCH,
        ];
        let recipe = [
            &info::platform(device.platform, info::CL_PLATFORM_VERSION)?,
            &info::device(device.id, info::CL_DEVICE_VERSION)?,
            &info::device(device.id, info::CL_DRIVER_VERSION)?,
            scale::SOURCE,
            OPTIONS,
        ];
        let folder = dirs::cache_dir().map(|cache| cache.join("opencl-sys-samples"));
        Ok(SavedBinary::new(folder, &owner, &recipe))
    }
}

unsafe fn save(program: cl_program, saved: &SavedBinary) -> Result<PathBuf> {
    // There is one binary for each device of the program.
    // SAFETY: the caller vouches for the program.
    let binaries = unsafe { info::program(program, info::CL_PROGRAM_BINARIES) }?;
    saved.store(binaries.first().filter(|binary| !binary.is_empty()).context("the driver gave no binary")?)
}

unsafe fn from_binary(
    context: cl_context,
    device: &Device,
    binary: &[u8],
    cleanup: &mut Cleanup,
) -> Result<cl_program> {
    let (mut bytes, length) = (binary.as_ptr(), binary.len());
    let (mut binary_status, mut status) = (CL_SUCCESS, CL_SUCCESS);
    // SAFETY: the caller vouches for the handles and for the binary.
    unsafe {
        let program = check!(
            clCreateProgramWithBinary(context, 1, &device.id, &length, &mut bytes, &mut binary_status, &mut status),
            status
        )?;
        cleanup.add(program);
        Error::check("clCreateProgramWithBinary", binary_status)?;
        // A binary needs building too, but that is quick.
        build_program(program, device.id, OPTIONS)?;
        Ok(program)
    }
}
