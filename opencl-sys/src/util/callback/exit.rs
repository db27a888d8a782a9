//! Keeps this crate's threads out of the drivers while `exit` runs the drivers' destructors.

use core::cell::Cell;
use core::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant};
use std::{process, thread};

/// The calls of each kind that are under way.
pub static QUERIES: AtomicUsize = AtomicUsize::new(0);
pub static BUILDS: AtomicUsize = AtomicUsize::new(0);
static IS_EXITING: AtomicBool = AtomicBool::new(false);
/// The process that has the handler. A forked child inherits the counts, but not the threads.
static PROCESS: AtomicU32 = AtomicU32::new(0);

thread_local! {
    /// A driver may itself call `exit`.
    static IS_CALLING: Cell<bool> = const { Cell::new(false) };
}

/// A driver that loads its compiler during a build registers that compiler's destructors after our
/// handler, so they run before it. The exiting thread's own destructors run before any of them. The
/// main thread gets ours at start-up, since any thread may start the build.
#[cfg(target_os = "linux")]
#[used]
// SAFETY: the section holds functions to call at start-up, and this one needs nothing set up.
#[unsafe(link_section = ".init_array")]
static WATCH_MAIN_THREAD: extern "C" fn() = {
    struct EndOfThread;
    impl Drop for EndOfThread {
        fn drop(&mut self) {
            leave_the_drivers();
        }
    }
    thread_local!(static END_OF_THREAD: EndOfThread = const { EndOfThread });
    extern "C" fn watch() {
        // SAFETY: it takes no argument and cannot fail.
        if unsafe { libc::syscall(libc::SYS_gettid) } as u32 == process::id() {
            let _ = END_OF_THREAD.try_with(|_| {});
        }
    }
    watch
};

/// Runs `call`, which must not panic, and has `exit` wait for it. `None` once that has begun.
pub fn unless_exiting<R>(calls: &AtomicUsize, call: impl FnOnce() -> R) -> Option<R> {
    calls.fetch_add(1, SeqCst);
    IS_CALLING.set(true);
    let result = (!IS_EXITING.load(SeqCst)).then(call);
    IS_CALLING.set(false);
    calls.fetch_sub(1, SeqCst);
    result
}

/// Call it once a driver is loaded: the last handler to be registered is the first to run.
/// Windows needs none, since it ends the other threads before it tells the drivers.
pub fn install_handler() {
    #[cfg(unix)]
    if PROCESS.load(SeqCst) == 0 && PROCESS.swap(process::id(), SeqCst) == 0 {
        // SAFETY: the handler may run on any thread, and does not unwind.
        unsafe { libc::atexit(leave_the_drivers) };
    }
}

/// Whether this process was forked from one that had begun to await something.
pub fn is_forked() -> bool {
    ![0, process::id()].contains(&PROCESS.load(SeqCst))
}

#[cfg_attr(windows, expect(dead_code))]
extern "C" fn leave_the_drivers() {
    if IS_EXITING.swap(true, SeqCst) || is_forked() || IS_CALLING.get() {
        return;
    }
    // A call may be stuck behind the thread that exits.
    for (calls, seconds) in [(&QUERIES, 1), (&BUILDS, 60)] {
        let deadline = Instant::now() + Duration::from_secs(seconds);
        while calls.load(SeqCst) != 0 && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(1));
        }
    }
}
