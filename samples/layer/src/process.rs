//! Gives each process a session of its own, and writes the report when the process ends.

use crate::state::Session;
use crate::write::report;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering::SeqCst};
#[cfg(unix)]
use {crate::state::objects::Frozen, std::cell::Cell, std::mem::ManuallyDrop};

static SESSION: AtomicPtr<Session> = AtomicPtr::new(null_mut());
static HAS_HANDLERS: AtomicBool = AtomicBool::new(false);
/// In a forked child, its copy of the session of the last ancestor that had one.
static PARENT: AtomicPtr<Session> = AtomicPtr::new(null_mut());

#[cfg(unix)]
thread_local! {
    /// Held during a fork. With no destructor, it also serves a thread that is ending.
    static FROZEN: Cell<Option<ManuallyDrop<Frozen<'static>>>> = const { Cell::new(None) };
}

fn started() -> Option<&'static Session> {
    // SAFETY: a session that was published is never freed.
    unsafe { SESSION.load(SeqCst).as_ref() }
}

fn parent() -> Option<&'static Session> {
    // SAFETY: it was published.
    unsafe { PARENT.load(SeqCst).as_ref() }
}

#[inline]
pub fn session() -> &'static Session {
    started().unwrap_or_else(start)
}

/// Takes no lock, which a child could inherit from a thread that it does not have.
#[cold]
fn start() -> &'static Session {
    if !HAS_HANDLERS.swap(true, SeqCst) {
        // SAFETY: no handler calls OpenCL.
        unsafe {
            #[cfg(unix)]
            libc::pthread_atfork(Some(freeze), Some(thaw), Some(leave_parent));
            #[cfg(not(all(target_os = "linux", target_env = "gnu")))]
            libc::atexit(finish);
        }
    }
    let new = Session::new(parent().is_some());
    parent().inspect(|parent| new.objects.inherit(&parent.objects));
    let new = Box::into_raw(Box::new(new));
    // SAFETY: `new` is either published or still this thread's alone.
    unsafe {
        match SESSION.compare_exchange(null_mut(), new, SeqCst, SeqCst) {
            Ok(_) => (*new).announce(),
            Err(_) => drop(Box::from_raw(new)),
        }
    }
    session()
}

/// A child reads its parent's objects, so no other thread may be changing them at the fork.
#[cfg(unix)]
extern "C" fn freeze() {
    FROZEN.set(started().or_else(parent).map(|session| ManuallyDrop::new(session.objects.freeze())));
}

#[cfg(unix)]
extern "C" fn thaw() {
    drop(FROZEN.take().map(ManuallyDrop::into_inner));
}

/// The parent's objects are not the child's leaks, and its other locks may be held for good.
#[cfg(unix)]
extern "C" fn leave_parent() {
    thaw();
    if started().is_some() {
        PARENT.store(SESSION.swap(null_mut(), SeqCst), SeqCst);
    }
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
