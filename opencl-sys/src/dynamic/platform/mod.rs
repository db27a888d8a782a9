//! What one platform has, learnt through the library's plain symbols when it is first needed.
//!
//! No lock is held across a question, and only a full answer is kept.

mod dispatch;
mod driver;
mod extensions;

use core::sync::atomic::AtomicBool;
use core::sync::atomic::Ordering::{AcqRel, Acquire, Release};
use core::time::Duration;
use std::thread;

pub use driver::Driver;

use super::address::Address;
use super::function::Function;
use super::kept::Kept;
use super::{library, query};
use crate::c::{
    CL_DEVICE_IL_VERSION, CL_DEVICE_TYPE_ALL, c_void, cl_device_info, cl_int, cl_platform_id, cl_platform_info,
    clGetDeviceIDs_t,
};

pub struct Platform {
    pub id: cl_platform_id,
    driver: Kept<Driver>,
    first_listing_began: AtomicBool,
    first_listing_ended: AtomicBool,
    devices: Kept<Vec<*mut c_void>>,
    /// Its own extensions and its devices', separated by spaces.
    extensions: Kept<Vec<u8>>,
}

// SAFETY: platforms, their tables and root devices live for ever, and any thread may use them.
unsafe impl Send for Platform {}
// SAFETY: as above.
unsafe impl Sync for Platform {}

impl Platform {
    /// # Safety
    ///
    /// `id` is a platform of the loaded library.
    pub unsafe fn new(id: cl_platform_id) -> Self {
        Self {
            id,
            driver: Kept::new(),
            first_listing_began: AtomicBool::new(false),
            first_listing_ended: AtomicBool::new(false),
            devices: Kept::new(),
            extensions: Kept::new(),
        }
    }

    pub fn driver(&self) -> &Driver {
        if let Some(driver) = self.driver.get() {
            return driver;
        }
        let _asking = library::asking();
        // SAFETY: the promise made to `new`.
        self.driver.set(unsafe { Driver::survey(self.id) })
    }

    /// What to call for this platform's own function.
    pub fn native(&self, function: Function) -> Option<Address> {
        self.driver().native(function)
    }

    /// Returns when the devices have been listed once. Some drivers tell all but one of the threads
    /// that race their first listing that there is no device.
    pub fn finish_first_listing(&self) {
        if !self.first_listing_began.swap(true, AcqRel) {
            self.list_devices();
        } else if library::depth() > 0 {
            // The listing may be this thread's own.
            return;
        } else {
            // Not for ever: the listing thread may be in a layer's hook, waiting for a lock that this one holds.
            let mut milliseconds_left = 10_000;
            while milliseconds_left > 0 && !self.first_listing_ended.load(Acquire) {
                thread::sleep(Duration::from_millis(1));
                milliseconds_left -= 1;
            }
        }
        self.first_listing_ended.store(true, Release);
    }

    /// The root devices. While there are none, each call asks again: one may yet appear.
    pub fn devices(&self) -> &[*mut c_void] {
        if self.devices.get().is_none() {
            self.finish_first_listing();
            self.list_devices();
        }
        self.devices.get().map_or(&[], Vec::as_slice)
    }

    fn list_devices(&self) {
        let (None, Some(list)) = (self.devices.get(), self.native(Function::clGetDeviceIDs)) else {
            return;
        };
        // SAFETY: the platform has this function, and it is given room for `count` handles.
        let listing: query::Listing = &|count, ids, found| unsafe {
            list.typed::<clGetDeviceIDs_t>()(self.id, CL_DEVICE_TYPE_ALL, count, ids.cast(), found)
        };
        let _asking = library::asking();
        match query::handles(listing) {
            Ok(devices) if !devices.is_empty() => _ = self.devices.set(devices),
            _ => {}
        }
    }

    /// The platform's answer to a query.
    pub fn info(&self, name: cl_platform_info) -> Result<Vec<u8>, cl_int> {
        let _asking = library::asking();
        // SAFETY: the library's function, and its own platform.
        unsafe { query::info(library::symbol(Function::clGetPlatformInfo), self.id.cast(), name) }
    }

    /// The answer of one of its devices.
    ///
    /// # Safety
    ///
    /// `device` is a live device of this platform.
    pub unsafe fn device_info(&self, device: *mut c_void, name: cl_device_info) -> Result<Vec<u8>, cl_int> {
        let get_info = self.native(Function::clGetDeviceInfo);
        let _asking = library::asking();
        // SAFETY: the platform has this function; the rest is the caller's promise.
        unsafe { query::info(get_info, device, name) }
    }

    /// Whether any of `devices` takes an intermediate language.
    ///
    /// # Safety
    ///
    /// They are live devices of this platform.
    pub unsafe fn any_takes_il(&self, devices: &[*mut c_void]) -> bool {
        devices.iter().any(|&device| {
            // SAFETY: the caller's promise.
            let languages = unsafe { self.device_info(device, CL_DEVICE_IL_VERSION) };
            languages.unwrap_or_default().iter().any(u8::is_ascii_alphanumeric)
        })
    }
}
