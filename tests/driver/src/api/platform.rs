//! Platforms.

use super::Device;
use crate::answer::{names, names_with_versions};
use crate::arguments::store_list;
use crate::boundary::{MAX_PLATFORMS, extension_function, new_table};
use crate::config::{self, Config, Icd};
use crate::object::Dispatch;
use crate::prelude::*;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{LazyLock, OnceLock};

/// The full profile requires a compiler.
pub(super) const PROFILE: &str = "EMBEDDED_PROFILE";
pub(super) const VENDOR: &str = "opencl-sys";

#[repr(C)]
pub struct Platform {
    pub dispatch: Dispatch,
    pub index: usize,
    pub config: Config,
    devices: OnceLock<Vec<Ref<Device>>>,
}

pub fn all_platforms() -> &'static [Platform] {
    static PLATFORMS: LazyLock<Vec<Platform>> = LazyLock::new(|| {
        create_platforms().unwrap_or_else(|error| {
            eprintln!("TEST_DRIVER: {error}");
            Vec::new()
        })
    });
    &PLATFORMS
}

fn create_platforms() -> std::result::Result<Vec<Platform>, Box<dyn std::error::Error>> {
    let mut platforms: Vec<Platform> = Vec::new();
    for (index, config) in config::from_environment()?.into_iter().enumerate() {
        let table = match platforms.last() {
            Some(previous) if config.shared_table => previous.dispatch.table,
            _ => new_table(index, &config)?,
        };
        let dispatch = Dispatch { table, data: ptr::null_mut::<c_void>().into() };
        platforms.push(Platform { dispatch, index, config, devices: OnceLock::new() });
    }
    Ok(platforms)
}

impl Platform {
    /// A null handle means the first platform.
    pub fn get(handle: cl_platform_id) -> Result<&'static Self> {
        let is_meant = |platform: &&Self| handle.is_null() || platform.handle() == handle;
        all_platforms().iter().find(is_meant).ok_or(CL_INVALID_PLATFORM)
    }

    pub fn handle(&self) -> cl_platform_id {
        static ONES: [usize; MAX_PLATFORMS] = [1; MAX_PLATFORMS];
        match self.config.icd {
            // No system maps the first page.
            Icd::None => ptr::without_provenance_mut(0x100 * (self.index + 1)),
            Icd::SuffixOnly => ptr::from_ref(&ONES[self.index]).cast_mut().cast(),
            _ => ptr::from_ref(self).cast_mut().cast(),
        }
    }

    pub fn devices(&'static self) -> &'static [Ref<Device>] {
        let create = |index| Object::on_platform(self, Device { index });
        self.devices.get_or_init(|| (0..self.config.devices).map(create).collect())
    }

    pub fn set_dispatch_data(&'static self, data: *mut c_void) {
        self.dispatch.data.store(data, Relaxed);
        for device in self.devices() {
            device.header.dispatch.data.store(data, Relaxed);
        }
    }
}

pub(super) fn version_text(language: &str, version: cl_version) -> Answer {
    let (major, minor) = (CL_VERSION_MAJOR(version), CL_VERSION_MINOR(version));
    text(format!("{language} {major}.{minor} test driver"))
}

pub unsafe fn clGetPlatformIDs(room: cl_uint, target: *mut cl_platform_id, count: *mut cl_uint) -> Result {
    let handles: Vec<_> = all_platforms().iter().map(Platform::handle).collect();
    store_list(&handles, room, target, count)
}

pub fn clGetPlatformInfo(platform: cl_platform_id, query: cl_platform_info) -> Result<Answer> {
    let Platform { index, config, .. } = Platform::get(platform)?;
    Ok(match query {
        CL_PLATFORM_PROFILE => text(PROFILE),
        CL_PLATFORM_VERSION => version_text("OpenCL", config.version),
        CL_PLATFORM_NUMERIC_VERSION => one(config.version),
        CL_PLATFORM_NAME => text(format!("Test platform {index}")),
        CL_PLATFORM_VENDOR => text(VENDOR),
        CL_PLATFORM_EXTENSIONS => names(&config.platform_extensions),
        CL_PLATFORM_EXTENSIONS_WITH_VERSION => names_with_versions(&config.platform_extensions),
        CL_PLATFORM_HOST_TIMER_RESOLUTION => one::<cl_ulong>(0),
        CL_PLATFORM_ICD_SUFFIX_KHR if config.icd != Icd::None => text("TEST"),
        _ => return Err(CL_INVALID_VALUE),
    })
}

pub unsafe fn clGetExtensionFunctionAddressForPlatform(
    platform: cl_platform_id,
    name: *const c_char,
) -> Result<*mut c_void> {
    extension_function(Platform::get(platform)?, name)
}

pub unsafe fn clGetExtensionFunctionAddress(name: *const c_char) -> Result<*mut c_void> {
    clGetExtensionFunctionAddressForPlatform(ptr::null_mut(), name)
}

pub fn clUnloadPlatformCompiler(platform: cl_platform_id) -> Result {
    Platform::get(platform).map(drop)
}

pub fn clUnloadCompiler() -> Result {
    Ok(())
}
