//! Loads the real library, so that `dlopen` can tell this request from the program's.

use std::cell::Cell;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

static HAS_TRIED: AtomicBool = AtomicBool::new(false);

thread_local! {
    pub static IS_LOADING: Cell<bool> = const { Cell::new(false) };
}

/// No lock is held, since a loader or a driver may call an export while it is being loaded.
#[inline]
pub fn load_once() {
    if !HAS_TRIED.load(Relaxed) {
        load();
    }
}

#[cold]
fn load() {
    if !IS_LOADING.replace(true) {
        // Without a library, each call fails by itself.
        let _ = opencl_sys::load();
        IS_LOADING.set(false);
        HAS_TRIED.store(true, Relaxed);
    }
}
