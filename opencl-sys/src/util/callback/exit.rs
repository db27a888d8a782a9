//! Keeps this crate's threads out of the drivers while `exit` runs the drivers' destructors.

use core::cell::Cell;
use core::sync::atomic::Ordering::SeqCst;
use core::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize};
use std::time::{Duration, Instant};
use std::{process, thread};

/// Calls of one kind that are under way.
pub struct Calls {
    running: AtomicUsize,
    /// A call may be stuck behind the thread that exits.
    patience: Duration,
}

pub static QUERIES: Calls = Calls::new(Duration::from_secs(1));
pub static BUILDS: Calls = Calls::new(Duration::from_secs(60));

static IS_EXITING: AtomicBool = AtomicBool::new(false);
/// The process that has the handler. A forked child inherits the counts, but not the threads.
static PROCESS: AtomicU32 = AtomicU32::new(0);

thread_local! {
    /// A driver may itself call `exit`.
    static IS_CALLING: Cell<bool> = const { Cell::new(false) };
    static END_OF_MAIN: EndOfMain = const { EndOfMain };
}

/// A driver that loads its compiler during a build registers that compiler's destructors after our
/// handler, so they run before it. The exiting thread's own destructors run before any of them.
struct EndOfMain;

impl Drop for EndOfMain {
    fn drop(&mut self) {
        BUILDS.wait();
    }
}

impl Calls {
    const fn new(patience: Duration) -> Self {
        let running = AtomicUsize::new(0);
        Self { running, patience }
    }

    /// Runs `call`, which must not panic, and has `exit` wait for it. `None` once that has begun.
    pub fn unless_exiting<R>(&self, call: impl FnOnce() -> R) -> Option<R> {
        self.running.fetch_add(1, SeqCst);
        IS_CALLING.set(true);
        let result = (!IS_EXITING.load(SeqCst)).then(call);
        IS_CALLING.set(false);
        self.running.fetch_sub(1, SeqCst);
        result
    }

    fn wait(&self) {
        if PROCESS.load(SeqCst) != process::id() || IS_CALLING.get() {
            return;
        }
        let start = Instant::now();
        while self.running.load(SeqCst) != 0 && start.elapsed() < self.patience {
            thread::sleep(Duration::from_millis(1));
        }
    }
}

/// Call it once a driver is loaded: the last handler to be registered is the first to run.
///
/// Windows needs none, since it ends the other threads before it tells the drivers.
pub fn install_handler() {
    unsafe extern "C" {
        fn atexit(handler: extern "C" fn()) -> core::ffi::c_int;
    }
    if cfg!(unix) && PROCESS.load(SeqCst) == 0 && PROCESS.swap(process::id(), SeqCst) == 0 {
        // SAFETY: the handler may run on any thread, and does not unwind.
        unsafe { atexit(leave_the_drivers) };
    }
}

/// As [`install_handler`], before a build.
pub fn install_handler_for_builds() {
    install_handler();
    // Any other thread may end while the process goes on, and must not wait then.
    if cfg!(unix) && thread::current().name() == Some("main") {
        let _ = END_OF_MAIN.try_with(|_| {});
    }
}

extern "C" fn leave_the_drivers() {
    IS_EXITING.store(true, SeqCst);
    QUERIES.wait();
    BUILDS.wait();
}
