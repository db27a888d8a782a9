//! A callback may use the handle that it is given, although the program has released it or has not
//! yet been told of it.

use super::lifetimes;
use crate::call::{Call, Handle, unpack};
use crate::function::Duty;
use crate::state::Session;
use crate::state::record::{Kind, Record, Tenure};
use crate::state::sites::Site;
use opencl_sys::facts::Object;
use opencl_sys::*;
use std::cell::Cell;
use std::ffi::c_void;
use std::sync::Once;

type EventCallback = unsafe extern "system" fn(cl_event, cl_int, *mut c_void);
type ProgramCallback = unsafe extern "system" fn(cl_program, *mut c_void);

thread_local! {
    /// Whether this thread is in an event's callback, where even a query deadlocks Rusticl.
    pub static IS_IN_EVENT_CALLBACK: Cell<bool> = const { Cell::new(false) };
}

/// Keeps the layer from taking the object for dead.
pub fn pin(session: &Session, handle: Handle) {
    session.objects.with(handle, |record| record.pins = record.pins.saturating_add(1));
}

fn unpin(session: &Session, handle: Handle) {
    session.objects.with(handle, |record| record.pins = record.pins.saturating_sub(1));
}

struct EventWatch {
    session: &'static Session,
    event: Handle,
    callback: EventCallback,
    user_data: *mut c_void,
}

pub unsafe fn set_event_callback(session: &'static Session, call: &mut Call) {
    const CALLBACK: usize = 2;
    const USER_DATA: usize = 3;

    unsafe extern "system" fn relay(event: cl_event, status: cl_int, watch: *mut c_void) {
        let watch = Box::from_raw(watch.cast::<EventWatch>());
        let was_in_one = IS_IN_EVENT_CALLBACK.replace(true);
        (watch.callback)(event, status, watch.user_data);
        IS_IN_EVENT_CALLBACK.set(was_in_one);
        unpin(watch.session, watch.event);
    }

    let Some(callback) = unpack(call.arguments[CALLBACK]) else { return call.forward() };
    let event = call.number(0);
    let watch = Box::into_raw(Box::new(EventWatch { session, event, callback, user_data: call.pointer(USER_DATA) }));
    pin(session, event);
    call.with(CALLBACK, relay as EventCallback, |call| call.with(USER_DATA, watch, |call| call.forward()));
    if call.failed() {
        drop(Box::from_raw(watch));
        unpin(session, event);
    }
}

struct ProgramWatch {
    session: &'static Session,
    /// The context and the site of a link, whose program is new.
    link: Option<(Handle, Site)>,
    pinned: Once,
    callback: ProgramCallback,
    user_data: *mut c_void,
}

impl ProgramWatch {
    /// A link's callback may come before `clLinkProgram` returns, or after.
    fn pin(&self, program: Handle) {
        self.pinned.call_once(|| match self.link {
            Some(_) if program == 0 => {}
            Some((owner, site)) => {
                let new = Record::new(Kind::Handle(Object::Program), Tenure::Counted, Some(site));
                self.session.objects.add(program, Record { owner, pins: 1, ..new });
            }
            None => pin(self.session, program),
        });
    }
}

/// Forwards a build, a compilation or a link.
pub unsafe fn build(session: &'static Session, call: &mut Call) {
    unsafe extern "system" fn relay(program: cl_program, watch: *mut c_void) {
        let watch = &*watch.cast::<ProgramWatch>();
        watch.pin(program.addr());
        (watch.callback)(program, watch.user_data);
        unpin(watch.session, program.addr());
    }

    let [callback_at, data_at] =
        [2, 1].map(|from_end| call.function.errcode.unwrap_or(call.arguments.len()) - from_end);
    let Some(callback) = unpack(call.arguments[callback_at]) else { return lifetimes::follow(session, call) };
    let link = (call.function.duty == Duty::Links).then(|| (call.number(0), session.site(call)));
    let watch = ProgramWatch { session, link, pinned: Once::new(), callback, user_data: call.pointer(data_at) };
    // Drivers differ in whether a call that fails calls back, so no moment is safe for freeing this.
    let watch = &*Box::leak(Box::new(watch));
    if link.is_none() {
        watch.pin(call.number(0));
    }
    call.with(callback_at, relay as ProgramCallback, |call| {
        call.with(data_at, &raw const *watch, |call| call.forward())
    });
    if link.is_some() {
        watch.pin(call.result as Handle);
    }
}
