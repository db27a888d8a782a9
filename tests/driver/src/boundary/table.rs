//! Builds a platform's dispatch table.

use super::call::ANY_PLATFORM;
use super::entry::root::{FUNCTIONS, Function};
use super::extensions;
use crate::config::{Config, Icd};
use crate::prelude::*;
use region::Protection;
use std::mem::offset_of;

macro_rules! slot {
    ($name:ident) => {
        offset_of!(cl_icd_dispatch, $name)
    };
}

/// The size of the table in the headers of a version.
fn table_size(config: &Config) -> usize {
    match (CL_VERSION_MAJOR(config.version), CL_VERSION_MINOR(config.version)) {
        (1, 0) => slot!(clSetEventCallback),
        (1, 1) => slot!(clCreateSubDevices),
        (1, _) => slot!(clCreateCommandQueueWithProperties),
        (2, 0) => slot!(clCloneKernel),
        (2, 1) => slot!(clSetProgramReleaseCallback),
        (2, _) => slot!(clCreateBufferWithProperties),
        (3, 0) => slot!(clGetKernelSuggestedLocalWorkSize),
        _ => size_of::<cl_icd_dispatch>(),
    }
}

fn has(config: &Config, function: &Function) -> bool {
    function.offset < table_size(config) && !config.misbehaviour.null.iter().any(|name| name == function.name)
}

/// The entry point of a core or OpenGL sharing function, if the platform has it.
pub fn address(config: &Config, name: &str) -> Option<*mut c_void> {
    let function = FUNCTIONS.iter().find(|function| function.name == name)?;
    has(config, function).then_some(function.address)
}

/// The table of platform number `index`. It lives for ever.
pub fn new_table(index: usize, config: &Config) -> region::Result<*const cl_icd_dispatch> {
    const WORD: usize = size_of::<usize>();
    let mut slots = vec![ptr::null_mut(); size_of::<cl_icd_dispatch>() / WORD];
    if config.icd != Icd::PureVersion2 {
        for function in FUNCTIONS.iter().filter(|function| has(config, function)) {
            slots[function.offset / WORD] = match function.name {
                // It takes no handle, so only its address can tell which platform is meant.
                "clGetExtensionFunctionAddress" => extensions::lookup_of(index),
                _ => function.address,
            };
        }
        slots[slot!(clGetKernelSubGroupInfoKHR) / WORD] =
            extensions::advertised::<ANY_PLATFORM>(config, "clGetKernelSubGroupInfoKHR");
    }
    if matches!(config.icd, Icd::Version2 | Icd::PureVersion2) {
        slots[slot!(clGetPlatformIDs) / WORD] = CL_ICD2_TAG_KHR as *mut c_void;
        slots[slot!(clUnloadCompiler) / WORD] = CL_ICD2_TAG_KHR as *mut c_void;
    }
    Ok(before_guard_page(&slots[..table_size(config) / WORD])?.cast())
}

/// A copy of `slots` that no one can read past.
fn before_guard_page(slots: &[*mut c_void]) -> region::Result<*const *mut c_void> {
    let page = region::page::size();
    let mut pages = std::mem::ManuallyDrop::new(region::alloc(2 * page, Protection::READ_WRITE)?);
    // SAFETY: both pages are ours, and the largest table is smaller than one.
    unsafe {
        let guard = pages.as_mut_ptr::<*mut c_void>().byte_add(page);
        let start = guard.sub(slots.len());
        start.copy_from(slots.as_ptr(), slots.len());
        region::protect(guard, page, Protection::NONE)?;
        Ok(start)
    }
}
