//! What the samples share: the choice of device, status checks, building a program and clean-up.
//!
//! Nothing here wraps an OpenCL object. The samples make raw calls and hold raw handles.

mod advice;
mod cleanup;
mod device;
mod drivers;
mod exit;
mod merit;
mod narrate;
mod program;
pub mod steps;

pub use anyhow::Result;
pub use cleanup::{Cleanup, Handle};
pub use device::{Device, DeviceOptions, DeviceType, platforms};
pub use drivers::{BrokenDriver, broken_drivers};
pub use exit::{WrongUsage, run};
pub use narrate::{narrate, set_verbose};
pub use program::{build_program, create_program};
