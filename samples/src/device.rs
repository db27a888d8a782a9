//! The Query step: platforms, then their devices, then the best of those.

use std::ptr::null_mut;

use anyhow::{Context, Result, bail};
use clap::ValueEnum;
use opencl_sys::*;

use crate::{check, narrate};

const WHAT_TO_INSTALL: &str = if cfg!(target_os = "linux") {
    "Install your GPU's OpenCL driver, or PoCL for the CPU \
     (Debian and Ubuntu: apt install pocl-opencl-icd ocl-icd-libopencl1)"
} else {
    "Install your GPU's driver, or an OpenCL runtime for the CPU such as PoCL or Intel's"
};

/// The options that choose a device, the same in every sample.
#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "Device", about = None, long_about = None)]
pub struct DeviceOptions {
    /// Index of the platform [default: that of the best device]
    #[arg(short, long, value_name = "INDEX")]
    pub platform: Option<usize>,
    /// Index among the platform's devices of that type [default: the best]
    #[arg(short, long, value_name = "INDEX")]
    pub device: Option<usize>,
    /// Type of device; the best is a GPU, then an accelerator, then a CPU
    #[arg(short = 't', long = "type", value_name = "TYPE", default_value = "all")]
    pub device_type: DeviceType,
}

/// The values of `--type`.
#[derive(ValueEnum, Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "clap would print each variant's doc in --help")]
pub enum DeviceType {
    All,
    Cpu,
    Gpu,
    Acc,
    Cus,
    Def,
}

impl DeviceType {
    /// The type as `clGetDeviceIDs` takes it.
    pub fn bits(self) -> cl_device_type {
        match self {
            Self::All => CL_DEVICE_TYPE_ALL,
            Self::Cpu => CL_DEVICE_TYPE_CPU,
            Self::Gpu => CL_DEVICE_TYPE_GPU,
            Self::Acc => CL_DEVICE_TYPE_ACCELERATOR,
            Self::Cus => CL_DEVICE_TYPE_CUSTOM,
            Self::Def => CL_DEVICE_TYPE_DEFAULT,
        }
    }
}

/// A device that the options allow.
#[derive(Clone, Debug)]
pub struct Device {
    /// Its platform.
    pub platform: cl_platform_id,
    /// The device itself.
    pub id: cl_device_id,
    /// Its `CL_DEVICE_NAME`.
    pub name: String,
    /// The `--platform` that selects it.
    pub platform_index: usize,
    /// The `--device` that selects it.
    pub device_index: usize,
}

impl DeviceOptions {
    /// The best device that the options allow.
    pub fn choose(&self) -> Result<Device> {
        let ranked = self.candidates()?.into_iter().map(|device| {
            // SAFETY: the handle comes from `clGetDeviceIDs`.
            Ok((unsafe { Merit::of(device.id) }?, device))
        });
        // Reversed, so that the first of equals wins.
        let best = ranked.rev().collect::<Result<Vec<_>>>()?.into_iter().max_by_key(|(merit, _)| *merit);
        best.map(|(_, device)| device).with_context(|| self.no_such_device())
    }

    /// Every device that the options allow, in the loader's order. There may be none.
    pub fn candidates(&self) -> Result<Vec<Device>> {
        let platforms = platforms()?;
        if let Some(index) = self.platform.filter(|&index| index >= platforms.len()) {
            bail!("there is no platform {index}: the last is {}", platforms.len() - 1);
        }
        let allows = |wanted: Option<usize>, index| wanted.is_none_or(|wanted| wanted == index);
        let mut found = Vec::new();
        let mut failure = None;
        for (platform_index, platform) in platforms.into_iter().enumerate() {
            if !allows(self.platform, platform_index) {
                continue;
            }
            // SAFETY: the handle comes from `clGetPlatformIDs`.
            let ids = unsafe { devices(platform, self.device_type.bits()) }.unwrap_or_else(|error| {
                // One broken driver must not hide the devices of the others.
                narrate(format_args!("Skipping platform {platform_index}: {error}"));
                failure = Some(error);
                Vec::new()
            });
            for (device_index, id) in ids.into_iter().enumerate() {
                if allows(self.device, device_index) {
                    // SAFETY: the handle comes from `clGetDeviceIDs`.
                    let name = unsafe { info::device(id, info::CL_DEVICE_NAME) }?;
                    found.push(Device { platform, id, name, platform_index, device_index });
                }
            }
        }
        match failure {
            Some(error) if found.is_empty() => Err(error.into()),
            _ => Ok(found),
        }
    }

    fn no_such_device(&self) -> String {
        let mut wanted = String::new();
        if let Some(index) = self.device {
            wanted += &format!(" {index}");
        }
        if self.device_type != DeviceType::All {
            wanted += &format!(" of type {:?}", self.device_type).to_lowercase();
        }
        if let Some(index) = self.platform {
            wanted += &format!(" on platform {index}");
        }
        if wanted.is_empty() {
            wanted = format!(". {WHAT_TO_INSTALL}");
        }
        format!("there is no OpenCL device{wanted}")
    }
}

/// Every platform. With none, the error says what to install.
pub fn platforms() -> Result<Vec<cl_platform_id>> {
    if let Err(error) = load() {
        bail!("{error}. {WHAT_TO_INSTALL}");
    }
    let mut count = 0;
    // SAFETY: the first call only counts, and the second has room for that many.
    unsafe {
        match check!(clGetPlatformIDs(0, null_mut(), &mut count)) {
            Err(error) if error.code() != CL_PLATFORM_NOT_FOUND_KHR => return Err(error.into()),
            _ if count == 0 => bail!("there is no OpenCL platform. {WHAT_TO_INSTALL}"),
            _ => {}
        }
        let mut platforms = vec![null_mut(); count as usize];
        check!(clGetPlatformIDs(count, platforms.as_mut_ptr(), null_mut()))?;
        Ok(platforms)
    }
}

/// The platform's devices of one type. There may be none.
///
/// # Safety
///
/// `platform` is valid.
pub unsafe fn devices(platform: cl_platform_id, device_type: cl_device_type) -> Result<Vec<cl_device_id>, Error> {
    let mut count = 0;
    // SAFETY: the first call only counts, and the second has room for that many.
    unsafe {
        match check!(clGetDeviceIDs(platform, device_type, 0, null_mut(), &mut count)) {
            // A 1.1 platform calls the custom type invalid.
            Err(error) if ![CL_DEVICE_NOT_FOUND, CL_INVALID_DEVICE_TYPE].contains(&error.code()) => {
                return Err(error);
            }
            _ if count == 0 => return Ok(Vec::new()),
            _ => {}
        }
        let mut devices = vec![null_mut(); count as usize];
        check!(clGetDeviceIDs(platform, device_type, count, devices.as_mut_ptr(), null_mut()))?;
        Ok(devices)
    }
}

/// What makes one device better than another, the weightiest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Merit {
    available: bool,
    class: Class,
    /// A driver that stopped before OpenCL 1.2 loses to any other of its class.
    current: bool,
    own_memory: bool,
    /// A CPU runtime reports the processor's vectors. A software rasteriser reports narrower ones.
    cpu_vector_width: cl_uint,
    units_times_clock: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    /// A custom device, or a simulator, which claims to be of several types at once.
    Other,
    Cpu,
    Accelerator,
    Gpu,
}

impl Merit {
    unsafe fn of(device: cl_device_id) -> Result<Self> {
        narrate("  clGetDeviceInfo");
        // SAFETY: the caller vouches for the handle.
        unsafe {
            let class = match info::device(device, info::CL_DEVICE_TYPE)? & !CL_DEVICE_TYPE_DEFAULT {
                CL_DEVICE_TYPE_GPU => Class::Gpu,
                CL_DEVICE_TYPE_ACCELERATOR => Class::Accelerator,
                CL_DEVICE_TYPE_CPU => Class::Cpu,
                _ => Class::Other,
            };
            let version = info::device(device, info::CL_DEVICE_VERSION)?;
            // OpenCL 1.0 has neither of the queries whose failure is passed over here.
            Ok(Self {
                available: info::device(device, info::CL_DEVICE_AVAILABLE)?,
                class,
                current: !version.starts_with("OpenCL 1.0") && !version.starts_with("OpenCL 1.1"),
                own_memory: class != Class::Cpu
                    && info::device(device, info::CL_DEVICE_HOST_UNIFIED_MEMORY).is_ok_and(|unified| !unified),
                cpu_vector_width: match class {
                    Class::Cpu => info::device(device, info::CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT).unwrap_or(0),
                    _ => 0,
                },
                units_times_clock: u64::from(info::device(device, info::CL_DEVICE_MAX_COMPUTE_UNITS)?)
                    * u64::from(info::device(device, info::CL_DEVICE_MAX_CLOCK_FREQUENCY)?),
            })
        }
    }
}
