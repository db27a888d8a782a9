//! The Query step: the platforms, their devices, and what each says about itself.

use std::io::{self, Write};
use std::process::ExitCode;

use indicatif::HumanBytes;
use opencl_sys::info::{Query, Value};
use opencl_sys::*;
use samples::{DeviceOptions, Result};

/// Lists the OpenCL platforms and devices, marks the one that the samples would pick, and says why a
/// driver does not load.
#[derive(clap::Parser)]
#[command(name = "devices")]
struct Options {
    /// Print every query that the driver answers, one a line
    #[arg(short, long)]
    all: bool,
    #[command(flatten)]
    choice: DeviceOptions,
}

fn main() -> ExitCode {
    // SAFETY: every handle comes from `clGetPlatformIDs` or `clGetDeviceIDs`.
    samples::run(|options| unsafe { list(&options, &mut io::stdout().lock()) })
}

unsafe fn list(options: &Options, out: &mut impl Write) -> Result<()> {
    for driver in samples::broken_drivers() {
        writeln!(out, "{driver}")?;
    }
    let devices = options.choice.candidates()?;
    let ranked = options.choice.best_first(devices.clone());
    for (index, platform) in samples::platforms()?.into_iter().enumerate() {
        if options.choice.platform.is_some_and(|wanted| wanted != index) {
            continue;
        }
        // SAFETY: as in `main`.
        unsafe {
            writeln!(out, "Platform {index}: {}", shown(info::platform(platform, info::CL_PLATFORM_NAME)))?;
            if options.all {
                print_all(out, info::Platform::QUERIES, |query| info::platform(platform, query))?;
            } else {
                writeln!(out, "  {}", shown(info::platform(platform, info::CL_PLATFORM_VERSION)))?;
            }
            let own: Vec<_> = devices.iter().filter(|device| device.platform == platform).collect();
            if own.is_empty() {
                writeln!(out, "  No device")?;
            }
            for device in own {
                let is_picked = ranked.as_ref().is_ok_and(|ranked| ranked[0].id == device.id);
                let mark = if is_picked { "  <- the samples pick this one" } else { "" };
                writeln!(out, "  Device {}: {}{mark}", device.device_index, device.name)?;
                if options.all {
                    print_all(out, info::Device::QUERIES, |query| info::device(device.id, query))?;
                } else {
                    writeln!(out, "    {}", shown(info::device(device.id, info::CL_DEVICE_VERSION)))?;
                    writeln!(out, "    {}", shown(summary(device.id)))?;
                }
            }
        }
    }
    ranked.map(drop)
}

/// One query that fails must not hide the rest of the list.
fn shown(answer: Result<String, Error>) -> String {
    match answer {
        Ok(text) => text.trim().replace(char::is_control, " "),
        Err(error) => format!("<{error}>"),
    }
}

unsafe fn summary(device: cl_device_id) -> Result<String, Error> {
    // SAFETY: as in `main`.
    unsafe {
        let kind = info::device(device, info::CL_DEVICE_TYPE)? & !CL_DEVICE_TYPE_DEFAULT;
        Ok(format!(
            "{}, {} x {} MHz, {} global, {} local, work-groups up to {}",
            names::cl_device_type.show(kind).to_string().replace("CL_DEVICE_TYPE_", ""),
            info::device(device, info::CL_DEVICE_MAX_COMPUTE_UNITS)?,
            info::device(device, info::CL_DEVICE_MAX_CLOCK_FREQUENCY)?,
            HumanBytes(info::device(device, info::CL_DEVICE_GLOBAL_MEM_SIZE)?),
            HumanBytes(info::device(device, info::CL_DEVICE_LOCAL_MEM_SIZE)?),
            info::device(device, info::CL_DEVICE_MAX_WORK_GROUP_SIZE)?,
        ))
    }
}

fn print_all<Of>(
    out: &mut impl Write,
    queries: &[Query<Of, Value>],
    ask: impl Fn(Query<Of, Value>) -> Result<Value, Error>,
) -> io::Result<()> {
    for &query in queries {
        match ask(query) {
            // The query is of a version or an extension that the driver lacks.
            Err(error) if error.code() == CL_INVALID_VALUE && error.answer_size().is_none() => {}
            answer => writeln!(out, "{:<47} {}", query.name(), shown(answer.map(|value| value.to_string())))?,
        }
    }
    Ok(())
}
