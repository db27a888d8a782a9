//! Messages about the status of events.

use core::{cell::Cell, ptr::null_mut};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::dispatcher::{self, Note};
use super::{Error, Kind, Retained, Sender, exit, lock, message::retain};
use crate::dynamic::{Held, table::functions::*};
use crate::{c::*, check, info};

/// An event that cannot be asked, as on a lost device, would be awaited for ever, so it counts as
/// failed after this many queries in a row. One failure says nothing: the command may still run.
const MOST_FAILED_QUERIES: u8 = 5;
/// Intel's CPU runtime answers `CL_COMPLETE` for a failed command, and only its callback tells the
/// truth. So that answer waits this long for a callback that is due.
const WAIT_FOR_CALLBACK: Duration = Duration::from_millis(250);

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

    /// Sends one [`Kind::Status`] when `event` has failed, or has reached or passed `status`:
    /// `CL_SUBMITTED`, `CL_RUNNING` or `CL_COMPLETE`. It works on OpenCL 1.0 too.
    ///
    /// This retains the event and calls `clFlush` on its queue, so it blocks where that would. As
    /// always in OpenCL, other queues that the command waits for are the caller's to flush.
    ///
    /// # Safety
    ///
    /// During the call `event` is live, and so is its queue unless the command has ended.
    pub unsafe fn on_status(&self, event: cl_event, status: cl_int, tag: T) -> Result<(), Error> {
        if !(CL_COMPLETE..=CL_SUBMITTED).contains(&status) {
            return Err(Error::new("clSetEventCallback", CL_INVALID_VALUE));
        }
        // SAFETY: the caller's promise, which covers the queue while the status is not reached.
        unsafe {
            let retained = retain!(event, clRetainEvent, clReleaseEvent)?;
            let (seen, failed_queries) = (CL_QUEUED, 0);
            let mut awaited = Awaited { held: None, event: retained, status, seen, failed_queries, callback_due: None };
            if !awaited.ask() {
                let queue = info::event(event, info::CL_EVENT_COMMAND_QUEUE)?;
                awaited.held = Held::new(queue, event, dispatcher::poll_now);
                if !queue.is_null() {
                    check!(clFlush(queue))?;
                    awaited.ask();
                    awaited.held.take_if(|_| awaited.seen != CL_QUEUED);
                }
            }
            if awaited.seen == CL_COMPLETE {
                awaited.see(called_back_at_once(event));
            }
            if awaited.seen <= status {
                self.post(tag, awaited.into_kind());
                return Ok(());
            }
            exit::install_handler();
            let is_held = awaited.held.is_some();
            awaited.callback_due = (!is_held).then_some(None);
            let pending = Mutex::new(Some((awaited, tag, self.clone())));
            let user_data = dispatcher::add(Some(self.owner()), Arc::new(move |note| look(&pending, note)))?;
            if !self.has_receiver() {
                dispatcher::cancel(user_data.addr());
            } else if !is_held && clSetEventCallback(event, status, Some(note_status), user_data) != CL_SUCCESS {
                // No other callback is due, and polling serves.
                note_status(event, CL_QUEUED, user_data);
            }
        }
        Ok(())
    }
}

extern "system" fn note_status(_: cl_event, status: cl_int, user_data: *mut c_void) {
    dispatcher::leave_note(user_data.addr(), Note::Look(Some(status)));
}

/// The status of an ended event, from a driver that calls back inside the registration.
unsafe fn called_back_at_once(event: cl_event) -> cl_int {
    thread_local!(static STATUS: Cell<(cl_event, cl_int)> = const { Cell::new((null_mut(), CL_COMPLETE)) });
    extern "system" fn keep(event: cl_event, status: cl_int, _: *mut c_void) {
        STATUS.set((event, status));
    }
    STATUS.set((event, CL_COMPLETE));
    // SAFETY: the event is live, and the callback may come on any thread at any time.
    unsafe { clSetEventCallback(event, CL_COMPLETE, Some(keep), null_mut()) };
    Some(STATUS.get()).filter(|(about, _)| *about == event).map_or(CL_COMPLETE, |(_, status)| status)
}

/// Whoever finds `pending` empty knows that its event is in the mailbox or released.
fn look<T>(pending: &Mutex<Option<(Awaited, T, Sender<T>)>>, note: Note) -> bool {
    let mut pending = lock(pending);
    let (Some((awaited, ..)), Note::Look(called_back)) = (&mut *pending, note) else {
        let cancelled = pending.take();
        drop((pending, cancelled));
        return true;
    };
    awaited.callback_due.take_if(|_| called_back.is_some());
    // Both count: a callback may give the awaited status for a failed event, or come before a query shows it.
    let is_due = exit::unless_exiting(&exit::QUERIES, || awaited.ask()).unwrap_or(false);
    let is_due = called_back.is_some_and(|status| awaited.see(status)) || is_due;
    if let Some((awaited, tag, sender)) = pending.take_if(|_| is_due) {
        sender.post_and_unlock(tag, awaited.into_kind(), pending);
    }
    is_due
}

struct Awaited {
    /// Set where the event is only polled.
    held: Option<Held>,
    event: Retained<cl_event>,
    status: cl_int,
    /// The furthest status so far, or the first failure.
    seen: cl_int,
    failed_queries: u8,
    /// Set while the driver owes a callback, with the time at which a query first said complete.
    callback_due: Option<Option<Instant>>,
}

impl Awaited {
    /// Tells whether the message is due.
    fn see(&mut self, status: cl_int) -> bool {
        self.seen = if self.seen < CL_COMPLETE { self.seen } else { self.seen.min(status) };
        self.seen <= self.status
    }

    fn ask(&mut self) -> bool {
        // SAFETY: the event is retained.
        let asked = unsafe { info::event(self.event.get(), info::CL_EVENT_COMMAND_EXECUTION_STATUS) };
        self.failed_queries = asked.map_or(self.failed_queries + 1, |_| 0);
        if let (Ok(CL_COMPLETE), Some(since)) = (asked, &mut self.callback_due) {
            if since.get_or_insert_with(Instant::now).elapsed() < WAIT_FOR_CALLBACK {
                return false;
            }
        }
        let is_lost = self.failed_queries == MOST_FAILED_QUERIES;
        self.see(asked.unwrap_or_else(|error| if is_lost { error.code() } else { CL_QUEUED }))
    }

    fn into_kind(self) -> Kind {
        Kind::Status { event: self.event, status: if self.seen < CL_COMPLETE { self.seen } else { self.status } }
    }
}
