//! Wraps the extension functions that a program looks up by name, since calls to those go straight
//! to the driver.

use crate::hooks::{EXTENSIONS, ROOT};
use opencl_sys::*;
use std::ffi::{CStr, c_char, c_void};
use std::mem::transmute;
use std::ptr;

/// What to give the program in place of `address`, the function called `name`.
///
/// # Safety
///
/// `address` is what the lookup returned for this platform and name.
pub unsafe fn wrap(platform: Option<cl_platform_id>, name: *const c_char, address: *mut c_void) -> *mut c_void {
    if address.is_null() {
        return address;
    }
    // SAFETY: the lookup found something, so this is a string.
    let name = unsafe { CStr::from_ptr(name) }.to_bytes();
    for extension in EXTENSIONS {
        // For a function with a slot, a loader returns a stub that calls the layer's table.
        let mut hooks = extension.hooks.iter().filter(|hook| hook.slot.is_none());
        let Some(hook) = hooks.find(|hook| hook.name.as_bytes() == name) else {
            continue;
        };
        // A wrapper with another revision's signature would garble the call.
        let is_known = extension.revisions.is_none_or(|(first, last)| {
            // SAFETY: the lookup accepted this platform.
            let revision = platform.and_then(|platform| unsafe { revision(platform, extension.name) });
            revision.is_some_and(|revision| (first..=last).contains(&revision))
        });
        return if is_known { hook.wrap(address) } else { address };
    }
    address
}

/// The extension's revision on the platform's first device that has it. These calls go to the next
/// layer, so they are not counted.
unsafe fn revision(platform: cl_platform_id, extension: &str) -> Option<cl_version> {
    let next = |name| ROOT.iter().find(|hook| hook.name == name).map(|hook| hook.next());
    // SAFETY: the functions of those names, each given room for as much as it is told.
    unsafe {
        let list = transmute::<*mut c_void, clGetDeviceIDs_fn>(next("clGetDeviceIDs")?)?;
        let ask = transmute::<*mut c_void, clGetDeviceInfo_fn>(next("clGetDeviceInfo")?)?;
        let mut count = 0;
        list(platform, CL_DEVICE_TYPE_ALL, 0, ptr::null_mut(), &mut count);
        let mut devices = vec![ptr::null_mut(); count as usize];
        list(platform, CL_DEVICE_TYPE_ALL, count, devices.as_mut_ptr(), ptr::null_mut());
        devices.into_iter().find_map(|device| {
            let (query, mut size) = (CL_DEVICE_EXTENSIONS_WITH_VERSION, 0);
            ask(device, query, 0, ptr::null_mut(), &mut size);
            let mut records = vec![cl_name_version::default(); size.div_ceil(size_of::<cl_name_version>())];
            ask(device, query, size, records.as_mut_ptr().cast(), ptr::null_mut());
            let is_wanted = |record: &cl_name_version| {
                record.name.iter().map(|byte| *byte as u8).take_while(|byte| *byte != 0).eq(extension.bytes())
            };
            records.into_iter().find(is_wanted).map(|record| record.version)
        })
    }
}
