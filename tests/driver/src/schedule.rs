//! Runs each command once the events that it waits for have ended.
//!
//! There is no worker thread: whoever ends the last of those events runs the command.

use crate::api::{Event, Queue};
use crate::prelude::*;
use std::collections::{HashMap, VecDeque};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

/// The last three parameters of a `clEnqueue*` function.
pub struct Events {
    pub count: cl_uint,
    pub wait_list: *const cl_event,
    pub event: *mut cl_event,
}

/// A queue's commands that have not ended.
#[derive(Default)]
pub struct Backlog {
    pending: HashMap<cl_event, Ref<Event>>,
    /// What every new command waits for: the last barrier, or in order the last command.
    fence: Option<cl_event>,
}

impl Backlog {
    pub fn events(&self) -> Vec<Ref<Event>> {
        self.pending.values().cloned().collect()
    }
}

pub struct Command {
    event: Ref<Event>,
    work: Mutex<Option<Box<dyn FnOnce()>>>,
    awaited: AtomicUsize,
    doomed: AtomicBool,
}

// SAFETY: the work holds objects and the application's pointers, which any thread may use.
unsafe impl Send for Command {}
// SAFETY: it is taken under a lock.
unsafe impl Sync for Command {}

/// A command that waits for an event.
pub struct Waiter {
    command: Arc<Command>,
    /// Whether the event is in its wait list, rather than merely ahead of it in the queue.
    shares_failure: bool,
}

impl Waiter {
    /// Tells the command how the event ended, and returns it if that was the last one.
    fn wake(self, status: cl_int) -> Option<Arc<Command>> {
        if self.shares_failure && status < CL_COMPLETE {
            self.command.doomed.store(true, SeqCst);
        }
        (self.command.awaited.fetch_sub(1, SeqCst) == 1).then_some(self.command)
    }
}

/// Puts `work` on the queue, and waits for it if `blocking`.
pub unsafe fn enqueue(
    queue: &Ref<Queue>,
    kind: cl_command_type,
    blocking: cl_bool,
    events: Events,
    work: impl FnOnce() + 'static,
) -> Result {
    let mut listed = Vec::new();
    for &handle in list(events.count, events.wait_list, CL_INVALID_EVENT_WAIT_LIST)? {
        let event = Object::<Event>::get(handle).or(Err(CL_INVALID_EVENT_WAIT_LIST))?;
        event.shares_context_with(queue)?;
        listed.push(event);
    }
    let event = Event::of_command(queue, kind);
    let ahead = join_backlog(queue, &event, listed.is_empty());
    let command = Arc::new(Command {
        event: event.clone(),
        work: Mutex::new(Some(Box::new(work))),
        // One more, so that it cannot start before every event knows of it.
        awaited: (listed.len() + ahead.len() + 1).into(),
        doomed: false.into(),
    });
    for (awaited, shares_failure) in [(listed, true), (ahead, false)] {
        for event in awaited {
            if let Some((waiter, status)) = event.add_waiter(Waiter { command: command.clone(), shares_failure }) {
                waiter.wake(status);
            }
        }
    }
    run(Waiter { command, shares_failure: false }.wake(CL_COMPLETE).into_iter().collect());
    if blocking != CL_FALSE {
        event.wait()?;
    }
    if !events.event.is_null() {
        *events.event = event.into_handle();
    }
    Ok(())
}

/// Returns the queue's earlier commands that this one must wait for.
fn join_backlog(queue: &Queue, event: &Ref<Event>, has_no_wait_list: bool) -> Vec<Ref<Event>> {
    let mut backlog = lock(&queue.backlog);
    let in_order = !queue.has(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    let waits_for_all = has_no_wait_list && matches!(event.kind, CL_COMMAND_MARKER | CL_COMMAND_BARRIER);
    let ahead = if waits_for_all && !in_order {
        backlog.events()
    } else {
        backlog.fence.iter().map(|fence| backlog.pending[fence].clone()).collect()
    };
    if in_order || event.kind == CL_COMMAND_BARRIER {
        backlog.fence = Some(event.handle());
    }
    backlog.pending.insert(event.handle(), event.clone());
    ahead
}

/// Ends a user event, and runs what that sets free.
pub fn end_user_event(event: &Ref<Event>, status: cl_int) -> Result {
    run(end(event, status).ok_or(CL_INVALID_OPERATION)?);
    Ok(())
}

/// Returns the commands that can now run, or `None` if the event had ended before.
fn end(event: &Ref<Event>, status: cl_int) -> Option<VecDeque<Arc<Command>>> {
    let waiters = event.advance(status)?;
    if let Some(queue) = &event.queue {
        let mut backlog = lock(&queue.backlog);
        backlog.pending.remove(&event.handle());
        backlog.fence.take_if(|fence| *fence == event.handle());
    }
    Some(waiters.into_iter().filter_map(|waiter| waiter.wake(status)).collect())
}

/// A loop rather than recursion, since a chain of commands can be longer than the stack is deep.
fn run(mut ready: VecDeque<Arc<Command>>) {
    while let Some(command) = ready.pop_front() {
        let work = lock(&command.work).take();
        let status = match work.filter(|_| !command.doomed.load(SeqCst)) {
            Some(work) => {
                command.event.advance(CL_RUNNING);
                work();
                CL_COMPLETE
            }
            None => CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
        };
        ready.extend(end(&command.event, status).unwrap_or_default());
    }
}
