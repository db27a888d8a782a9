//! What each installed platform is and has. It is asked once.

use core::ffi::CStr;
use core::mem::offset_of;
use std::sync::{Mutex, OnceLock};

use super::address::Address;
use super::query;
use super::table::entries;
use crate::c::*;
use crate::macros::{CL_ICD2_TAG_KHR, CL_MAKE_VERSION};

pub struct Platform {
    pub id: cl_platform_id,
    /// Its place in the list.
    pub index: usize,
    pub version: cl_version,
    /// What its objects start with. Null without `cl_khr_icd`: a handle may then be any number.
    pub table: *mut c_void,
    entry_points: EntryPoints,
    devices: Listed<*mut c_void>,
}

// SAFETY: platforms and root devices live for ever, and OpenCL lets any thread use them.
unsafe impl Send for Platform {}
// SAFETY: as above.
unsafe impl Sync for Platform {}

/// Where the library finds the function that it passes a call on to.
#[derive(Clone, Copy)]
enum EntryPoints {
    InTable,
    /// `cl_khr_icd` 2.0: the loader asked this function for each one.
    ByName(clIcdGetFunctionAddressForPlatformKHR_t),
    /// There is no table, or one with only the 2.0 tags, whose loader refuses what is missing.
    Hidden,
}

/// A list that one thread at a time asks for, until that succeeds.
struct Listed<T> {
    list: OnceLock<Vec<T>>,
    asking: Mutex<()>,
}

impl<T> Listed<T> {
    const fn new() -> Self {
        Self { list: OnceLock::new(), asking: Mutex::new(()) }
    }

    fn get(&self, ask: &dyn Fn() -> Result<Vec<T>, cl_int>) -> Result<&[T], cl_int> {
        if let Some(list) = self.list.get() {
            return Ok(list);
        }
        let _turn = self.asking.lock();
        if let Some(list) = self.list.get() {
            return Ok(list);
        }
        let list = ask()?;
        Ok(self.list.get_or_init(|| list))
    }
}

/// The loaded library's platforms, or the status that a call fails with while they are unknown.
pub fn list() -> Result<&'static [Platform], cl_int> {
    static ALL: Listed<Platform> = Listed::new();
    let list = entries::clGetPlatformIDs.symbol().ok_or(CL_INVALID_OPERATION)?;
    ALL.get(&|| {
        // SAFETY: the symbol of that name, given room for `count` handles.
        let ids = query::handles(&|count, ids, found| unsafe {
            list.typed::<clGetPlatformIDs_t>()(count, ids.cast(), found)
        })?;
        let mut platforms = Vec::new();
        for &id in &ids {
            platforms.push(Platform::survey(id.cast(), platforms.len()));
        }
        Ok(platforms)
    })
}

pub fn all() -> &'static [Platform] {
    list().unwrap_or_default()
}

pub fn find(id: cl_platform_id) -> Option<&'static Platform> {
    first(&|platform| platform.id == id)
}

pub fn first(wanted: &dyn Fn(&Platform) -> bool) -> Option<&'static Platform> {
    all().iter().find(|platform| wanted(platform))
}

/// Whether any live handle can be read for its table.
pub fn all_have_tables() -> bool {
    first(&|platform| platform.table.is_null()).is_none()
}

impl Platform {
    fn survey(id: cl_platform_id, index: usize) -> Self {
        let mut platform = Self {
            id,
            index,
            version: cl_version::MAX,
            table: core::ptr::null_mut(),
            entry_points: EntryPoints::Hidden,
            devices: Listed::new(),
        };
        // A library that cannot be asked is no loader, so its symbols are all there is to go by.
        platform.ask_version(entries::clGetPlatformInfo.symbol());
        // Loaders take a driver that has the suffix and forgets to list the extension.
        let is_icd = query::has_word(&platform.info(CL_PLATFORM_EXTENSIONS), "cl_khr_icd")
            || !platform.info(CL_PLATFORM_ICD_SUFFIX_KHR).is_empty();
        if is_icd && !id.is_null() {
            // SAFETY: with that extension, every object starts with the table's address.
            platform.table = unsafe { *id.cast() };
            platform.entry_points = platform.find_entry_points();
            // A layer may claim a newer version than the driver has a table for.
            platform.ask_version(entries::clGetPlatformInfo.entry_point(&platform));
        }
        platform
    }

    /// Lowers the version to what this `clGetPlatformInfo` says.
    fn ask_version(&mut self, get_info: Option<Address>) {
        if get_info.is_some() {
            // SAFETY: that function, and a platform that it serves.
            let text = unsafe { query::info(get_info, self.id.cast(), CL_PLATFORM_VERSION) };
            let version = query::parse_version(&text).unwrap_or(CL_MAKE_VERSION(1, 0, 0));
            self.version = self.version.min(version);
        }
    }

    fn find_entry_points(&self) -> EntryPoints {
        if self.table.is_null() || self.slot(offset_of!(cl_icd_dispatch, clGetPlatformInfo)).is_none() {
            return EntryPoints::Hidden;
        }
        let first = self.slot(offset_of!(cl_icd_dispatch, clGetPlatformIDs));
        let tagged = first.is_some_and(|slot| slot.pointer() as isize == CL_ICD2_TAG_KHR);
        // SAFETY: a tagged object has a second word. A loader that knows of tags has set it.
        if !tagged || unsafe { *self.id.cast::<*mut c_void>().add(1) }.is_null() {
            return EntryPoints::InTable;
        }
        let Some(ask) = self.slot(offset_of!(cl_icd_dispatch, clGetExtensionFunctionAddress)) else {
            return EntryPoints::Hidden;
        };
        // SAFETY: the slot of that function, and then the function that it was asked for.
        unsafe {
            let name = c"clIcdGetFunctionAddressForPlatformKHR".as_ptr();
            match Address::new(ask.typed::<clGetExtensionFunctionAddress_t>()(name)) {
                Some(by_name) => EntryPoints::ByName(by_name.typed()),
                None => EntryPoints::Hidden,
            }
        }
    }

    /// Reads the table, which a driver may end where the next version's functions would start.
    fn slot(&self, offset: usize) -> Option<Address> {
        #[rustfmt::skip]
        const STARTS: [(cl_version, usize); 7] = [
            (CL_MAKE_VERSION(1, 1, 0), offset_of!(cl_icd_dispatch, clSetEventCallback)),
            (CL_MAKE_VERSION(1, 2, 0), offset_of!(cl_icd_dispatch, clCreateSubDevices)),
            (CL_MAKE_VERSION(2, 0, 0), offset_of!(cl_icd_dispatch, clCreateCommandQueueWithProperties)),
            (CL_MAKE_VERSION(2, 1, 0), offset_of!(cl_icd_dispatch, clCloneKernel)),
            (CL_MAKE_VERSION(2, 2, 0), offset_of!(cl_icd_dispatch, clSetProgramReleaseCallback)),
            (CL_MAKE_VERSION(3, 0, 0), offset_of!(cl_icd_dispatch, clCreateBufferWithProperties)),
            (CL_MAKE_VERSION(3, 1, 0), offset_of!(cl_icd_dispatch, clGetKernelSuggestedLocalWorkSize)),
        ];
        if STARTS.iter().any(|&(version, start)| self.version < version && offset >= start) {
            return None;
        }
        // SAFETY: callers have a table, and it reaches this far at the platform's version.
        Address::new(unsafe { *self.table.byte_add(offset).cast() })
    }

    /// Whether the driver's own functions can be seen.
    pub fn shows_entry_points(&self) -> bool {
        !matches!(self.entry_points, EntryPoints::Hidden)
    }

    /// The driver's own function of this name, whose slot is at `offset` of `cl_icd_dispatch`.
    pub fn entry_point(&self, name: &CStr, offset: usize) -> Option<Address> {
        match self.entry_points {
            EntryPoints::InTable => self.slot(offset),
            // SAFETY: the driver's own platform, and a C string.
            EntryPoints::ByName(ask) => Address::new(unsafe { ask(self.id, name.as_ptr()) }),
            EntryPoints::Hidden => None,
        }
    }

    /// The root devices.
    pub fn devices(&self) -> &[*mut c_void] {
        let devices = self.devices.get(&|| {
            let Some(list) = entries::clGetDeviceIDs.native(self) else {
                return Ok(Vec::new());
            };
            // SAFETY: the platform has this function, and it is given room for `count` handles.
            query::handles(&|count, ids, found| unsafe {
                list.typed::<clGetDeviceIDs_t>()(self.id, CL_DEVICE_TYPE_ALL, count, ids.cast(), found)
            })
        });
        devices.unwrap_or_default()
    }

    /// The platform's answer; empty if it has none.
    pub fn info(&self, name: cl_platform_info) -> Vec<u8> {
        // SAFETY: the library's function, and its own platform.
        unsafe { query::info(entries::clGetPlatformInfo.symbol(), self.id.cast(), name) }
    }

    /// The answer of one of its devices; empty if it has none.
    ///
    /// # Safety
    ///
    /// `device` is a live device of this platform.
    pub unsafe fn device_info(&self, device: *mut c_void, name: cl_device_info) -> Vec<u8> {
        // SAFETY: the platform has this function; the rest is the caller's promise.
        unsafe { query::info(entries::clGetDeviceInfo.native(self), device, name) }
    }

    /// The platform's answer to one query, and each root device's to another.
    pub fn answers(&self, its: cl_platform_info, theirs: cl_device_info) -> Vec<Vec<u8>> {
        let mut answers = vec![self.info(its)];
        for &device in self.devices() {
            // SAFETY: one of its root devices.
            answers.push(unsafe { self.device_info(device, theirs) });
        }
        answers
    }
}
