//! Builds that fail, and kernels that cannot be made.

use crate::call::{Call, Handle};
use crate::driver::{self, ask, next};
use crate::function::Duty;
use opencl_sys::*;

/// The program whose build, compilation or link failed, if there is one.
fn built(call: &Call) -> Option<Handle> {
    let program = match call.function.duty {
        Duty::Builds => call.number(0),
        Duty::Links => call.result as Handle,
        _ => 0,
    };
    let has_run =
        !matches!(call.status, CL_INVALID_VALUE | CL_INVALID_DEVICE | CL_INVALID_OPERATION | CL_INVALID_PROGRAM);
    (program != 0 && has_run).then_some(program)
}

/// The lines of each device's log.
pub unsafe fn logs(call: &Call) -> Vec<String> {
    let Some(program) = built(call) else { return Vec::new() };
    let devices = ask!(clGetProgramInfo(program, CL_PROGRAM_DEVICES)).list::<Handle>();
    let mut lines = Vec::new();
    for &device in &devices {
        let log = ask!(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG)).text();
        if devices.len() > 1 && !log.trim().is_empty() {
            lines.push(format!("on {}:", ask!(clGetDeviceInfo(device, CL_DEVICE_NAME)).text()));
        }
        lines.extend(log.trim_end().lines().map(String::from));
    }
    lines
}

pub unsafe fn explain(call: &Call, causes: &mut Vec<String>) {
    match (call.status, call.get("program")) {
        (CL_INVALID_KERNEL_NAME, Some(program)) => {
            let (wanted, names) = (call.text("kernel_name").unwrap_or_default(), kernel_names(program));
            let names = if names.is_empty() { "none".into() } else { names.join(", ") };
            causes.push(format!("program {program:#x} has no kernel {:?}; it has {names}", wanted.to_string_lossy()));
        }
        (CL_INVALID_PROGRAM_EXECUTABLE, Some(program)) => causes.push(format!("program {program:#x} is not built")),
        (CL_LINK_PROGRAM_FAILURE, _) if call.result == 0 => {
            causes.push("the driver gave no program, and so no log".into())
        }
        _ if built(call).is_some() => {
            let options = call.text("options").unwrap_or_default().to_string_lossy();
            causes.push(format!("with the options {options:?}"));
        }
        _ => {}
    }
}

/// By making them, since OpenCL 1.1 has no query for this.
unsafe fn kernel_names(program: Handle) -> Vec<String> {
    let kernels: Vec<Handle> =
        driver::listed(|room, target, count| next!(clCreateKernelsInProgram(program, room, target, count)));
    let name_and_release = |kernel: Handle| {
        let name = driver::kernel_name(kernel);
        next!(clReleaseKernel(kernel));
        format!("{name:?}")
    };
    kernels.into_iter().map(name_and_release).collect()
}
