//! Asks beforehand what a platform can do.

use core::fmt;

use super::entry::Entry;
use super::table::{entries, functions::*};
use super::{platform, query};
use crate::c::*;

/// Names a function of the crate root, for [`supports`] and [`is_emulated`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
// A constant may hold no reference to a static that changes, before Rust 1.89.
pub struct Function(*const Entry);

// SAFETY: it stands for `&'static Entry`, and entries are `Sync`.
unsafe impl Send for Function {}
// SAFETY: as above.
unsafe impl Sync for Function {}

macro_rules! name_functions {
    ($($(#[doc = $doc:literal])* fn $name:ident $parameters:tt -> $result:ty { $($facts:tt)* })*) => {
        impl Function {
            /// Every function, whatever the version features.
            pub const ALL: &[Self] = &[$(Self::$name),*];
            $(
                #[doc = concat!("`", stringify!($name), "`")]
                pub const $name: Self = Self(&raw const entries::$name);
            )*
        }
    };
}
with_functions!(name_functions);

impl Function {
    /// Its C name.
    pub fn name(self) -> &'static str {
        self.entry().facts.name.to_str().unwrap_or_default()
    }

    fn entry(self) -> &'static Entry {
        // SAFETY: every value comes from one of the constants, which point to statics.
        unsafe { &*self.0 }
    }
}

impl fmt::Debug for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// Whether a call to `function` for this platform reaches the driver or an emulation, rather than
/// being refused with `CL_INVALID_OPERATION`.
///
/// The driver may still refuse a feature that is optional for its devices, such as pipes or SVM.
///
/// ```
/// use opencl_sys::*;
///
/// fn can_clone_kernels(platform: cl_platform_id) -> bool {
///     supports(platform, Function::clCloneKernel)
/// }
/// # assert!(!can_clone_kernels(std::ptr::null_mut()));
/// ```
pub fn supports(platform: cl_platform_id, function: Function) -> bool {
    platform::find(platform).is_some_and(|platform| function.entry().route(platform).is_some())
}

/// Whether this platform serves `function` through other functions, an extension's included.
pub fn is_emulated(platform: cl_platform_id, function: Function) -> bool {
    let route = platform::find(platform).and_then(|platform| function.entry().route(platform));
    route.is_some() && route != function.entry().symbol()
}

/// A platform's OpenCL version, packed as by `CL_MAKE_VERSION`, on OpenCL 1.0 too.
///
/// The error is the query's status, or `CL_INVALID_VALUE` for an answer that names no version.
///
/// # Safety
///
/// `platform` is null or a platform of the loaded library.
pub unsafe fn platform_version(platform: cl_platform_id) -> Result<cl_version, cl_int> {
    // SAFETY: the caller's promise; `version` passes room for `size` bytes.
    version(&|size, value, needed| unsafe {
        clGetPlatformInfo(platform, CL_PLATFORM_VERSION, size, value, needed)
    })
}

/// A device's OpenCL version, as [`platform_version`]. It can be older than its platform's.
///
/// # Safety
///
/// `device` is null or a live device.
pub unsafe fn device_version(device: cl_device_id) -> Result<cl_version, cl_int> {
    // SAFETY: the caller's promise; `version` passes room for `size` bytes.
    version(&|size, value, needed| unsafe {
        clGetDeviceInfo(device, CL_DEVICE_VERSION, size, value, needed)
    })
}

fn version(query: query::Query) -> Result<cl_version, cl_int> {
    query::parse_version(&query::bytes(query)?).ok_or(CL_INVALID_VALUE)
}
