//! Messages about the status of events.

use std::sync::{Arc, Mutex};

use super::dispatcher::{self, Id, Note, Watch};
use super::retained::{retain_event, retain_queue};
use super::{Error, Kind, Retained, Sender, lock};
use crate::c::*;
use crate::dynamic::table::functions::*;
use crate::info;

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
        let pending = Pending {
            // SAFETY: the caller's promise.
            event: unsafe { retain_event(event) }?,
            awaited: status,
            tag,
            sender: self.clone(),
        };
        if let Some(outcome) = pending.outcome(None) {
            pending.post(outcome);
            return Ok(());
        }
        // SAFETY: the caller's promise.
        unsafe { self.flush(event) }?;
        let id = dispatcher::add(Arc::new(Mutex::new(Some(pending))), Some(self.owner()))?;
        if self.has_receiver() {
            // A driver that refuses is no worse than one that skips the callback: polling serves.
            // SAFETY: the caller's promise; `user_data` points to nothing.
            unsafe { clSetEventCallback(event, status, Some(note_status), id.user_data()) };
        } else {
            dispatcher::cancel(id);
        }
        Ok(())
    }

    /// `event` and its queue are live.
    unsafe fn flush(&self, event: cl_event) -> Result<(), Error> {
        // SAFETY: the caller's promise.
        unsafe {
            let queue = info::event(event, info::CL_EVENT_COMMAND_QUEUE)?;
            if queue.is_null() {
                Ok(())
            } else if flush_blocks(queue) == Ok(true) {
                retain_queue(queue).map(|queue| self.flush_on_receipt(queue))
            } else {
                Error::check("clFlush", clFlush(queue))
            }
        }
    }
}

/// Oclgrind runs a queue to its end inside `clFlush`, so a flush here would never return if a
/// command waits for a user event that the caller sets next. Nor can another thread do it, since
/// Oclgrind's queues have no locks.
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
    tag: T,
    sender: Sender<T>,
}

impl<T> Pending<T> {
    /// The status to send, if it is time. Both sources count: a callback may be given the awaited
    /// status for a failed event, or come before a query shows the new status.
    fn outcome(&self, called_back: Option<cl_int>) -> Option<cl_int> {
        // SAFETY: the event is retained.
        let asked =
            unsafe { info::event(self.event.get(), info::CL_EVENT_COMMAND_EXECUTION_STATUS) };
        let known = [asked.ok(), called_back].into_iter().flatten();
        let failure = known.clone().find(|status| *status < CL_COMPLETE);
        let reached = known.min().filter(|status| *status <= self.awaited);
        // An event that cannot be asked, as on a lost device, would otherwise be awaited for ever.
        let unreadable = asked.err().map(|error| error.code());
        failure.or(reached.and(Some(self.awaited))).or(unreadable)
    }

    fn post(self, status: cl_int) {
        let event = self.event;
        self.sender.post(self.tag, Kind::Status { event, status });
    }
}

/// The lock makes a cancellation wait for a query, so the event is released when it returns.
impl<T: Send> Watch for Mutex<Option<Pending<T>>> {
    fn take(&self, note: Note) -> bool {
        let mut slot = lock(self);
        let outcome = match (&*slot, note) {
            (Some(pending), Note::Status(status)) => pending.outcome(Some(status)),
            (Some(pending), Note::Poll) => pending.outcome(None),
            _ => {
                let cancelled = slot.take();
                drop(slot);
                drop(cancelled);
                return true;
            }
        };
        let ended = outcome.and_then(|status| Some((slot.take()?, status)));
        drop(slot);
        ended
            .map(|(pending, status)| pending.post(status))
            .is_some()
    }
}
