//! The functions that are found by name: those of extensions, and those that a loader asks for.

use super::call::{ANY_PLATFORM, Call, Returned, Subject};
use super::entry::root;
use super::table;
use crate::api::{Platform, all_platforms};
use crate::config::{Config, Icd};
use crate::prelude::*;

/// Each has its own copy of the extensions' entry points.
pub const MAX_PLATFORMS: usize = 4;

macro_rules! extension_functions {
    ($($extension:literal: fn $name:ident($($parameter:ident: $type:ty),*) -> $result:ty;)*) => {
        $(entry_point!($name -> $result [] [] [] $($parameter: $type,)*);)*

        pub const NAMES: &[&str] = &[$(stringify!($name)),*];

        /// The function, or null if the platform does not advertise its extension.
        pub fn advertised<const OWNER: usize>(config: &Config, name: &str) -> *mut c_void {
            match name {
                _ if config.misbehaviour.null.iter().any(|null| null == name) => ptr::null_mut(),
                $(stringify!($name) if config.advertises($extension) => $name::<OWNER> as *mut c_void,)*
                _ => ptr::null_mut(),
            }
        }
    };
}
extension_functions! {
    "cl_khr_il_program": fn clCreateProgramWithILKHR(
        context: cl_context, il: *const c_void, length: usize, errcode_ret: *mut cl_int
    ) -> cl_program;
    "cl_khr_subgroups": fn clGetKernelSubGroupInfoKHR(
        kernel: cl_kernel, device: cl_device_id, param_name: cl_kernel_sub_group_info,
        input_size: usize, input: *const c_void,
        param_value_size: usize, param_value: *mut c_void, param_value_size_ret: *mut usize
    ) -> cl_int;
    "cl_khr_suggested_local_work_size": fn clGetKernelSuggestedLocalWorkSizeKHR(
        queue: cl_command_queue, kernel: cl_kernel, dimensions: cl_uint,
        offset: *const usize, global: *const usize, suggested: *mut usize
    ) -> cl_int;
    "cl_khr_create_command_queue": fn clCreateCommandQueueWithPropertiesKHR(
        context: cl_context, device: cl_device_id, properties: *const cl_queue_properties,
        errcode_ret: *mut cl_int
    ) -> cl_command_queue;
    "cl_khr_gl_sharing": fn clGetGLContextInfoKHR(
        properties: *const cl_context_properties, param_name: cl_gl_context_info,
        param_value_size: usize, param_value: *mut c_void, param_value_size_ret: *mut usize
    ) -> cl_int;
    "cl_khr_command_buffer": fn clCreateCommandBufferKHR(
        count: cl_uint, queues: *const cl_command_queue, properties: *const cl_properties,
        errcode_ret: *mut cl_int
    ) -> *mut c_void;
}

/// Serves `clGetExtensionFunctionAddress` and its form with a platform.
pub unsafe fn extension_function(platform: &Platform, name: *const c_char) -> Result<*mut c_void> {
    let any_is_version_2 =
        all_platforms().iter().any(|any| matches!(any.config.icd, Icd::Version2 | Icd::PureVersion2));
    let advertised: [fn(&Config, &str) -> _; MAX_PLATFORMS] =
        [advertised::<0>, advertised::<1>, advertised::<2>, advertised::<3>];
    Ok(match function_name(name) {
        "clIcdGetPlatformIDsKHR" => root::clGetPlatformIDs::<ANY_PLATFORM> as *mut c_void,
        // ocl-icd asks for this by name before it trusts the table.
        "clGetPlatformInfo" => root::clGetPlatformInfo::<ANY_PLATFORM> as *mut c_void,
        "clIcdGetFunctionAddressForPlatformKHR" if any_is_version_2 => function_for_loader as *mut c_void,
        "clIcdSetPlatformDispatchDataKHR" if any_is_version_2 => set_dispatch_data as *mut c_void,
        "clTakeRecordTEST" => take_record as *mut c_void,
        name => advertised[platform.index](&platform.config, name),
    })
}

unsafe fn function_name<'a>(name: *const c_char) -> &'a str {
    if name.is_null() { "" } else { CStr::from_ptr(name).to_str().unwrap_or_default() }
}

/// The `clGetExtensionFunctionAddress` of platform number `index`.
pub fn lookup_of(index: usize) -> *mut c_void {
    unsafe extern "system" fn lookup<const OWNER: usize>(name: *const c_char) -> *mut c_void {
        let call = Call { function: "clGetExtensionFunctionAddress", subject: Subject::NONE, owner: OWNER };
        Returned::from(call.command(|| extension_function(&all_platforms()[OWNER], name)))
    }
    let lookups: [clGetExtensionFunctionAddress_t; MAX_PLATFORMS] =
        [lookup::<0>, lookup::<1>, lookup::<2>, lookup::<3>];
    lookups[index] as *mut c_void
}

/// `clIcdGetFunctionAddressForPlatformKHR`, from which a loader fills a table of its own.
unsafe extern "system" fn function_for_loader(platform: cl_platform_id, name: *const c_char) -> *mut c_void {
    Returned::from(Platform::get(platform).and_then(|platform| {
        match table::address(&platform.config, function_name(name)) {
            Some(_) if function_name(name) == "clGetExtensionFunctionAddress" => Ok(lookup_of(platform.index)),
            Some(address) => Ok(address),
            None => extension_function(platform, name),
        }
    }))
}

/// `clIcdSetPlatformDispatchDataKHR`.
extern "system" fn set_dispatch_data(platform: cl_platform_id, data: *mut c_void) -> cl_int {
    Returned::from(Platform::get(platform).map(|platform| platform.set_dispatch_data(data)))
}

pub extern "system" fn take_record(platform: cl_platform_id) -> *const c_char {
    Platform::get(platform).map_or(ptr::null(), |platform| platform.config.misbehaviour.take_record())
}
