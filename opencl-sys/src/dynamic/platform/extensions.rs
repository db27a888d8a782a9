//! Which extensions a platform advertises, and where their functions are.

use core::ffi::CStr;
use core::ptr;

use super::Platform;
use crate::c::{
    CL_DEVICE_EXTENSIONS, CL_DEVICE_EXTENSIONS_WITH_VERSION, CL_PLATFORM_EXTENSIONS,
    CL_PLATFORM_EXTENSIONS_WITH_VERSION, cl_device_info, cl_int, cl_name_version, cl_platform_info, cl_version,
    clGetExtensionFunctionAddress_t, clGetExtensionFunctionAddressForPlatform_t,
};
use crate::dynamic::address::Address;
use crate::dynamic::function::Function::{clGetExtensionFunctionAddress, clGetExtensionFunctionAddressForPlatform};
use crate::dynamic::{library, query};

impl Platform {
    /// The platform's answer to one query, and each root device's to another.
    fn answers(&self, its: cl_platform_info, theirs: cl_device_info) -> Vec<Result<Vec<u8>, cl_int>> {
        let mut answers = vec![self.info(its)];
        for &device in self.devices() {
            // SAFETY: one of its root devices.
            answers.push(unsafe { self.device_info(device, theirs) });
        }
        answers
    }

    /// Whether the platform or one of its devices lists the extension.
    pub fn advertises(&self, extension: &str) -> bool {
        if let Some(list) = self.extensions.get() {
            return query::has_word(list, extension);
        }
        let answers = self.answers(CL_PLATFORM_EXTENSIONS, CL_DEVICE_EXTENSIONS);
        let (mut list, mut is_whole) = (Vec::new(), answers.len() > 1);
        for answer in &answers {
            is_whole &= answer.is_ok();
            list.extend_from_slice(answer.as_deref().unwrap_or_default());
            list.push(b' ');
        }
        let listed = query::has_word(&list, extension);
        if is_whole {
            self.extensions.set(list);
        }
        listed
    }

    /// Each revision of the extension that the platform and its devices report.
    #[inline]
    pub fn revisions(&self, extension: &str) -> Vec<cl_version> {
        let lists = self.answers(CL_PLATFORM_EXTENSIONS_WITH_VERSION, CL_DEVICE_EXTENSIONS_WITH_VERSION);
        let mut revisions = Vec::new();
        for list in lists.iter().flatten() {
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

    /// This platform's own function of an extension. `slot` is its index in `cl_icd_dispatch`, and
    /// `alone` says that the library has no other platform.
    ///
    /// The library is asked where that is safe, so that layers see the question. But a loader
    /// answers for every function that has a slot with a stub of its own, and its only lookup for
    /// OpenCL 1.1 picks a driver by the name's suffix.
    pub fn extension_function(&self, name: &CStr, slot: Option<usize>, alone: bool) -> Option<Address> {
        let (new, old, driver) =
            (clGetExtensionFunctionAddressForPlatform, clGetExtensionFunctionAddress, self.driver());
        let new_lookup = match driver.shows_entry_points() && slot.is_some() {
            true => driver.function(new),
            false => driver.native(new).or_else(|| driver.function(new)),
        };
        // Past its version, a driver's newer lookup may be a stub.
        let trusted = new_lookup.is_some() && driver.states(new);
        let no_stub = slot.is_none() || driver.table().is_none();
        let old_lookup = match trusted {
            true => None,
            false => driver.function(old).or_else(|| library::symbol(old).filter(|_| no_stub && alone)),
        };
        let (_asking, mut found) = (library::asking(), ptr::null_mut());
        // SAFETY: both are the functions of those names, given this platform and a C string.
        unsafe {
            if let Some(new) = new_lookup {
                found = new.typed::<clGetExtensionFunctionAddressForPlatform_t>()(self.id, name.as_ptr());
            }
            if let (true, Some(old)) = (found.is_null(), old_lookup) {
                found = old.typed::<clGetExtensionFunctionAddress_t>()(name.as_ptr());
            }
        }
        if found.is_null() { driver.entry_point(name, slot?) } else { Address::new(found) }
    }
}
