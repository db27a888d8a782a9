//! Which extensions a platform advertises, and where their functions are.

use core::ffi::CStr;

use super::address::Address;
use super::platform::{self, Platform};
use super::query;
use super::table::entries;
use crate::c::*;

impl Platform {
    /// Whether the platform or one of its devices lists the extension.
    pub fn advertises(&self, extension: &str) -> bool {
        let lists = self.answers(CL_PLATFORM_EXTENSIONS, CL_DEVICE_EXTENSIONS);
        lists.iter().any(|list| query::has_word(list, extension))
    }

    /// Each revision of the extension that the platform and its devices report.
    #[inline]
    pub fn revisions(&self, extension: &str) -> Vec<cl_version> {
        let lists = self.answers(CL_PLATFORM_EXTENSIONS_WITH_VERSION, CL_DEVICE_EXTENSIONS_WITH_VERSION);
        let mut revisions = Vec::new();
        for list in &lists {
            for record in list.chunks_exact(size_of::<cl_name_version>()) {
                let Some((revision, name)) = record.split_first_chunk() else {
                    continue;
                };
                if name.split(|byte| *byte == 0).next() == Some(extension.as_bytes()) {
                    revisions.push(cl_version::from_ne_bytes(*revision));
                }
            }
        }
        revisions
    }

    /// This platform's own function of an extension. `slot` is its offset in `cl_icd_dispatch`.
    ///
    /// The library is asked where that is safe, so that layers see the question. But a loader
    /// answers for every function that has a slot with a stub of its own, and its only lookup for
    /// OpenCL 1.1 picks a driver by the name's suffix.
    pub fn extension_function(&self, name: &CStr, slot: Option<usize>) -> Option<Address> {
        let (new, old) = (&entries::clGetExtensionFunctionAddressForPlatform, &entries::clGetExtensionFunctionAddress);
        let no_stub = slot.is_none() || self.table.is_null();
        let only_driver = old.symbol().filter(|_| no_stub && platform::all().len() == 1);
        let (new, old) = match new.native(self) {
            Some(new) if slot.is_none() => (Some(new), None),
            _ if self.shows_entry_points() => (new.entry_point(self), old.entry_point(self).or(only_driver)),
            new => (new, only_driver),
        };
        // SAFETY: both are the functions of those names, given this platform and a C string.
        let found = unsafe {
            match (new, old) {
                (Some(new), _) => new.typed::<clGetExtensionFunctionAddressForPlatform_t>()(self.id, name.as_ptr()),
                (None, old) => old?.typed::<clGetExtensionFunctionAddress_t>()(name.as_ptr()),
            }
        };
        Address::new(found).or_else(|| self.entry_point(name, slot?))
    }
}
