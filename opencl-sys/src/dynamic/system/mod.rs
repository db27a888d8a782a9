//! What the operating system and its dynamic linker tell and do. None of it knows OpenCL.

use core::ops::Range;

#[cfg(all(unix, not(target_vendor = "apple")))]
mod elf;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;

/// A stretch of executable memory in a loaded program or library.
#[derive(Clone)]
pub struct Code {
    /// The same number for all the code of one file.
    pub image: usize,
    pub addresses: Range<usize>,
}

/// Readability is the same throughout an aligned block of this many bytes, on every system.
pub const SMALLEST_PAGE: usize = 4096;

/// Whether `address` is in the program or library that this crate is built into.
pub fn is_in_this_image(address: *const core::ffi::c_void) -> bool {
    let image = image_at(address);
    image.is_some() && image == image_at(this_image())
}

/// An address in the program or library that this crate is built into.
fn this_image() -> *const core::ffi::c_void {
    static HERE: u8 = 1;
    (&raw const HERE).cast()
}
