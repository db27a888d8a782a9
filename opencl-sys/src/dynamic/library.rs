//! Loads the one OpenCL library of the process.

use core::ffi::{CStr, c_void};
use core::fmt;
use core::mem::ManuallyDrop;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::{Once, OnceLock};

use super::address::Address;
use super::{open, platform};

static LOADED: OnceLock<Library> = OnceLock::new();

/// The loaded OpenCL library. It is never unloaded: drivers leave threads and exit handlers behind.
#[derive(Debug)]
pub struct Library {
    handle: ManuallyDrop<libloading::Library>,
    path: PathBuf,
}

impl Library {
    /// The name or path that it was opened by.
    #[inline]
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn symbol(&self, name: &CStr) -> Option<Address> {
        // SAFETY: any symbol can be read as an address.
        let symbol = unsafe { self.handle.get::<*mut c_void>(name.to_bytes_with_nul()) };
        Address::new(*symbol.ok()?)
    }

    /// Every OpenCL library has this function, so its address also tells two of them apart.
    fn identity(&self) -> Option<Address> {
        self.symbol(c"clGetPlatformIDs")
    }

    /// # Safety
    ///
    /// As [`load_from`].
    unsafe fn open(path: &Path) -> Result<Self, String> {
        // SAFETY: the caller's promise.
        let handle = unsafe { open::open(path) }.map_err(|error| match error.source() {
            Some(cause) => cause.to_string(),
            None => error.to_string(),
        })?;
        let library = Self { handle: ManuallyDrop::new(handle), path: path.into() };
        match library.identity() {
            Some(_) => Ok(library),
            None => Err("it has no clGetPlatformIDs".into()),
        }
    }
}

/// Why no library was loaded.
#[derive(Clone)]
pub struct LoadError {
    attempts: Vec<(PathBuf, String)>,
    from_variable: bool,
}

impl LoadError {
    /// Each library that was tried, in order, and why it would not do.
    #[inline]
    pub fn attempts(&self) -> &[(PathBuf, String)] {
        &self.attempts
    }
}

impl fmt::Display for LoadError {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut separator = match self.from_variable {
            true => "cannot load the library that OPENCL_LIBRARY names: ",
            false => "cannot load OpenCL: ",
        };
        for (path, reason) in &self.attempts {
            // The dynamic linker often starts with the path too.
            let path = format!("{}: ", path.display());
            write!(f, "{separator}{path}{}", reason.strip_prefix(&path).unwrap_or(reason))?;
            separator = "; ";
        }
        Ok(())
    }
}

/// The same as `Display`, since this is what `main` prints for an error.
impl fmt::Debug for LoadError {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Error for LoadError {}

/// Whether a library loads and has at least one platform.
#[inline]
pub fn is_available() -> bool {
    load().is_ok() && !platform::all().is_empty()
}

/// Loads the library that `OPENCL_LIBRARY` names, else the system's, unless one is loaded already.
///
/// The first OpenCL call does this by itself. Call it to learn why OpenCL is missing.
pub fn load() -> Result<&'static Library, LoadError> {
    if let Some(library) = LOADED.get() {
        return Ok(library);
    }
    let (candidates, from_variable) = match open::chosen() {
        Some(path) => (vec![path], true),
        None => (open::candidates(), false),
    };
    let mut attempts = Vec::new();
    for path in candidates {
        // SAFETY: it is the system's library, or the one that the user chose; linking trusts the same.
        match unsafe { Library::open(&path) } {
            Ok(library) => return Ok(LOADED.get_or_init(|| library)),
            Err(reason) => attempts.push((path, reason)),
        }
    }
    Err(LoadError { attempts, from_variable })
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
    let failed = |reason| LoadError { attempts: vec![(path.into(), reason)], from_variable: false };
    // SAFETY: the caller's promise.
    let asked = unsafe { Library::open(path) }.map_err(failed)?;
    let identity = asked.identity();
    let loaded = LOADED.get_or_init(|| asked);
    if loaded.identity() == identity {
        Ok(loaded)
    } else {
        Err(failed(format!("{} is loaded already", loaded.path.display())))
    }
}

/// The library for a call. Only the first call searches, so that refusals stay cheap.
pub(super) fn for_calls() -> Option<&'static Library> {
    static SEARCH: Once = Once::new();
    SEARCH.call_once(|| drop(load()));
    LOADED.get()
}
