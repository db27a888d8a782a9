//! What the samples share: the choice of device, status checks, building a program and clean-up.
//!
//! Nothing here wraps an OpenCL object. The samples make raw calls and hold raw handles.

mod cleanup;
mod device;
mod exit;
mod program;
mod status;
pub mod steps;

pub use anyhow::Result;
pub use cleanup::{Cleanup, Handle};
pub use device::{Device, DeviceOptions, DeviceType, devices, platforms};
pub use exit::{WrongUsage, run};
pub use program::{build_program, create_program};
pub use status::{CallError, check_status, narrate, set_verbose};
