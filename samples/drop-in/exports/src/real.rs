//! Opens the real library, in a way that `dlopen` can tell from the program's requests.

use std::cell::Cell;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

static HAS_TRIED: AtomicBool = AtomicBool::new(false);

thread_local! {
    pub static WANTS_THE_REAL_ONE: Cell<bool> = const { Cell::new(false) };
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
    if !WANTS_THE_REAL_ONE.get() {
        // Without a library, each call fails by itself.
        let _ = past_own_dlopen(opencl_sys::load);
        HAS_TRIED.store(true, Relaxed);
    }
}

/// The real library's function `name`, if it has one.
///
/// # Safety
///
/// `F` is that function's type.
pub unsafe fn symbol<F: Copy>(name: &str) -> Option<F> {
    // A preloaded library may have only some functions. A linked call would go on to the next that has this one.
    #[cfg(target_os = "linux")]
    // SAFETY: the handle is never closed, and `F` is the caller's promise.
    unsafe {
        let next = std::mem::ManuallyDrop::new(libloading::os::unix::Library::from_raw(libc::RTLD_NEXT));
        if let Ok(symbol) = next.get::<F>(name.as_bytes()) {
            return Some(*symbol);
        }
    }
    // SAFETY: the library is loaded already, and stays so. `F` is the caller's promise.
    past_own_dlopen(|| unsafe {
        let library = libloading::Library::new(opencl_sys::load().ok()?.path()).ok()?;
        Some(*library.get(name.as_bytes()).ok()?)
    })
}

pub fn past_own_dlopen<T>(open: impl FnOnce() -> T) -> T {
    let before = WANTS_THE_REAL_ONE.replace(true);
    let opened = open();
    WANTS_THE_REAL_ONE.set(before);
    opened
}
