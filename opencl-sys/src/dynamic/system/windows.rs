//! Libraries, symbols and memory on Windows.

use core::ffi::{CStr, c_void};
use core::mem::{ManuallyDrop, MaybeUninit};
use std::ffi::OsString;
use std::os::windows::ffi::OsStringExt;
use std::path::{Path, PathBuf};

use libloading::os::windows::*;

use super::Code;
use crate::dynamic::address::Address;

/// An open library. It is never closed: drivers leave threads and exit handlers behind.
#[derive(Clone, Copy)]
pub struct Handle(isize);

impl Handle {
    /// Looks for a bare name as linking does, beside the program and then in System32, but never in the
    /// working directory or on `PATH`.
    ///
    /// # Safety
    ///
    /// The library's initialisers run.
    pub unsafe fn open(path: &Path) -> Result<Self, String> {
        // SAFETY: the caller's promise.
        let open = |path: &Path, flags| unsafe { Library::load_with_flags(path, flags) };
        let library = if path.file_name() == Some(path.as_os_str()) {
            open(path, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)
        } else {
            let absolute = std::path::absolute(path).unwrap_or_else(|_| path.into());
            open(&absolute, LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)
        };
        library.map(|library| Self(library.into_raw())).map_err(reason)
    }

    pub fn symbol(self, name: &CStr) -> Option<Address> {
        // SAFETY: an open library, which stays open, and any symbol can be read as an address.
        unsafe {
            let library = ManuallyDrop::new(Library::from_raw(self.0));
            Address::new(*library.get::<*mut c_void>(name.to_bytes_with_nul()).ok()?)
        }
    }
}

/// Windows binds each call to a named library, so none can be put in front of another.
pub fn linked_symbol(_: &CStr) -> Option<Address> {
    None
}

pub fn is_loaded_after(_: usize, _: usize) -> bool {
    false
}

pub fn make_global(_: Address) {}

pub fn export_beside(_: Address, _: &CStr) -> Option<Address> {
    None
}

pub fn file_at(_: *const c_void) -> Option<PathBuf> {
    None
}

pub fn is_privileged() -> bool {
    false
}

/// `MEMORY_BASIC_INFORMATION`. `libc` has none of Windows' own interface.
#[repr(C)]
struct Region {
    start: usize,
    allocation: usize,
    first_protection: u32,
    #[cfg(target_pointer_width = "64")]
    partition: u16,
    size: usize,
    state: u32,
    protection: u32,
    kind: u32,
}

const MEM_COMMIT: u32 = 0x1000;
const MEM_IMAGE: u32 = 0x100_0000;
const PAGE_GUARD: u32 = 0x100;
const ANY_READABLE: u32 = 0xEE;
const ANY_EXECUTABLE: u32 = 0xF0;

#[link(name = "kernel32")]
unsafe extern "system" {
    fn VirtualQuery(address: *const c_void, region: *mut Region, size: usize) -> usize;
    fn GetSystemDirectoryW(name: *mut u16, room: u32) -> u32;
}

/// System32.
pub fn system_folder() -> PathBuf {
    let mut name = [0; 260];
    // SAFETY: the room is as large as said.
    let length = unsafe { GetSystemDirectoryW(name.as_mut_ptr(), name.len() as u32) };
    OsString::from_wide(name.get(..length as usize).unwrap_or_default()).into()
}

fn region_at(address: usize) -> Option<Region> {
    let mut region = MaybeUninit::<Region>::zeroed();
    // SAFETY: the address is only looked up, the room is as large as said, and zeros are a `Region`.
    let (size, region) = unsafe {
        (VirtualQuery(address as *const c_void, region.as_mut_ptr(), size_of::<Region>()), region.assume_init())
    };
    (size != 0 && region.state == MEM_COMMIT).then_some(region)
}

/// A number for the loaded file that holds `address`.
pub fn image_at(address: *const c_void) -> Option<usize> {
    region_at(address as usize).filter(|region| region.kind == MEM_IMAGE).map(|region| region.allocation)
}

/// The code from `address`' page on, if that is code of a loaded file.
pub fn code_at(address: usize) -> Option<Code> {
    let region =
        region_at(address).filter(|region| region.kind == MEM_IMAGE && region.protection & ANY_EXECUTABLE != 0)?;
    Some(Code { image: region.allocation, addresses: region.start..region.start + region.size })
}

/// Whether the byte at `address` is known to be readable.
pub fn is_readable(address: usize) -> bool {
    region_at(address)
        .is_some_and(|region| region.protection & ANY_READABLE != 0 && region.protection & PAGE_GUARD == 0)
}

/// The system's own words for why a library did not open.
fn reason(error: libloading::Error) -> String {
    match std::error::Error::source(&error) {
        Some(cause) => cause.to_string(),
        None => error.to_string(),
    }
}
