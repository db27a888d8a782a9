//! A program from SPIR-V, which a compiler made ahead of time and any vendor can take.

use opencl_sys::*;
use samples::steps::{context_and_queue, require};
use samples::{Cleanup, Device, Result, build_program, check};

use crate::scale;

/// SPIR-V 1.0 for 64-bit devices, made from scale.cl by `cargo xtask spirv`.
const MODULE: &[u8] = include_bytes!("scale.spv");

pub fn run(device: &Device) -> Result<String> {
    // SPIR-V is a list of 32-bit words, and a driver may read it as such: align it.
    let words: Vec<u32> = bytemuck::pod_collect_to_vec(MODULE);
    let mut cleanup = Cleanup::default();
    let mut status = CL_SUCCESS;
    // SAFETY: `cleanup` keeps each handle alive, and the module comes with its size.
    unsafe {
        // A device that knows neither OpenCL 2.1 nor cl_khr_il_program fails this query.
        let languages = info::device(device.id, info::CL_DEVICE_IL_VERSION).unwrap_or_default();
        require(languages.contains("SPIR-V"), "the device takes no SPIR-V")?;
        require(info::device(device.id, info::CL_DEVICE_ADDRESS_BITS)? == 64, "the module is for 64-bit devices")?;

        let (context, queue) = context_and_queue(device, &mut cleanup)?;
        // Before OpenCL 2.1, opencl-sys calls the extension's clCreateProgramWithILKHR for this.
        let program = check!(clCreateProgramWithIL(context, words.as_ptr().cast(), MODULE.len(), &mut status), status)?;
        cleanup.add(program);
        build_program(program, device.id, "")?;

        scale::run_and_verify(context, queue, program)?;
    }
    cleanup.release()?;
    Ok(format!("built from {} bytes of SPIR-V", MODULE.len()))
}
