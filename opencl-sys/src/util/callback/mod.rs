//! OpenCL's callbacks as messages that the program takes on its own thread.
//!
//! A driver calls back on any thread, and a blocking call there can deadlock it. Here the code that
//! it calls only leaves a note, which one thread of this crate turns into a [`Message`]. Whoever
//! takes that may block and call OpenCL. A registration that fails sends nothing.
//!
//! Start with [`channel`], or await one event with [`completion`].

mod builds;
mod channel;
mod completion;
mod dispatcher;
mod events;
mod exit;
mod message;
mod objects;
mod pool;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{mem, thread};

pub use crate::error::Error;
pub use channel::{Receiver, Sender, channel};
pub use completion::{Completion, completion};
pub use message::{Build, Kind, Message, Retained};
pub use objects::ContextErrors;

/// Names a channel to the threads that work for it.
type Owner = usize;

/// No lock here is held while the user's code runs, so poison says nothing about the data.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs a hook, waker, `clone` or `drop` of the user's, whose panic must not stop other deliveries.
fn shielded<R>(work: impl FnOnce() -> R) -> Option<R> {
    let discard = |panic| catch_unwind(AssertUnwindSafe(|| drop(panic))).map_err(mem::forget);
    catch_unwind(AssertUnwindSafe(work)).map_err(discard).ok()
}

fn spawn(thread: thread::Builder, work: fn()) -> Result<(), Error> {
    thread.spawn(work).map(drop).map_err(|_| Error::new("std::thread::spawn", crate::c::CL_OUT_OF_HOST_MEMORY))
}
