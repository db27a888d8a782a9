//! Events and their callbacks.

use super::{Context, Queue};
use crate::prelude::*;
use crate::schedule::{Waiter, end_user_event};
use std::mem::take;
use std::sync::{Arc, Condvar, LazyLock, Mutex, PoisonError};
use std::time::Instant;

type Notify = unsafe extern "system" fn(cl_event, cl_int, *mut c_void);

pub struct Event {
    /// A user event has none.
    pub queue: Option<Ref<Queue>>,
    pub kind: cl_command_type,
    state: Mutex<State>,
    ended: Condvar,
}

/// A status counts down: submitted, running, complete, and below that the errors.
struct State {
    status: cl_int,
    callbacks: Vec<Callback>,
    waiters: Vec<Waiter>,
    queued_at: cl_ulong,
    started_at: cl_ulong,
    ended_at: cl_ulong,
}

struct Callback {
    trigger: cl_int,
    notify: Notify,
    user_data: *mut c_void,
}

impl Kind for Event {
    type Opaque = _cl_event;
    const LETTER: u8 = b'E';
    const INVALID: cl_int = CL_INVALID_EVENT;
}

fn nanoseconds() -> cl_ulong {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_nanos() as cl_ulong
}

impl Event {
    fn create(context: &Ref<Context>, queue: Option<Ref<Queue>>, kind: cl_command_type) -> Ref<Self> {
        let state = Mutex::new(State {
            status: CL_SUBMITTED,
            callbacks: Vec::new(),
            waiters: Vec::new(),
            queued_at: nanoseconds(),
            started_at: 0,
            ended_at: 0,
        });
        Object::in_context(context, Self { queue, kind, state, ended: Condvar::new() })
    }

    pub fn of_command(queue: &Ref<Queue>, kind: cl_command_type) -> Ref<Self> {
        Self::create(queue.context(), Some(queue.clone()), kind)
    }

    /// Keeps the waiter, or gives it back with the status if the event has ended.
    pub fn add_waiter(&self, waiter: Waiter) -> Option<(Waiter, cl_int)> {
        let mut state = lock(&self.state);
        if state.status <= CL_COMPLETE {
            return Some((waiter, state.status));
        }
        state.waiters.push(waiter);
        None
    }

    pub fn wait(&self) -> Result {
        let state = self.ended.wait_while(lock(&self.state), |state| state.status > CL_COMPLETE);
        let status = state.unwrap_or_else(PoisonError::into_inner).status;
        ensure(status == CL_COMPLETE, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
    }
}

impl Object<Event> {
    /// Moves on to `status`, and returns the waiters that this sets free; `None` if it had ended.
    pub fn advance(self: &Arc<Self>, status: cl_int) -> Option<Vec<Waiter>> {
        let mut state = lock(&self.state);
        if state.status <= CL_COMPLETE {
            return None;
        }
        state.status = status;
        let due: Vec<_>;
        (due, state.callbacks) =
            take(&mut state.callbacks).into_iter().partition(|callback| status <= callback.trigger);
        let mut waiters = Vec::new();
        if status == CL_RUNNING {
            state.started_at = nanoseconds();
        } else {
            state.ended_at = nanoseconds();
            waiters = take(&mut state.waiters);
            self.ended.notify_all();
        }
        // A callback may ask about this event.
        drop(state);
        if status >= CL_COMPLETE || !self.skips_callbacks() {
            due.iter().for_each(|callback| self.call(callback, status));
        }
        Some(waiters)
    }

    fn call(self: &Arc<Self>, callback: &Callback, status: cl_int) {
        let reported = if status < CL_COMPLETE { status } else { callback.trigger };
        // SAFETY: the application registered it for this event.
        unsafe { (callback.notify)(self.handle(), reported, callback.user_data) };
    }

    fn skips_callbacks(&self) -> bool {
        self.header.platform.config.misbehaviour.silent_callbacks
    }
}

pub unsafe fn clCreateUserEvent(context: cl_context) -> Result<cl_event> {
    Ok(Event::create(&Object::get(context)?, None, CL_COMMAND_USER).into_handle())
}

pub unsafe fn clSetUserEventStatus(event: cl_event, status: cl_int) -> Result {
    let event = Object::<Event>::get(event)?;
    ensure(event.kind == CL_COMMAND_USER, CL_INVALID_EVENT)?;
    ensure(status <= CL_COMPLETE, CL_INVALID_VALUE)?;
    end_user_event(&event, status)
}

counted!(Event, clRetainEvent, clReleaseEvent);

pub unsafe fn clWaitForEvents(count: cl_uint, handles: *const cl_event) -> Result {
    let handles = list(count, handles, CL_INVALID_VALUE)?.iter();
    let events: Vec<Ref<Event>> = handles.map(|&handle| Object::get(handle)).collect::<Result<_>>()?;
    let first = events.first().ok_or(CL_INVALID_VALUE)?;
    events.iter().try_for_each(|event| event.shares_context_with(first))?;
    let outcomes: Vec<_> = events.iter().map(|event| event.wait()).collect();
    outcomes.into_iter().collect()
}

pub unsafe fn clSetEventCallback(
    event: cl_event,
    trigger: cl_int,
    notify: Option<Notify>,
    user_data: *mut c_void,
) -> Result {
    let event = Object::<Event>::get(event)?;
    ensure((CL_COMPLETE..=CL_SUBMITTED).contains(&trigger), CL_INVALID_VALUE)?;
    let callback = Callback { trigger, notify: notify.ok_or(CL_INVALID_VALUE)?, user_data };
    let mut state = lock(&event.state);
    let status = state.status;
    if status > trigger {
        state.callbacks.push(callback);
    } else if status > CL_COMPLETE || !event.skips_callbacks() {
        drop(state);
        event.call(&callback, status);
    }
    Ok(())
}

pub unsafe fn clGetEventInfo(event: cl_event, query: cl_event_info) -> Result<Answer> {
    let event = Object::<Event>::get(event)?;
    Ok(match query {
        CL_EVENT_COMMAND_QUEUE => one(event.queue.as_ref().map_or(ptr::null_mut(), Object::handle)),
        CL_EVENT_CONTEXT => one(event.context().handle()),
        CL_EVENT_COMMAND_TYPE => one(event.kind),
        CL_EVENT_COMMAND_EXECUTION_STATUS => one(lock(&event.state).status),
        CL_EVENT_REFERENCE_COUNT => one(event.other_references()),
        _ => return Err(CL_INVALID_VALUE),
    })
}

pub unsafe fn clGetEventProfilingInfo(event: cl_event, query: cl_profiling_info) -> Result<Answer> {
    let event = Object::<Event>::get(event)?;
    let is_profiled = event.queue.as_ref().is_some_and(|queue| queue.has(CL_QUEUE_PROFILING_ENABLE));
    let state = lock(&event.state);
    ensure(is_profiled && state.status == CL_COMPLETE, CL_PROFILING_INFO_NOT_AVAILABLE)?;
    Ok(one(match query {
        CL_PROFILING_COMMAND_QUEUED | CL_PROFILING_COMMAND_SUBMIT => state.queued_at,
        CL_PROFILING_COMMAND_START => state.started_at,
        CL_PROFILING_COMMAND_END | CL_PROFILING_COMMAND_COMPLETE => state.ended_at,
        _ => return Err(CL_INVALID_VALUE),
    }))
}
