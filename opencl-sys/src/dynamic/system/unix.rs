//! Libraries, symbols and memory on Unix.

use core::ffi::{CStr, c_int, c_void};
use core::mem::MaybeUninit;
use std::ffi::{CString, OsStr};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

#[cfg(not(target_vendor = "apple"))]
pub use super::elf::{code_at, is_loaded_after};
use super::{SMALLEST_PAGE, is_in_this_image, this_image};
use crate::dynamic::address::Address;

/// An open library. It is never closed: drivers leave threads and exit handlers behind.
#[derive(Clone, Copy)]
pub struct Handle(*mut c_void);

// SAFETY: the dynamic linker lets any thread use a handle.
unsafe impl Send for Handle {}
// SAFETY: as above.
unsafe impl Sync for Handle {}

impl Handle {
    /// Opens with `RTLD_LOCAL`: a loader's symbols must not replace a driver's own.
    ///
    /// # Safety
    ///
    /// The library's initialisers run.
    pub unsafe fn open(path: &Path) -> Result<Self, String> {
        // There, `dlopen` brings in a second C library, which crashes.
        #[cfg(target_os = "linux")]
        if super::elf::is_statically_linked() {
            return Err("this program is statically linked, so it cannot load libraries".into());
        }
        // SAFETY: the caller's promise.
        unsafe { Self::open_with(path, libc::RTLD_LOCAL) }
    }

    unsafe fn open_with(path: &Path, flags: c_int) -> Result<Self, String> {
        let Ok(name) = CString::new(path.as_os_str().as_bytes()) else {
            return Err("its name holds a NUL".into());
        };
        // SAFETY: the caller's promise, as for `open`. The error is this thread's, and null or a C string.
        unsafe {
            let handle = libc::dlopen(name.as_ptr(), libc::RTLD_LAZY | flags);
            if !handle.is_null() {
                return Ok(Self(handle));
            }
            let error = libc::dlerror();
            Err(if error.is_null() {
                "it does not open".into()
            } else {
                CStr::from_ptr(error).to_string_lossy().into()
            })
        }
    }

    /// Adds `flags` to the loaded library that holds `address`.
    fn reopen(address: *const c_void, flags: c_int) -> Option<Self> {
        // SAFETY: nothing is loaded, so no initialiser runs.
        unsafe { Self::open_with(&file_at(address)?, libc::RTLD_NOLOAD | flags) }.ok()
    }

    pub fn symbol(self, name: &CStr) -> Option<Address> {
        // SAFETY: an open or special handle, and a C string.
        let found = Address::new(unsafe { libc::dlsym(self.0, name.as_ptr()) });
        if found.is_none() {
            // SAFETY: it only clears the error, which the program must not take for one of its own.
            unsafe { libc::dlerror() };
        }
        found
    }
}

/// What a linked call of this name would reach, among the libraries that the process already has.
pub fn linked_symbol(name: &CStr) -> Option<Address> {
    let first = Handle(libc::RTLD_DEFAULT).symbol(name)?;
    let is_ours = |address: Address| is_in_this_image(address.pointer());
    let ours = || Handle::reopen(this_image(), libc::RTLD_LOCAL)?.symbol(name);
    // A library that exports the name itself stands in a chain, and those before it lead back to it.
    if is_ours(first) || ours().is_some_and(is_ours) { Handle(libc::RTLD_NEXT).symbol(name) } else { Some(first) }
}

/// Lets other libraries find the symbols of the one that holds `address`, as if it were linked.
pub fn make_global(address: Address) {
    Handle::reopen(address.pointer(), libc::RTLD_GLOBAL);
}

/// The symbol of this name that the loaded library which holds `address` defines itself.
pub fn export_beside(address: Address, name: &CStr) -> Option<Address> {
    let found = Handle::reopen(address.pointer(), libc::RTLD_LOCAL)?.symbol(name)?;
    (image_at(found.pointer()) == image_at(address.pointer())).then_some(found)
}

fn describe(address: *const c_void) -> Option<libc::Dl_info> {
    let mut info = MaybeUninit::uninit();
    // SAFETY: the address is only compared, and success means that `info` was filled in.
    unsafe { (libc::dladdr(address, info.as_mut_ptr()) != 0).then(|| info.assume_init()) }
}

/// A number for the loaded file that holds `address`.
pub fn image_at(address: *const c_void) -> Option<usize> {
    Some(describe(address)?.dli_fbase as usize)
}

/// The name of the loaded file that holds `address`.
pub fn file_at(address: *const c_void) -> Option<PathBuf> {
    let name = describe(address)?.dli_fname;
    // SAFETY: the dynamic linker's C string, which lasts while the file is loaded.
    (!name.is_null()).then(|| OsStr::from_bytes(unsafe { CStr::from_ptr(name) }.to_bytes()).into())
}

/// Apple's systems have no ICD loader, so nothing here tells code from data.
#[cfg(target_vendor = "apple")]
pub fn code_at(_: usize) -> Option<super::Code> {
    None
}

#[cfg(target_vendor = "apple")]
pub fn is_loaded_after(_: usize, _: usize) -> bool {
    false
}

/// Whether the byte at `address` is known to be readable. The kernel tries, so that nothing faults.
pub fn is_readable(address: usize) -> bool {
    let mut pipe = [0; 2];
    // SAFETY: room for two descriptors, which are closed again; the kernel checks the address.
    unsafe {
        if address < SMALLEST_PAGE || libc::pipe(pipe.as_mut_ptr()) != 0 {
            return false;
        }
        let [output, input] = pipe;
        let written = libc::write(input, address as *const c_void, 1);
        libc::close(input);
        libc::close(output);
        written == 1
    }
}

/// Whether the process has rights that whoever set its environment may lack.
pub fn is_privileged() -> bool {
    // SAFETY: each only reads the state of the process.
    unsafe {
        #[cfg(any(target_os = "linux", target_os = "android"))]
        return libc::getauxval(libc::AT_SECURE) != 0;
        #[cfg(not(any(target_os = "linux", target_os = "android")))]
        return libc::issetugid() != 0;
    }
}
