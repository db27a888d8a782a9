//! A function pointer without its type.

use core::ffi::c_void;
use core::ptr::NonNull;

#[derive(Clone, Copy, PartialEq)]
#[repr(transparent)]
pub struct Address(NonNull<c_void>);

// SAFETY: it points to code, which any thread may run.
unsafe impl Send for Address {}
// SAFETY: as above.
unsafe impl Sync for Address {}

impl Address {
    #[inline]
    pub const fn new(pointer: *mut c_void) -> Option<Self> {
        match NonNull::new(pointer) {
            Some(pointer) => Some(Self(pointer)),
            None => None,
        }
    }

    #[inline]
    pub const fn pointer(self) -> *mut c_void {
        self.0.as_ptr()
    }

    /// # Safety
    ///
    /// `F` is the pointer type of the function at this address.
    #[inline]
    pub unsafe fn typed<F: Copy>(self) -> F {
        const { assert!(size_of::<F>() == size_of::<Self>()) };
        // SAFETY: the caller's promise, and the sizes agree.
        unsafe { *(&raw const self).cast::<F>() }
    }
}
