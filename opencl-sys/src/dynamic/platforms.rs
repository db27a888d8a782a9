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
    for &id in &library::ask(|| query::handles(listing))? {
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
    first(&|platform| platform.id == id)
}

pub fn index_of(platform: &Platform) -> Option<usize> {
    all().iter().position(|listed| listed.id == platform.id)
}

pub fn first(wanted: &dyn Fn(&Platform) -> bool) -> Option<&'static Platform> {
    all().iter().find(|platform| wanted(platform))
}

/// Whether any live handle can be read for its table.
pub fn all_have_tables() -> bool {
    first(&|platform| platform.driver().table().is_none()).is_none()
}

/// The platform that the library takes when a call names none: the one that answers for a null
/// handle, else the first.
pub fn default() -> Option<&'static Platform> {
    let get_info = library::symbol(Function::clGetPlatformInfo);
    let answers_alike = |platform: &Platform| {
        [CL_PLATFORM_NAME, CL_PLATFORM_VERSION].iter().all(|&name| {
            // SAFETY: the library's function, which takes a null platform.
            let answer = library::ask(|| unsafe { query::info(get_info, ptr::null_mut(), name) });
            answer.is_ok() && answer == platform.info(name)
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
