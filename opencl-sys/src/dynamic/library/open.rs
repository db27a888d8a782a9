//! One open library, with whatever is preloaded in front of it.

use core::ffi::CStr;
use core::{fmt, ptr};
use std::path::{Path, PathBuf};

use crate::c::{CL_PLATFORM_NOT_FOUND_KHR, CL_SUCCESS, c_char, c_void, clGetPlatformIDs_t};
use crate::dynamic::address::Address;
use crate::dynamic::system::{self, Handle};

/// Every OpenCL library has this function, so its address also tells two of them apart.
const IDENTITY: &CStr = c"clGetPlatformIDs";

/// Why a library that forwards to this crate does not load itself.
pub const ITSELF: &str = "it is the library that is doing the loading";

/// The loaded OpenCL library. It is never unloaded: drivers leave threads and exit handlers behind.
#[derive(Clone)]
pub struct Library {
    path: PathBuf,
    /// `None` if there is nothing but what is preloaded.
    file: Option<Handle>,
    /// `loadOpenCLPointer`, through which a library may hand out its functions.
    by_name: Option<unsafe extern "C" fn(*const c_char) -> *mut c_void>,
    /// Whether a symbol that the process already has comes first, as it does for a linked call.
    after_preloaded: bool,
}

impl fmt::Debug for Library {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Library").field("path", &self.path).finish_non_exhaustive()
    }
}

impl Library {
    /// The name or path that it was opened by; for a preloaded library, its file.
    #[inline]
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// # Safety
    ///
    /// As [`load_from`](super::load_from).
    pub(super) unsafe fn open(path: &Path, after_preloaded: bool) -> Result<Self, String> {
        // SAFETY: the caller's promise.
        let file = unsafe { Handle::open(path) }?;
        let mut library = Self { path: path.into(), file: Some(file), by_name: None, after_preloaded };
        if let Some(by_name) = file.symbol(c"loadOpenCLPointer") {
            // SAFETY: the caller's promise, and these are their signatures on Pixel phones.
            unsafe {
                if let Some(enable) = file.symbol(c"enableOpenCL") {
                    enable.typed::<unsafe extern "C" fn()>()();
                }
                library.by_name = Some(by_name.typed());
            }
        }
        let identity = library.own_symbol(IDENTITY).ok_or("it has no clGetPlatformIDs")?;
        if system::is_in_this_image(identity.pointer()) {
            return Err(ITSELF.into());
        }
        if let Some(first) = library.symbol(IDENTITY).filter(|first| *first != identity) {
            library.path = system::file_at(first.pointer()).unwrap_or(library.path);
        }
        Ok(library)
    }

    /// The OpenCL that the process already has, on a system with no other.
    pub(super) fn preloaded() -> Option<Self> {
        let path = system::file_at(system::linked_symbol(IDENTITY)?.pointer())?;
        Some(Self { path, file: None, by_name: None, after_preloaded: true })
    }

    pub(super) fn symbol(&self, name: &CStr) -> Option<Address> {
        let own = self.own_symbol(name);
        let Some(first) = self.after_preloaded.then(|| system::linked_symbol(name)).flatten() else {
            return own;
        };
        if let Some(own) = own.filter(|own| *own != first) {
            // What came later was not preloaded: PoCL 7 makes its own exports global.
            if system::is_loaded_after(first.pointer() as usize, own.pointer() as usize) {
                return Some(own);
            }
            // A wrapper looks for the next function of its name, which linking would have provided.
            system::make_global(own);
        }
        Some(first)
    }

    fn own_symbol(&self, name: &CStr) -> Option<Address> {
        // SAFETY: the library's function, and a C string.
        let handed_out = self.by_name.and_then(|by_name| Address::new(unsafe { by_name(name.as_ptr()) }));
        handed_out.or_else(|| self.file?.symbol(name))
    }

    /// Whether `other` is this library, or what is preloaded in front of it.
    pub(super) fn includes(&self, other: &Self) -> bool {
        [self.own_symbol(IDENTITY), self.symbol(IDENTITY)].contains(&other.own_symbol(IDENTITY))
    }

    /// False only if it says that it has none.
    pub(super) fn has_platform(&self) -> bool {
        let Some(list) = self.symbol(IDENTITY) else {
            return false;
        };
        let mut count = 0;
        // SAFETY: the function of that name, asked for the count alone.
        match unsafe { list.typed::<clGetPlatformIDs_t>()(0, ptr::null_mut(), &mut count) } {
            CL_SUCCESS => count != 0,
            status => status != CL_PLATFORM_NOT_FOUND_KHR,
        }
    }
}
