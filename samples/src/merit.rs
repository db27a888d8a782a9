//! Which of two devices is the better.

use anyhow::{Result, ensure};
use opencl_sys::*;

use crate::narrate;

/// What makes one device better than another, the weightiest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Merit {
    /// Nearly every job starts from source.
    compiler: bool,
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
    /// Fails for a device that cannot be used.
    pub unsafe fn of(device: cl_device_id) -> Result<Self> {
        narrate("  clGetDeviceInfo");
        // SAFETY: the caller vouches for the handle.
        unsafe {
            ensure!(info::device(device, info::CL_DEVICE_AVAILABLE)?, "it is not available");
            let class = match info::device(device, info::CL_DEVICE_TYPE)? & !CL_DEVICE_TYPE_DEFAULT {
                CL_DEVICE_TYPE_GPU => Class::Gpu,
                CL_DEVICE_TYPE_ACCELERATOR => Class::Accelerator,
                CL_DEVICE_TYPE_CPU => Class::Cpu,
                _ => Class::Other,
            };
            // OpenCL 1.0 has neither of the queries whose failure is passed over here.
            Ok(Self {
                compiler: info::device(device, info::CL_DEVICE_COMPILER_AVAILABLE)?,
                class,
                current: device_version(device)? >= CL_MAKE_VERSION(1, 2, 0),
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
