//! The Query step: platforms, then their devices, then the best of those.

use std::cmp::Reverse;

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use opencl_sys::*;

use crate::exit::tell;
use crate::merit::Merit;
use crate::{advice, narrate};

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
    /// Type of device; the best has a compiler, and is a GPU, else an accelerator, else a CPU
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
    /// Its `CL_DEVICE_NAME`, or why it has none.
    pub name: String,
    /// The `--platform` that selects it.
    pub platform_index: usize,
    /// The `--device` that selects it.
    pub device_index: usize,
}

impl DeviceOptions {
    /// The best device that the options allow.
    pub fn choose(&self) -> Result<Device> {
        Ok(self.best_first(self.candidates()?)?.remove(0))
    }

    /// Every device that the options allow, in the loader's order. There may be none.
    pub fn candidates(&self) -> Result<Vec<Device>> {
        let platforms = platforms()?;
        if let Some(index) = self.platform.filter(|&index| index >= platforms.len()) {
            bail!(advice::added_to(format!("there is no platform {index}: the last is {}", platforms.len() - 1)));
        }
        let allows = |wanted: Option<usize>, index| wanted.is_none_or(|wanted| wanted == index);
        let (mut found, mut failures) = (Vec::new(), Vec::new());
        for (platform_index, platform) in platforms.into_iter().enumerate() {
            if !allows(self.platform, platform_index) {
                continue;
            }
            narrate("  clGetDeviceIDs");
            // SAFETY: the handle comes from `clGetPlatformIDs`.
            let ids = unsafe { info::devices(platform, self.device_type.bits()) }.unwrap_or_else(|error| {
                // A 1.1 platform calls the custom type invalid.
                if error.code() != CL_INVALID_DEVICE_TYPE {
                    failures.push(anyhow::Error::new(error).context(format!("platform {platform_index}")));
                }
                Vec::new()
            });
            for (device_index, id) in ids.into_iter().enumerate() {
                if allows(self.device, device_index) {
                    // SAFETY: the handle comes from `clGetDeviceIDs`.
                    let name = unsafe { info::device(id, info::CL_DEVICE_NAME) };
                    let name = name.unwrap_or_else(|error| format!("<{error}>"));
                    found.push(Device { platform, id, name, platform_index, device_index });
                }
            }
        }
        skipping(failures, found)
    }

    /// Those of the [`candidates`](Self::candidates) that can be used, the best first. There is at least one.
    pub fn best_first(&self, candidates: Vec<Device>) -> Result<Vec<Device>> {
        let (mut usable, mut failures) = (Vec::new(), Vec::new());
        for device in candidates {
            let place = format!("device {} of platform {}", device.device_index, device.platform_index);
            // SAFETY: the handle comes from `clGetDeviceIDs`.
            match unsafe { Merit::of(device.id) }.context(place) {
                Ok(merit) => usable.push((merit, device)),
                Err(failure) => failures.push(failure),
            }
        }
        let mut usable = skipping(failures, usable)?;
        ensure!(!usable.is_empty(), self.no_such_device());
        usable.sort_by_key(|(merit, _)| Reverse(*merit));
        Ok(usable.into_iter().map(|(_, device)| device).collect())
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
            return format!("there is no OpenCL device. {}", advice::without_a_device());
        }
        advice::added_to(format!("there is no OpenCL device{wanted}"))
    }
}

/// One broken driver or device must not hide the others, so a failure counts only if nothing is `left`.
fn skipping<T>(mut failures: Vec<anyhow::Error>, left: Vec<T>) -> Result<Vec<T>> {
    let fatal = if left.is_empty() { failures.pop() } else { None };
    for failure in failures {
        tell(format_args!("Skipping {failure:#}"));
    }
    fatal.map_or(Ok(left), Err)
}

/// Every platform, once. With none, the error says what to do.
pub fn platforms() -> Result<Vec<cl_platform_id>> {
    if let Err(error) = load() {
        bail!("{error}. {}", advice::without_a_loader(&error));
    }
    narrate("  clGetPlatformIDs");
    let mut platforms = Vec::new();
    for platform in info::platforms()? {
        // ocl-icd lists a driver's platforms again for each file that registers it.
        if !platforms.contains(&platform) {
            platforms.push(platform);
        }
    }
    ensure!(!platforms.is_empty(), "there is no OpenCL platform. {}", advice::without_a_device());
    Ok(platforms)
}
