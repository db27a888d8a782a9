//! OpenCL's callbacks as messages that the program takes on its own thread.
//!
//! A driver calls back on any thread, and a blocking call there can deadlock it. Here the code that
//! the driver calls only leaves a note. Whoever takes the [`Message`] may block and call OpenCL.
//!
//! ```
//! use opencl_sys::callback::{self, Kind};
//! use opencl_sys::*;
//!
//! unsafe fn report(events: &[cl_event]) -> Result<(), callback::Error> {
//!     let (sender, receiver) = callback::channel();
//!     for (index, &event) in events.iter().enumerate() {
//!         unsafe { sender.on_complete(event, index) }?;
//!     }
//!     drop(sender); // The loop then ends after the last message.
//!     for message in receiver.iter() {
//!         if let Kind::Status { status, .. } = message.kind {
//!             println!("command {} ended with {status}", message.tag);
//!         }
//!     }
//!     Ok(())
//! }
//! ```
//!
//! A registration that returns `Ok` gives exactly one message, and one that fails gives none.
//! [`completion`] awaits a single event.
//!
//! While anything is awaited, one thread of this crate passes the notes on. It also asks for the
//! status of pending events, because drivers skip callbacks, those of failed events above all.

mod builds;
mod channel;
mod completion;
mod context_errors;
mod destructors;
mod dispatcher;
mod events;
mod exit;
mod message;
mod retained;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{io, mem};

pub use crate::error::Error;
pub use channel::{Receiver, Sender, channel};
pub use completion::{Completion, completion};
pub use context_errors::ContextErrors;
pub use message::{Build, Kind, Message};
pub use retained::Retained;

/// No lock here is held while the user's code runs, so poison says nothing about the data.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs a hook, waker, `clone` or `drop` of the user's, whose panic must not stop other deliveries.
fn shielded<R>(work: impl FnOnce() -> R) -> Option<R> {
    let discard = |panic| catch_unwind(AssertUnwindSafe(|| drop(panic))).map_err(mem::forget);
    catch_unwind(AssertUnwindSafe(work)).map_err(discard).ok()
}

fn no_thread(_: io::Error) -> Error {
    Error::new("std::thread::spawn", crate::c::CL_OUT_OF_HOST_MEMORY)
}
