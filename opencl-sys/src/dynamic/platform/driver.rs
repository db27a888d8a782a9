//! A platform's version, and which functions its driver has. Learning it touches no device.

use core::ffi::CStr;

use super::dispatch::Table;
use crate::c::{
    CL_PLATFORM_EXTENSIONS, CL_PLATFORM_ICD_SUFFIX_KHR, CL_PLATFORM_VERSION, c_void, cl_platform_id, cl_version,
    clGetExtensionFunctionAddress_t, clIcdGetFunctionAddressForPlatformKHR_t,
};
use crate::dynamic::address::Address;
use crate::dynamic::function::Function;
use crate::dynamic::{library, query, system};
use crate::macros::CL_MAKE_VERSION;

pub struct Driver {
    id: cl_platform_id,
    version: cl_version,
    /// `None` without `cl_khr_icd`: a handle may then be any number.
    table: Option<Table>,
    entry_points: EntryPoints,
    /// The driver's exports whose slots the dynamic linker bound to the loader's, or to a preloaded
    /// library's, of the same name.
    displaced: Vec<(Function, Address)>,
}

/// Where the library finds the function that it passes a call on to.
#[derive(Clone, Copy)]
enum EntryPoints {
    InTable,
    /// `cl_khr_icd` 2.0: the loader asked this function for each one.
    ByName(clIcdGetFunctionAddressForPlatformKHR_t),
    /// The table has only the 2.0 tags. The loader that has read them refuses what is missing.
    KeptByLoader,
    /// There is no table.
    Hidden,
}

impl Driver {
    /// # Safety
    ///
    /// `id` is a platform of the loaded library.
    pub unsafe fn survey(id: cl_platform_id) -> Self {
        let get_info = library::symbol(Function::clGetPlatformInfo);
        // SAFETY: the library's function, and its own platform.
        let info = |name| unsafe { query::info(get_info, id.cast(), name) }.unwrap_or_default();
        let table = if !id.is_null() && query::has_word(&info(CL_PLATFORM_EXTENSIONS), "cl_khr_icd") {
            // SAFETY: with that extension, every object starts with the table's address.
            unsafe { Table::of(id) }
        } else if !info(CL_PLATFORM_ICD_SUFFIX_KHR).is_empty() {
            // Khronos' loader asks for no more than this, but a driver with no table may answer too.
            Table::recognise(id)
        } else {
            None
        };
        // A library that cannot be asked is no loader, so its symbols are all there is to go by.
        let (version, entry_points) = (cl_version::MAX, EntryPoints::Hidden);
        let mut driver = Self { id, version, table, entry_points, displaced: Vec::new() };
        driver.entry_points = driver.find_entry_points();
        driver.ask_version(get_info);
        // A layer may claim a newer version than the driver has a table for.
        driver.ask_version(driver.function(Function::clGetPlatformInfo));
        if let (Some(table), EntryPoints::InTable) = (&mut driver.table, driver.entry_points) {
            table.extend_to(driver.version);
            driver.find_displaced();
        }
        driver
    }

    /// Lowers the version to what this `clGetPlatformInfo` says.
    fn ask_version(&mut self, get_info: Option<Address>) {
        if get_info.is_some() {
            // SAFETY: that function, and a platform that it serves.
            let text = unsafe { query::info(get_info, self.id.cast(), CL_PLATFORM_VERSION) }.unwrap_or_default();
            self.version = self.version.min(query::parse_version(&text).unwrap_or(CL_MAKE_VERSION(1, 0, 0)));
        }
    }

    fn find_entry_points(&self) -> EntryPoints {
        let oldest = |function: Function| self.table.as_ref()?.oldest(function.slot());
        let tagged = self.table.as_ref().is_some_and(Table::is_tagged);
        // SAFETY: a tagged object has a second word. A loader that knows of tags has set it.
        if !tagged || unsafe { *self.id.cast::<*mut c_void>().add(1) }.is_null() {
            return oldest(Function::clGetPlatformInfo).map_or(EntryPoints::Hidden, |_| EntryPoints::InTable);
        }
        let Some(ask) = oldest(Function::clGetExtensionFunctionAddress) else {
            return EntryPoints::KeptByLoader;
        };
        // SAFETY: the slot of that function, and then the function that it was asked for.
        unsafe {
            let name = c"clIcdGetFunctionAddressForPlatformKHR".as_ptr();
            match Address::new(ask.typed::<clGetExtensionFunctionAddress_t>()(name)) {
                Some(by_name) => EntryPoints::ByName(by_name.typed()),
                None => EntryPoints::KeptByLoader,
            }
        }
    }

    fn find_displaced(&mut self) {
        let (Some(table), Some(own_code)) = (&self.table, self.function(Function::clGetPlatformInfo)) else {
            return;
        };
        for &function in Function::ALL {
            if table.leads_out(function.slot()) {
                let export = system::export_beside(own_code, function.c_name());
                self.displaced.extend(export.map(|export| (function, export)));
            }
        }
    }

    /// What its objects start with, if they are known to start with anything.
    pub fn table(&self) -> Option<*mut c_void> {
        self.table.as_ref().map(Table::address)
    }

    /// Whether the driver's own functions can be seen.
    pub fn shows_entry_points(&self) -> bool {
        matches!(self.entry_points, EntryPoints::InTable | EntryPoints::ByName(_))
    }

    /// The driver's own function of this name, which has this slot in `cl_icd_dispatch`.
    pub fn entry_point(&self, name: &CStr, slot: usize) -> Option<Address> {
        match self.entry_points {
            EntryPoints::InTable => self.table.as_ref()?.function(slot),
            // SAFETY: the driver's own platform, and a C string.
            EntryPoints::ByName(ask) => Address::new(unsafe { ask(self.id, name.as_ptr()) }),
            EntryPoints::KeptByLoader | EntryPoints::Hidden => None,
        }
    }

    /// The driver's own function, where it can be seen.
    pub fn function(&self, function: Function) -> Option<Address> {
        self.entry_point(function.c_name(), function.slot())
    }

    /// Whether the driver's version includes the function.
    pub fn states(&self, function: Function) -> bool {
        self.version >= function.since()
    }

    /// What to call for this driver's function: the library's, unless that cannot reach it.
    pub fn native(&self, function: Function) -> Option<Address> {
        let passed_on = match self.entry_points {
            EntryPoints::InTable | EntryPoints::ByName(_) => self.function(function).is_some(),
            EntryPoints::KeptByLoader => true,
            EntryPoints::Hidden => self.states(function),
        };
        if passed_on {
            return library::symbol(function);
        }
        self.displaced.iter().find(|(displaced, _)| *displaced == function).map(|(_, export)| *export)
    }
}
