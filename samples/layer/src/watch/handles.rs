//! Keeps dead handles, and those of the wrong kind, from the driver.

use crate::call::{Call, Given};
use crate::explain;
use crate::state::Session;
use crate::state::record::Kind;
use crate::write::complaint;
use opencl_sys::facts::{Object, Role, Type};
use opencl_sys::*;

/// Whether the call may go on. If not, it has been refused.
#[inline(always)]
pub unsafe fn admit(session: &Session, call: &mut Call) -> bool {
    let is_good = |index| {
        let parameter = call.parameter(index);
        let Type::Handle(object) = parameter.ty else { return true };
        let is_good = |handle| session.objects.check(handle, Kind::Handle(object)).is_ok();
        match parameter.role {
            Role::List { length } if call.number(index) == 0 => call.number(length) == 0,
            Role::List { .. } => call.list(index).iter().all(|handle| is_good(*handle)),
            _ => is_good(call.number(index)),
        }
    };
    let mut handles = call.function.handles;
    (handles.all(is_good) && call.function.image_desc.is_none()) || examine(session, call)
}

#[cold]
unsafe fn examine(session: &Session, call: &mut Call) -> bool {
    for given @ Given { parameter, object, handle, .. } in call.handles() {
        if let Err(flaw) = session.objects.check(handle, Kind::Handle(object)) {
            let cause = explain::flaw(&given.name(), handle, Kind::Handle(object), flaw);
            return !complaint::refuse(session, call, parameter.invalid, cause);
        }
    }
    if let Some(parent) = call.read::<cl_image_desc>("image_desc").map(|description| description.buffer.addr()) {
        let kind = Kind::Handle(Object::Memory);
        if let Err(flaw) = session.objects.check(parent, kind) {
            let cause = explain::flaw("image_desc.buffer", parent, kind, flaw);
            return !complaint::refuse(session, call, CL_INVALID_IMAGE_DESCRIPTOR, cause);
        }
    }
    match call.get("num_events_in_wait_list").filter(|count| *count > 0 && call.get("event_wait_list") == Some(0)) {
        Some(count) => {
            let cause = format!("num_events_in_wait_list is {count}, but event_wait_list is null");
            !complaint::refuse(session, call, CL_INVALID_EVENT_WAIT_LIST, cause)
        }
        None => true,
    }
}
