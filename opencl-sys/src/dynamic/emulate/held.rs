//! Commands that are awaited without a callback, on OpenCL 1.1.
//!
//! There, a callback on an event that fails before it reaches the device can keep that failure from
//! the commands after it, which then never end. Without a callback, a command that a user event held
//! back needs another flush, and a flush from a thread that the program does not expect can crash the
//! driver. So the thread that sets a user event makes that flush.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use crate::c::*;
use crate::dynamic::function::Function;
use crate::dynamic::subject::Subject;
use crate::dynamic::table::functions::*;
use crate::dynamic::{query, routes};

/// The event of each `Held`, by the addresses of its queue and of its `Event`.
type Commands = BTreeMap<(usize, usize), Arc<Event>>;

/// A retained event, which can be asked while the lock is free: a layer's hook may call the crate.
struct Event(usize);

impl Drop for Event {
    fn drop(&mut self) {
        // SAFETY: the reference that `Held::new` took.
        unsafe { clReleaseEvent(self.0 as cl_event) };
    }
}

static AFTER_SETTING: OnceLock<fn()> = OnceLock::new();

fn commands() -> MutexGuard<'static, Commands> {
    static COMMANDS: Mutex<Commands> = Mutex::new(BTreeMap::new());
    COMMANDS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// While this lives and its command is queued, setting any user event flushes the command's queue.
pub struct Held((usize, usize));

impl Held {
    /// `None` on a platform where callbacks do no harm. A user event has a null `queue`.
    /// `after_setting`, the same at each call, stands in for the callbacks.
    ///
    /// # Safety
    ///
    /// `event` is live.
    pub unsafe fn new(queue: cl_command_queue, event: cl_event, after_setting: fn()) -> Option<Self> {
        // SAFETY: the caller's promise.
        unsafe { Subject::of(event).platform() }.ok().filter(|platform| routes::holds_commands(platform))?;
        AFTER_SETTING.get_or_init(|| after_setting);
        // SAFETY: the caller's promise.
        query::check(unsafe { clRetainEvent(event) }).ok()?;
        let event = Arc::new(Event(event.expose_provenance()));
        let command = (queue.expose_provenance(), Arc::as_ptr(&event).addr());
        commands().insert(command, event);
        Some(Self(command))
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        // Named, so that it is released after the lock.
        let _event = commands().remove(&self.0);
    }
}

/// Each queue that has a command which is still queued, retained.
fn waiting_queues() -> Vec<cl_command_queue> {
    let first_from = |key| commands().range(key..).next().map(|(key, event)| (*key, event.clone()));
    let (mut next, mut queues) = ((1, 0), Vec::new());
    while let Some(((queue, place), event)) = first_from(next) {
        let (handle, mut status) = (queue as cl_command_queue, CL_COMPLETE);
        // SAFETY: the event is retained, and a queue outlives its queued commands.
        let is_waiting = unsafe {
            let (size, room) = (size_of_val(&status), (&raw mut status).cast());
            clGetEventInfo(event.0 as cl_event, CL_EVENT_COMMAND_EXECUTION_STATUS, size, room, core::ptr::null_mut());
            status == CL_QUEUED && clRetainCommandQueue(handle) == CL_SUCCESS
        };
        queues.extend(is_waiting.then_some(handle));
        next = if is_waiting { (queue + 1, 0) } else { (queue, place + 1) };
    }
    queues
}

pub unsafe extern "system" fn set_user_event_status(event: cl_event, status: cl_int) -> cl_int {
    // SAFETY: the caller's arguments, for a platform that has the function; the queues are retained.
    unsafe {
        let Some((set, _)) = super::own::own(Function::clSetUserEventStatus, Subject::of(event)) else {
            return CL_INVALID_EVENT;
        };
        let result = set.typed::<clSetUserEventStatus_t>()(event, status);
        for queue in waiting_queues() {
            clFlush(queue);
            clReleaseCommandQueue(queue);
        }
        AFTER_SETTING.get().inspect(|tell| tell());
        result
    }
}
