//! Counts the program's references to each object, by what the facts say that a function does.

use super::{handles, unseen};
use crate::call::{Call, Handle};
use crate::driver::{self, ask};
use crate::explain;
use crate::function::Duty;
use crate::state::Session;
use crate::state::objects::Release;
use crate::state::record::{Kind, Record, Tenure};
use crate::write::complaint;
use opencl_sys::facts::{Effect, Object, Role, Type};
use opencl_sys::*;

#[inline(always)]
pub unsafe fn follow(session: &Session, call: &mut Call) {
    let function = call.function;
    match (function.facts.effect, function.facts.result) {
        _ if function.is_release => release(session, call),
        (Effect::Retains, _) => retain(session, call),
        (Effect::Creates, Type::Handle(object)) => {
            call.forward();
            created(session, call, call.result as Handle, object);
        }
        _ if function.filled.is_some() => fill(session, call),
        _ => command(session, call),
    }
}

/// Forwards a call that may make an event, and nothing else.
#[inline(always)]
pub unsafe fn command(session: &Session, call: &mut Call) {
    call.forward();
    if let Some(event) = call.function.event.and_then(|index| call.pointer::<Handle>(index).as_ref()) {
        if !call.failed() {
            created(session, call, *event, Object::Event);
        }
    }
}

#[inline]
fn subject(call: &Call) -> Option<(Handle, Kind)> {
    let Type::Handle(object) = call.parameter(0).ty else { return None };
    Some((call.number(0), Kind::Handle(object)))
}

unsafe fn retain(session: &Session, call: &mut Call) {
    call.forward();
    if let Some((handle, kind)) = subject(call).filter(|_| !call.failed()) {
        session.objects.retain(handle, kind);
    }
}

/// Also checks the handle, so that a good one costs one lock.
unsafe fn release(session: &Session, call: &mut Call) {
    let Some((handle, kind)) = subject(call) else { return call.forward() };
    let site = session.site(call);
    let mut release = session.objects.release(handle, kind, site);
    if matches!(release, Ok(Release::Uncounted) | Err(_)) && !handles::admit(session, call) {
        return;
    }
    // The check may have found a new object at a dead one's address.
    if release.is_err() {
        release = session.objects.release(handle, kind, site);
    }
    let release = match release {
        Ok(release) => release,
        Err(flaw) => {
            let parameter = call.parameter(0);
            let cause = explain::flaw(parameter.name, handle, kind, flaw);
            if call.is_doubted || !complaint::refuse(session, call, parameter.invalid, cause) {
                call.forward();
            }
            return;
        }
    };
    call.forward();
    match release {
        _ if call.failed() => session.objects.retain(handle, kind),
        // A driver makes events of its own, which take the addresses of the program's.
        Release::Last { death } if call.is_detailed && kind != Kind::Handle(Object::Event) => {
            session.objects.view_remains(handle, death);
        }
        _ => {}
    }
}

/// Forwards a call that fills an array with handles.
#[cold]
unsafe fn fill(session: &Session, call: &mut Call) {
    let Some(index) = call.function.filled else { return };
    let parameter = call.parameter(index);
    let (Role::Filled { count, .. }, Type::Handle(object)) = (parameter.role, parameter.ty) else { return };
    // The layer needs their number even if the program does not ask for it.
    let mut own: cl_uint = 0;
    let needs_own = call.number(count) == 0 && call.number(index) != 0;
    call.with(count, if needs_own { &raw mut own } else { call.pointer(count) }, |call| {
        call.forward();
        if call.failed() {
            return;
        }
        if object == Object::Platform {
            unseen::learn_platforms(session);
        }
        for &handle in call.list(index) {
            match call.function.facts.effect {
                Effect::Creates => created(session, call, handle, object),
                _ => session.objects.add(handle, Record::new(Kind::Handle(object), Tenure::Permanent, None)),
            }
        }
    });
}

/// Notes an object that `call` has made, unless `handle` is null.
#[inline(never)]
pub unsafe fn created(session: &Session, call: &Call, handle: Handle, object: Object) {
    let kind = Kind::Handle(object);
    if handle == 0 {
        return;
    }
    // PoCL returns a context together with CL_DEVICE_NOT_FOUND. A program may release that or not.
    if call.failed() && call.function.duty != Duty::Links {
        return session.objects.add(handle, Record::new(kind, Tenure::Unseen, None));
    }
    let mut record = Record::new(kind, Tenure::Counted, Some(session.site(call)));
    record.owner = call.function.subject.map_or(0, |index| call.number(index));
    match object {
        Object::Memory => describe_memory(session, call, handle, &mut record),
        Object::Kernel => describe_kernel(session, handle, &mut record),
        Object::Context | Object::Queue | Object::CommandBuffer => describe_owners(session, call, handle, &mut record),
        _ => {}
    }
    if call.is_detailed && object != Object::CommandBuffer {
        session.objects.learn(handle, object);
    }
    session.objects.add(handle, record);
}

unsafe fn describe_memory(session: &Session, call: &Call, handle: Handle, record: &mut Record) {
    let given = call.function.size.map(|index| call.number(index)).filter(|size| *size != usize::MAX);
    record.bytes = given.or_else(|| ask!(clGetMemObjectInfo(handle, CL_MEM_SIZE)).one()).unwrap_or(0);
    let parent = match call.function.image_desc {
        Some(index) => call.pointer::<cl_image_desc>(index).as_ref().map_or(0, |description| description.buffer.addr()),
        None if matches!(call.parameter(0).ty, Type::Handle(Object::Memory)) => record.owner,
        None => 0,
    };
    if parent != 0 {
        record.owner = parent;
        session.objects.with(parent, |parent| parent.keeper = handle);
    }
}

/// A clone has its source's program and arguments.
fn describe_kernel(session: &Session, handle: Handle, record: &mut Record) {
    session.objects.with(record.owner, |source| match source.kind == record.kind {
        true => (record.owner, record.details) = (source.owner, source.details.clone()),
        false => source.keeper = handle,
    });
}

#[cold]
unsafe fn describe_owners(session: &Session, call: &Call, handle: Handle, record: &mut Record) {
    record.details().owners = call.handles().iter().map(|given| given.handle).collect();
    if record.kind == Kind::Handle(Object::Context) {
        unseen::context(session, call, &driver::devices_of(handle));
    }
}
