//! Messages about the status of events.

use std::sync::{Arc, Mutex};

use super::dispatcher::{self, Id, Note, Watch};
use super::retained::retain_event;
use super::{Error, Kind, Retained, Sender, exit, lock, shielded};
use crate::c::*;
use crate::dynamic::table::functions::*;
use crate::info;

/// An event that cannot be asked, as on a lost device, would be awaited for ever, so it counts as
/// failed after this many queries in a row. One failure says nothing: the command may still run.
const MOST_FAILED_QUERIES: u8 = 5;

impl<T: Send + 'static> Sender<T> {
    /// Sends [`Kind::Status`] when `event` has completed or failed.
    ///
    /// # Safety
    ///
    /// As for [`on_status`](Self::on_status).
    pub unsafe fn on_complete(&self, event: cl_event, tag: T) -> Result<(), Error> {
        // SAFETY: the caller's promise.
        unsafe { self.on_status(event, CL_COMPLETE, tag) }
    }

    /// Sends [`Kind::Status`] when `event` has failed, or has reached or passed `status`:
    /// `CL_SUBMITTED`, `CL_RUNNING` or `CL_COMPLETE`. It works on OpenCL 1.0 too.
    ///
    /// The event is retained, and its queue is flushed. As always in OpenCL, other queues that the
    /// command waits for are the caller's to flush.
    ///
    /// # Safety
    ///
    /// During the call `event` is live, and so is its queue unless the command has ended.
    pub unsafe fn on_status(&self, event: cl_event, status: cl_int, tag: T) -> Result<(), Error> {
        if !(CL_COMPLETE..=CL_SUBMITTED).contains(&status) {
            return Err(Error::new("clSetEventCallback", CL_INVALID_VALUE));
        }
        let mut pending = Pending {
            // SAFETY: the caller's promise.
            event: unsafe { retain_event(event) }?,
            awaited: status,
            failed_queries: 0,
            tag,
            sender: self.clone(),
        };
        if let Some(outcome) = pending.outcome(Some(pending.ask()), None) {
            let (event, status) = (pending.event, outcome);
            self.post(pending.tag, Kind::Status { event, status });
            return Ok(());
        }
        // SAFETY: the caller's promise.
        let will_run = unsafe { flush(event) }?;
        exit::install_handler();
        let id = dispatcher::add(Arc::new(Mutex::new(Some(pending))), Some(self.owner()))?;
        if !self.has_receiver() {
            dispatcher::cancel(id);
            return Ok(());
        }
        // A driver that refuses is no worse than one that skips the callback: polling serves.
        // SAFETY: the caller's promise; `user_data` points to nothing.
        unsafe { clSetEventCallback(event, status, Some(note_status), id.user_data()) };
        if !will_run {
            self.run_on_receipt(id);
        }
        Ok(())
    }
}

/// Tells whether the command now needs no more help. `event` and its queue are live.
unsafe fn flush(event: cl_event) -> Result<bool, Error> {
    // SAFETY: the caller's promise.
    unsafe {
        let queue = info::event(event, info::CL_EVENT_COMMAND_QUEUE)?;
        if queue.is_null() {
            Ok(true)
        } else if flush_blocks(queue) == Ok(true) {
            Ok(false)
        } else {
            Error::check("clFlush", clFlush(queue)).map(|()| true)
        }
    }
}

/// Oclgrind runs a queue to its end inside `clFlush`, so a flush here would never return if a
/// command waits for a user event that the caller sets next. Nor can another thread do it, since
/// Oclgrind's queues have no locks. So the receiver calls `clWaitForEvents`, which runs no more
/// than the command needs.
///
/// `queue` is live.
unsafe fn flush_blocks(queue: cl_command_queue) -> Result<bool, Error> {
    // SAFETY: the caller's promise; a queue keeps its device alive.
    unsafe {
        let device = info::queue(queue, info::CL_QUEUE_DEVICE)?;
        let platform = info::device(device, info::CL_DEVICE_PLATFORM)?;
        Ok(info::platform(platform, info::CL_PLATFORM_NAME)? == "Oclgrind")
    }
}

extern "system" fn note_status(_: cl_event, status: cl_int, user_data: *mut c_void) {
    dispatcher::leave_note(Id::of(user_data), Note::Status(status));
}

struct Pending<T> {
    event: Retained<cl_event>,
    awaited: cl_int,
    failed_queries: u8,
    tag: T,
    sender: Sender<T>,
}

impl<T> Pending<T> {
    fn ask(&self) -> Result<cl_int, Error> {
        // SAFETY: the event is retained.
        unsafe { info::event(self.event.get(), info::CL_EVENT_COMMAND_EXECUTION_STATUS) }
    }

    fn ask_in_background(&self) -> Option<Result<cl_int, Error>> {
        exit::QUERIES.unless_exiting(|| self.ask())
    }

    /// The status to send, if it is time. Both sources count: a callback may be given the awaited
    /// status for a failed event, or come before a query shows the new status.
    fn outcome(&mut self, asked: Option<Result<cl_int, Error>>, called_back: Option<cl_int>) -> Option<cl_int> {
        let (asked, error) = (asked.and_then(Result::ok), asked.and_then(Result::err));
        self.failed_queries = error.map_or(0, |_| self.failed_queries + 1);
        let unreadable = error.filter(|_| self.failed_queries == MOST_FAILED_QUERIES);
        let reported = [asked, called_back].into_iter().flatten();
        let failure = reported.clone().find(|status| *status < CL_COMPLETE);
        let reached = reported.min().filter(|status| *status <= self.awaited);
        let known = failure.or(reached.and(Some(self.awaited)));
        known.or(unreadable.map(|error| error.code()))
    }
}

/// Runs the command on this thread, without the lock: that would hold up other deliveries.
fn run<T>(slot: &Mutex<Option<Pending<T>>>) {
    // SAFETY: the event is retained while it is pending.
    let retain = |pending: &Pending<T>| unsafe { retain_event(pending.event.get()) }.ok();
    let event = lock(slot).as_ref().and_then(retain);
    if let Some(event) = event {
        // SAFETY: the event is retained. Oclgrind ends every command before it frees their queue.
        unsafe { clWaitForEvents(1, &event.get()) };
    }
}

/// Whoever finds the slot empty knows that the event is in the inbox or released. So a receiver's
/// drop leaves no OpenCL call behind, and `Note::Run` leaves no message on its way.
impl<T: Send> Watch for Mutex<Option<Pending<T>>> {
    fn take(&self, note: Note) -> bool {
        let is_receiver = matches!(note, Note::Run);
        if is_receiver {
            run(self);
        }
        let mut slot = lock(self);
        let outcome = match (&mut *slot, note) {
            (Some(pending), Note::Status(status)) => pending.outcome(pending.ask_in_background(), Some(status)),
            (Some(pending), Note::Poll) => pending.outcome(pending.ask_in_background(), None),
            (Some(pending), Note::Run) => pending.outcome(Some(pending.ask()), None),
            _ => {
                let cancelled = slot.take();
                drop(slot);
                drop(cancelled);
                return true;
            }
        };
        let Some((pending, status)) = outcome.and_then(|status| Some((slot.take()?, status))) else {
            return false;
        };
        let (event, sender) = (pending.event, pending.sender);
        let unwanted = sender.deposit(pending.tag, Kind::Status { event, status });
        drop(slot);
        shielded(|| drop(unwanted));
        // A hook that receives would otherwise nest once for each pending command.
        if !is_receiver {
            sender.wake();
        }
        true
    }
}
