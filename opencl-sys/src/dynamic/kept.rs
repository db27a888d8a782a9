//! A value that is learnt once and never freed.

use core::marker::PhantomData;
use core::ptr;
use core::sync::atomic::AtomicPtr;
use core::sync::atomic::Ordering::{AcqRel, Acquire};

/// Unlike `OnceLock`, it has no lock to be left held by a fork, and adds little to a build.
pub struct Kept<T> {
    /// Null, or a leaked box. Untyped, so that the atomic's code is compiled once for all types.
    value: AtomicPtr<core::ffi::c_void>,
    shared: PhantomData<*mut T>,
}

// SAFETY: one thread makes the value, and all others borrow it.
unsafe impl<T: Send + Sync> Sync for Kept<T> {}
// SAFETY: as above.
unsafe impl<T: Send + Sync> Send for Kept<T> {}

impl<T> Kept<T> {
    pub const fn new() -> Self {
        Self { value: AtomicPtr::new(ptr::null_mut()), shared: PhantomData }
    }

    #[inline]
    pub fn get(&self) -> Option<&T> {
        let value = self.value.load(Acquire) as *const T;
        // SAFETY: a box that is never freed or written to again.
        if value.is_null() { None } else { Some(unsafe { &*value }) }
    }

    /// Keeps `value`, unless another thread's came first.
    pub fn set(&self, value: T) -> &T {
        let new = Box::into_raw(Box::new(value));
        // SAFETY: as in `get`; a box that lost the race is still this thread's alone.
        unsafe {
            match self.value.compare_exchange(ptr::null_mut(), new as _, AcqRel, Acquire) {
                Ok(_) => &*new,
                Err(first) => {
                    drop(Box::from_raw(new));
                    &*(first as *const T)
                }
            }
        }
    }
}
