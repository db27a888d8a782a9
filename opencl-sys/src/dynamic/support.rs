//! Asks beforehand what a platform can do.

use core::fmt;

use super::entry::Entry;
use super::table::entries;
use super::table::functions::{clGetDeviceInfo, clGetPlatformInfo};
use super::{platform, query};
use crate::c::*;
use crate::error::{Detail, Error};

macro_rules! name_functions {
    ($($(#[doc = $doc:literal])* fn $name:ident $parameters:tt -> $result:ty { $($facts:tt)* })*) => {
        /// Names a function of the crate root, for [`supports`] and [`is_emulated`].
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Function {
            $($(#[doc = $doc])* $name,)*
        }

        impl Function {
            /// Every function, whatever the version features.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            #[inline]
            fn entry(self) -> &'static Entry {
                match self {
                    $(Self::$name => &entries::$name,)*
                }
            }
        }
    };
}
with_functions!(name_functions);

impl Function {
    /// Its C name.
    #[inline]
    pub fn name(self) -> &'static str {
        self.entry().facts.name.trim_end_matches('\0')
    }
}

impl fmt::Debug for Function {
    #[inline]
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
#[inline]
pub fn supports(platform: cl_platform_id, function: Function) -> bool {
    platform::find(platform).is_some_and(|platform| function.entry().route(platform).is_some())
}

/// Whether this platform serves `function` through other functions, an extension's included.
#[inline]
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
#[inline]
pub unsafe fn platform_version(platform: cl_platform_id) -> Result<cl_version, Error> {
    // SAFETY: the caller's promise; `version` passes room for `size` bytes.
    version("clGetPlatformInfo", "CL_PLATFORM_VERSION", &|size, value, needed| unsafe {
        clGetPlatformInfo(platform, CL_PLATFORM_VERSION, size, value, needed)
    })
}

/// A device's OpenCL version, as [`platform_version`]. It can be older than its platform's.
///
/// # Safety
///
/// `device` is null or a live device.
#[inline]
pub unsafe fn device_version(device: cl_device_id) -> Result<cl_version, Error> {
    // SAFETY: the caller's promise; `version` passes room for `size` bytes.
    version("clGetDeviceInfo", "CL_DEVICE_VERSION", &|size, value, needed| unsafe {
        clGetDeviceInfo(device, CL_DEVICE_VERSION, size, value, needed)
    })
}

#[inline]
fn version(call: &'static str, name: &'static str, query: query::Query) -> Result<cl_version, Error> {
    let version = query::bytes(query).and_then(|text| query::parse_version(&text).ok_or(CL_INVALID_VALUE));
    version.map_err(|code| Error::detailed(call, code, Detail::Query(name)))
}
