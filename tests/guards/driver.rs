//! Setups with the test driver. Its crate doc lists the options.

use std::ffi::{CStr, c_char};

use opencl_sys::*;
pub use test_support::without_loader;
use test_support::{Runtime, Setup, test_driver, with_each_loader};

use crate::session::platforms;

/// The test driver, with each of `configurations`, under each loader.
pub fn under_loaders(configurations: &[&str]) -> Vec<Setup> {
    with_each_loader(configurations.iter().map(|options| test_driver(options)))
}

/// The real runtimes, and the test driver at these versions.
pub fn and_real_runtimes(configurations: &[&str]) -> Vec<Setup> {
    [under_loaders(configurations), Setup::each(Runtime::ALL)].concat()
}

pub fn is_test_driver(setup: &Setup) -> bool {
    setup.var("TEST_DRIVER").is_some()
}

/// The platform that is described at this place in `TEST_DRIVER`.
pub fn platform(index: usize) -> cl_platform_id {
    let name = |platform| query!([u8; 64]: clGetPlatformInfo(platform, CL_PLATFORM_NAME));
    let wanted = format!("Test platform {index}");
    platforms().into_iter().find(|&platform| name(platform).starts_with(wanted.as_bytes())).unwrap()
}

/// The driver's entry points that `work` reached, but for queries. Needs the option `record`.
pub fn reached(platform: cl_platform_id, work: impl FnOnce()) -> Vec<String> {
    type Take = unsafe extern "system" fn(cl_platform_id) -> *const c_char;
    unsafe {
        let take = clGetExtensionFunctionAddressForPlatform(platform, c"clTakeRecordTEST".as_ptr());
        let take = std::mem::transmute::<*mut std::ffi::c_void, Option<Take>>(take).unwrap();
        take(platform);
        work();
        let names = CStr::from_ptr(take(platform)).to_str().unwrap().split_whitespace();
        let asks =
            |name: &str| ["clGetPlatform", "clGetDevice", "clGetExtension"].iter().any(|query| name.starts_with(query));
        names.filter(|name| !asks(name)).map(str::to_owned).collect()
    }
}
