//! Keeps an object alive until its message has been handled.

use core::mem::ManuallyDrop;

use super::Error;
use crate::c::*;
use crate::dynamic::table::functions::*;

type Count<H> = unsafe extern "system" fn(H) -> cl_int;

/// One reference to an OpenCL object, released on drop.
#[derive(Debug)]
pub struct Retained<H: Copy> {
    handle: H,
    release: Count<H>,
}

// SAFETY: `H` is a handle, and any thread may release one.
unsafe impl<H: Copy> Send for Retained<H> {}
// SAFETY: a shared reference only gives out the handle.
unsafe impl<H: Copy> Sync for Retained<H> {}

impl<H: Copy> Retained<H> {
    /// The handle, which is live as long as `self` is.
    pub fn get(&self) -> H {
        self.handle
    }

    /// The handle, which the caller now has to release.
    pub fn into_raw(self) -> H {
        ManuallyDrop::new(self).handle
    }

    /// Takes over the caller's reference.
    pub(super) unsafe fn adopt(handle: H, release: Count<H>) -> Self {
        Self { handle, release }
    }
}

macro_rules! retain {
    ($($name:ident($type:ty): $retain:ident, $release:ident;)*) => {$(
        /// Adds a reference to a live object.
        pub(super) unsafe fn $name(handle: $type) -> Result<Retained<$type>, Error> {
            // SAFETY: the caller's promise; the new reference is ours.
            unsafe {
                Error::check(stringify!($retain), $retain(handle))?;
                Ok(Retained::adopt(handle, $release))
            }
        }
    )*};
}

retain! {
    retain_context(cl_context): clRetainContext, clReleaseContext;
    retain_event(cl_event): clRetainEvent, clReleaseEvent;
    retain_program(cl_program): clRetainProgram, clReleaseProgram;
}

impl<H: Copy> Drop for Retained<H> {
    fn drop(&mut self) {
        // SAFETY: this reference is ours.
        unsafe { (self.release)(self.handle) };
    }
}
