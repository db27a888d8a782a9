//! cl3, which loads the library at run time as this crate does.

use cl3::device::{CL_DEVICE_MAX_COMPUTE_UNITS, CL_DEVICE_TYPE_ALL, get_device_ids, get_device_info};
use cl3::info_type::InfoType;
use std::ptr::{null, null_mut};

pub type Device = cl3::types::cl_device_id;
pub type Context = cl3::types::cl_context;

/// The first device of the first platform.
pub fn first_device() -> Device {
    let platforms = cl3::platform::get_platform_ids().unwrap();
    get_device_ids(platforms[0], CL_DEVICE_TYPE_ALL).unwrap()[0]
}

/// cl3 is measured on PoCL alone.
pub use first_device as pocl_device;

pub fn create_context(device: Device) -> Context {
    cl3::context::create_context(&[device], null(), None, null_mut()).unwrap()
}

#[inline(always)]
pub fn retain_device(device: Device) -> bool {
    matches!(unsafe { cl3::device::retain_device(device) }, Ok(()))
}

#[inline(always)]
pub fn free_nothing(context: Context) -> bool {
    matches!(unsafe { cl3::memory::svm_free(context, 0 as _) }, Ok(()))
}

#[inline(always)]
pub fn has_compute_units(device: Device) -> bool {
    matches!(get_device_info(device, CL_DEVICE_MAX_COMPUTE_UNITS), Ok(InfoType::Uint(1..)))
}
