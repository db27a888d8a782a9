//! Gives each process a session of its own, and writes the report when the process ends.

use crate::state::Session;
use crate::write::report;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering::SeqCst};

static SESSION: AtomicPtr<Session> = AtomicPtr::new(null_mut());
static HAS_HANDLERS: AtomicBool = AtomicBool::new(false);
static IS_FORKED: AtomicBool = AtomicBool::new(false);

fn started() -> Option<&'static Session> {
    // SAFETY: a session that was published is never freed.
    unsafe { SESSION.load(SeqCst).as_ref() }
}

#[inline]
pub fn session() -> &'static Session {
    started().unwrap_or_else(start)
}

/// Takes no lock, which a child could inherit from a thread that it does not have.
#[cold]
fn start() -> &'static Session {
    if !HAS_HANDLERS.swap(true, SeqCst) {
        // SAFETY: neither handler calls OpenCL.
        unsafe {
            #[cfg(unix)]
            libc::pthread_atfork(None, None, Some(forget_parent));
            #[cfg(not(all(target_os = "linux", target_env = "gnu")))]
            libc::atexit(finish);
        }
    }
    let new = Box::into_raw(Box::new(Session::new(IS_FORKED.load(SeqCst))));
    // SAFETY: `new` is either published or still this thread's alone.
    unsafe {
        match SESSION.compare_exchange(null_mut(), new, SeqCst, SeqCst) {
            Ok(_) => (*new).announce(),
            Err(_) => drop(Box::from_raw(new)),
        }
    }
    session()
}

/// The parent's objects are not the child's leaks, and its locks may be held for good.
#[cfg(unix)]
extern "C" fn forget_parent() {
    SESSION.store(null_mut(), SeqCst);
    IS_FORKED.store(true, SeqCst);
    crate::state::totals::forget_thread();
}

extern "C" fn finish() {
    if let Some(session) = started() {
        report::write_once(session);
    }
}

/// What C++ statics release at exit is no leak. Those of a shared library end with its destructors,
/// and glibc runs a handler that is added during the destructors after them all.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[used]
#[unsafe(link_section = ".fini_array")]
static FINISH_LAST: extern "C" fn() = {
    unsafe extern "C" {
        safe fn on_exit(handler: extern "C" fn(i32, usize), argument: usize) -> i32;
    }
    extern "C" fn handler(_: i32, _: usize) {
        finish();
    }
    extern "C" fn add_handler() {
        if on_exit(handler, 0) != 0 {
            finish();
        }
    }
    add_handler
};
