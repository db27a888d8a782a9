//! The library's list of platforms, and what takes all of them to know.

use core::ffi::CStr;
use core::ptr;

use super::address::Address;
use super::function::Function;
use super::kept::Kept;
use super::platform::Platform;
use super::{library, query};
use crate::c::{
    CL_INVALID_OPERATION, CL_PLATFORM_NAME, CL_PLATFORM_VERSION, cl_int, cl_platform_id, clGetPlatformIDs_t,
};

/// The platforms, or the status that a call fails with while they are unknown.
///
/// A hook may ask about them from inside one of the crate's own questions. If that leads to the hook
/// again there are none, which ends the recursion.
pub fn list() -> Result<&'static [Platform], cl_int> {
    static ALL: Kept<Vec<Platform>> = Kept::new();
    if library::depth() > 1 {
        return Ok(&[]);
    }
    if let Some(all) = ALL.get() {
        return Ok(all);
    }
    let list = library::symbol(Function::clGetPlatformIDs).ok_or(CL_INVALID_OPERATION)?;
    // SAFETY: the symbol of that name, given room for `count` handles.
    let listing: query::Listing =
        &|count, ids, found| unsafe { list.typed::<clGetPlatformIDs_t>()(count, ids.cast(), found) };
    let mut all: Vec<Platform> = Vec::new();
    let _asking = library::asking();
    for &id in &query::handles(listing)? {
        // A driver that is registered twice is listed twice.
        if !all.iter().any(|known| known.id == id.cast()) {
            // SAFETY: the library listed it.
            all.push(unsafe { Platform::new(id.cast()) });
        }
    }
    // A loader that is still starting may have none yet.
    Ok(if all.is_empty() { &[] } else { ALL.set(all) })
}

pub fn all() -> &'static [Platform] {
    list().unwrap_or_default()
}

pub fn find(id: cl_platform_id) -> Option<&'static Platform> {
    all().get(index_of(id)?)
}

pub fn index_of(id: cl_platform_id) -> Option<usize> {
    all().iter().position(|platform| platform.id == id)
}

pub fn first(wanted: &dyn Fn(&Platform) -> bool) -> Option<&'static Platform> {
    all().iter().find(|platform| wanted(platform))
}

/// Whether any live handle can be read for its table.
pub fn all_have_tables() -> bool {
    all().iter().all(|platform| platform.driver().table().is_some())
}

/// The platform that the library takes when a call names none: the one that answers for a null
/// handle, else the first.
pub fn default() -> Option<&'static Platform> {
    let get_info = library::symbol(Function::clGetPlatformInfo);
    let answers_alike = |platform: &Platform| {
        [CL_PLATFORM_NAME, CL_PLATFORM_VERSION].iter().all(|&name| {
            let (its_own, _asking) = (platform.info(name), library::asking());
            // SAFETY: the library's function, which takes a null platform.
            its_own.is_ok() && its_own == unsafe { query::info(get_info, ptr::null_mut(), name) }
        })
    };
    match all() {
        [only] => Some(only),
        all => first(&answers_alike).or(all.first()),
    }
}

/// A platform's own function of an extension. `slot` is its index in `cl_icd_dispatch`.
pub fn extension_function(platform: &Platform, name: &CStr, slot: Option<usize>) -> Option<Address> {
    platform.extension_function(name, slot, all().len() == 1)
}
