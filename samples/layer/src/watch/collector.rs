//! A thread that collects the layer's events while the program awaits a destructor callback.
//!
//! An event keeps its queue, its context and on some drivers its buffers alive, and a program that
//! waits for their end makes no call in which the layer could let go of it.

use crate::state::Session;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst};
use std::time::Duration;
use std::{process, thread};

const INTERVAL: Duration = Duration::from_millis(5);

static HAS_EXIT_HANDLER: AtomicBool = AtomicBool::new(false);
static IS_EXITING: AtomicBool = AtomicBool::new(false);
/// The process whose thread is in the driver, or 0. A forked child has no such thread to wait for.
static BUSY: AtomicU32 = AtomicU32::new(0);

/// Calls `collect` now and then, until every destructor callback has run.
pub fn start(session: &'static Session, collect: fn(&Session)) {
    let destructors = &session.device_times.destructors;
    if std::mem::replace(&mut destructors.lock().has_collector, true) {
        return;
    }
    if !HAS_EXIT_HANDLER.swap(true, SeqCst) {
        // SAFETY: the library stays loaded.
        unsafe { libc::atexit(stop) };
    }
    let goes_on = move || {
        let mut destructors = destructors.lock();
        destructors.has_collector = destructors.awaited > 0;
        destructors.has_collector
    };
    let run = move || {
        while goes_on() {
            thread::sleep(INTERVAL);
            BUSY.store(process::id(), SeqCst);
            if !IS_EXITING.load(SeqCst) {
                collect(session);
            }
            BUSY.store(0, SeqCst);
        }
    };
    if thread::Builder::new().name("trace-layer".into()).spawn(run).is_err() {
        destructors.lock().has_collector = false;
    }
}

/// Runs before the driver's handlers, which are older. The wait is limited, since a callback on the
/// thread may be what called `exit`.
extern "C" fn stop() {
    IS_EXITING.store(true, SeqCst);
    (0..200).take_while(|_| BUSY.load(SeqCst) == process::id()).for_each(|_| thread::sleep(INTERVAL));
}
