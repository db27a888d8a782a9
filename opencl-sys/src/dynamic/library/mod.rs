//! Which library serves the process, and its symbols.

mod asking;
mod error;
mod open;
mod search;

use core::ptr;
use core::sync::atomic::Ordering::{Acquire, Release};
use core::sync::atomic::{AtomicBool, AtomicPtr};
use std::path::{Path, PathBuf};

pub use asking::depth;
pub use error::LoadError;
pub use open::Library;

use super::address::Address;
use super::function::Function;
use super::kept::Kept;
use crate::c::c_void;
use asking::Asking;

static LOADED: Kept<Library> = Kept::new();

/// Loads the library that `OPENCL_LIBRARY` names, else the system's, unless one is loaded already.
///
/// The first OpenCL call does this by itself. Call it to learn why OpenCL is missing.
pub fn load() -> Result<&'static Library, LoadError> {
    if let Some(library) = LOADED.get() {
        return Ok(library);
    }
    // The search has reached a layer's hook, which must not start another.
    let library = match asking::library() {
        Some(library) => library,
        None => find()?,
    };
    Ok(LOADED.set(library))
}

fn find() -> Result<Library, LoadError> {
    if let Some(path) = search::chosen() {
        // SAFETY: the user chose it; linking trusts the same.
        match unsafe { Library::open(&path, false) } {
            // The variable is how this very library came to be loaded.
            Err(reason) if reason == open::ITSELF => {}
            opened => return opened.map_err(|reason| failure(path, reason, true)),
        }
    }
    let (mut attempts, mut without_platform) = (Vec::new(), None);
    for path in &search::candidates() {
        // What is preloaded stands in front of the library that linking would have found: the first.
        // SAFETY: it is the system's library; linking trusts the same.
        match unsafe { Library::open(path, without_platform.is_none()) } {
            Ok(library) if has_platform(&library) => return Ok(library),
            Ok(library) => without_platform = without_platform.or(Some(library)),
            Err(reason) => attempts.push((path.clone(), reason)),
        }
    }
    without_platform.or_else(Library::preloaded).ok_or(LoadError { attempts, from_variable: false })
}

fn has_platform(library: &Library) -> bool {
    let _asking = Asking::start(Some(library));
    library.has_platform()
}

fn failure(path: PathBuf, reason: String, from_variable: bool) -> LoadError {
    LoadError { attempts: vec![(path, reason)], from_variable }
}

/// Loads the library at `path`, or of that name, for all OpenCL calls of the process.
///
/// After a failure you may try another. Once a library is loaded, by an earlier OpenCL call too,
/// asking for a different one is an error.
///
/// # Safety
///
/// The library's initialisers run, and what it exports under OpenCL's names must be OpenCL's
/// functions.
pub unsafe fn load_from(path: impl AsRef<Path>) -> Result<&'static Library, LoadError> {
    let path = path.as_ref();
    let failed = |reason| failure(path.into(), reason, false);
    // SAFETY: the caller's promise.
    let asked = unsafe { Library::open(path, false) }.map_err(failed)?;
    let loaded = LOADED.set(asked.clone());
    if loaded.includes(&asked) {
        Ok(loaded)
    } else {
        Err(failed(format!("{} is loaded already", loaded.path().display())))
    }
}

/// The library for a call. Only the first call searches, so that refusals stay cheap.
pub fn for_calls() -> Option<&'static Library> {
    static FOUND_NONE: AtomicBool = AtomicBool::new(false);
    if LOADED.get().is_none() && !FOUND_NONE.load(Acquire) && load().is_err() {
        FOUND_NONE.store(true, Release);
    }
    LOADED.get()
}

/// The library's function. A loader has one whatever its drivers have.
pub fn symbol(function: Function) -> Option<Address> {
    const UNKNOWN: *mut c_void = ptr::dangling_mut();
    static SYMBOLS: [AtomicPtr<c_void>; Function::ALL.len()] = [const { AtomicPtr::new(UNKNOWN) }; Function::ALL.len()];
    let known = SYMBOLS.get(function as usize)?;
    if known.load(Acquire) == UNKNOWN {
        let found = for_calls()?.symbol(function.c_name());
        known.store(found.map_or(ptr::null_mut(), Address::pointer), Release);
    }
    Address::new(known.load(Acquire))
}

/// Looks up every symbol that is still unknown. A lookup waits while any library's constructor runs,
/// and that constructor may be waiting for a callback or a worker that makes a function's first call.
pub fn find_all_symbols() {
    // Refused calls come here each time.
    static IS_DONE: AtomicBool = AtomicBool::new(false);
    if !IS_DONE.load(Acquire) && for_calls().is_some() {
        for &function in Function::ALL {
            symbol(function);
        }
        IS_DONE.store(true, Release);
    }
}

/// While the result lives, this thread's calls are the crate's own questions: see [`depth`].
pub fn asking() -> Asking<'static> {
    Asking::start(LOADED.get())
}
