//! Handles that are dead, missing or of different contexts, and lists that disagree with their counts.

use super::places;
use crate::call::{Call, Given, Handle};
use crate::driver::{self, ask};
use crate::state::Session;
use crate::state::objects::{Flaw, History};
use crate::state::record::{Kind, Record};
use crate::state::sites::Site;
use opencl_sys::facts::{Object, Role, Type};
use opencl_sys::*;

/// Why `handle` was refused as `name`, which takes a `wanted`.
#[cold]
pub fn flaw(name: &str, handle: Handle, wanted: Kind, flaw: Flaw) -> String {
    let story = |History { kind, made, released }| {
        let lacks_place = [made, released].iter().flatten().any(|site: &Site| site.stack.is_none());
        let made = made.map(|site| format!(" made by {}", places::site(site)));
        let verb = if kind == Kind::Allocation { "freed" } else { "released" };
        let released = released.map(|site| format!(" and {verb} by {}", places::site(site)));
        let hint = if lacks_place { " (TRACE_LAYER_BACKTRACE=1 tells where)" } else { "" };
        format!("{}{}{}{hint}", kind.name(), made.unwrap_or_default(), released.unwrap_or_default())
    };
    let what = match flaw {
        Flaw::Dead(history) => format!("a dead {}", story(history)),
        Flaw::NotHeld(history) => {
            format!("a {}, which only its children, a callback or a mapping keep alive", story(history))
        }
        Flaw::OtherKind(history) => {
            format!("no {} but a {}", wanted.name(), story(History { released: None, ..history }))
        }
        Flaw::NoObject => format!("no {}, nor any OpenCL object", wanted.name()),
    };
    format!("{name} is {handle:#x}, {what}")
}

/// Some drivers turn down a handle that only its children keep alive.
pub unsafe fn released(session: &Session, call: &Call, causes: &mut Vec<String>) {
    for given in call.handles().into_iter().filter(|given| given.parameter.invalid == call.status) {
        let history =
            |record: &mut Record| record.released.filter(|_| record.references == 0).map(|_| (&*record).into());
        let history = session.objects.with(given.handle, history).flatten();
        causes
            .extend(history.map(|it| flaw(&given.name(), given.handle, Kind::Handle(given.object), Flaw::NotHeld(it))));
    }
}

pub unsafe fn missing(call: &Call, causes: &mut Vec<String>) {
    for (index, parameter) in call.function.facts.parameters.iter().enumerate() {
        let (name, is_null) = (parameter.name, call.arguments[index] == 0);
        let is_handle = matches!(parameter.ty, Type::Handle(_)) && !parameter.output;
        match parameter.role {
            Role::List { length } if is_handle && is_null != (call.number(length) == 0) => {
                let (counter, count) = (call.parameter(length).name, call.number(length));
                causes
                    .push(format!("{counter} is {count}, but {name} is {}", if is_null { "null" } else { "not null" }));
            }
            Role::List { .. } if is_handle && !is_null => {
                let null = call.list(index).iter().position(|handle| *handle == 0);
                causes.extend(null.map(|element| format!("{name}[{element}] is null")));
            }
            Role::Value if !is_handle && !matches!(parameter.ty, Type::Callback) => {}
            _ if is_null && !parameter.nullable => causes.push(format!("{name} is null")),
            _ => {}
        }
    }
}

pub unsafe fn context_of(handle: Handle, object: Object) -> Option<Handle> {
    match object {
        Object::Context => Some(handle),
        Object::Queue => ask!(clGetCommandQueueInfo(handle, CL_QUEUE_CONTEXT)).one(),
        Object::Memory => ask!(clGetMemObjectInfo(handle, CL_MEM_CONTEXT)).one(),
        Object::Sampler => ask!(clGetSamplerInfo(handle, CL_SAMPLER_CONTEXT)).one(),
        Object::Program => ask!(clGetProgramInfo(handle, CL_PROGRAM_CONTEXT)).one(),
        Object::Kernel => ask!(clGetKernelInfo(handle, CL_KERNEL_CONTEXT)).one(),
        Object::Event => ask!(clGetEventInfo(handle, CL_EVENT_CONTEXT)).one(),
        _ => None,
    }
}

/// Says so if the two are of different contexts.
pub unsafe fn compare(first: (&str, Handle, Object), second: (&str, Handle, Object)) -> Option<String> {
    let [(one, its), (other, others)] =
        [first, second].map(|(name, handle, object)| (format!("{name} {handle:#x}"), context_of(handle, object)));
    let (its, others) = its.zip(others).filter(|(its, others)| its != others)?;
    Some(match first.2 {
        Object::Context => format!("{other} belongs to context {others:#x}, not to {one}"),
        _ => format!("{other} belongs to context {others:#x}, but {one} to context {its:#x}"),
    })
}

pub unsafe fn explain(call: &Call, causes: &mut Vec<String>) {
    let handles = call.handles();
    let Some((first, others)) = handles.split_first() else { return };
    let stranger = |other: &Given| {
        compare((&first.name(), first.handle, first.object), (&other.name(), other.handle, other.object))
    };
    causes.extend(others.iter().filter_map(stranger).take(4));
    if let (CL_INVALID_DEVICE, Some(context)) = (call.status, context_of(first.handle, first.object)) {
        let devices = driver::devices_of(context);
        let foreign = others.iter().filter(|it| it.object == Object::Device && !devices.contains(&it.handle));
        causes.extend(foreign.map(|it| format!("{} {:#x} is no device of context {context:#x}", it.name(), it.handle)));
    }
    if call.status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST {
        let failed = handles.iter().filter(|given| given.object == Object::Event).find_map(|event| {
            let status = ask!(clGetEventInfo(event.handle, CL_EVENT_COMMAND_EXECUTION_STATUS)).one::<cl_int>()?;
            (status < 0)
                .then(|| format!("{} {:#x} ended with {}", event.name(), event.handle, names::status.show(status)))
        });
        causes.extend(failed);
    }
}
