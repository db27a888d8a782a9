//! Two lines for each call: what it is given, before it is made, and what it gave back.

use super::values::{self, address};
use crate::call::{Call, Handle};
use crate::function::Duty;
use crate::state::Session;
use crate::state::record::Kind;
use crate::{driver, explain};
use opencl_sys::facts::{self, Object, Role, Shape, Type};
use opencl_sys::*;
use std::{ptr, slice};

/// Runs `perform`, which forwards the call.
pub unsafe fn around(session: &Session, call: &mut Call, thread: usize, perform: impl FnOnce(&mut Call)) {
    say(session, thread, format!("{}({})", call.function.name(), arguments(session, call)));
    // The log needs an output's length even if the program does not ask for it.
    let unasked = (0..call.arguments.len()).find_map(|index| match call.parameter(index).role {
        Role::Answer { size_ret: length, .. } | Role::Filled { count: length, .. } => {
            (call.number(index) != 0 && call.number(length) == 0).then_some(length)
        }
        _ => None,
    });
    let perform = |call: &mut Call| {
        perform(call);
        say(session, thread, results(call, unasked));
    };
    // Wide enough for either type of length.
    let mut length = 0_usize;
    match unasked {
        Some(index) => call.with(index, ptr::from_mut(&mut length), perform),
        None => perform(call),
    }
}

unsafe fn results(call: &Call, unasked: Option<usize>) -> String {
    let function = call.function;
    let result = match function.facts.result {
        Type::Nothing => Some("done".into()),
        _ => (!function.returns_status).then(|| address(call.result)),
    };
    let has_status = function.returns_status || function.errcode.is_some() || call.status != CL_SUCCESS;
    let status = has_status.then(|| names::status.show(call.status).to_string());
    let mut line = format!("  {} -> {}", function.name(), Vec::from_iter(result.into_iter().chain(status)).join(" "));
    for (index, parameter) in function.facts.parameters.iter().enumerate() {
        if parameter.output && !call.failed() && ![function.errcode, unasked].contains(&Some(index)) {
            line.extend(contents(call, index).map(|output| format!(", {}={output}", parameter.name)));
        }
    }
    line
}

fn say(session: &Session, thread: usize, line: String) {
    session.output.say(&if thread == 1 { line } else { format!("{line} [thread {thread}]") });
}

/// As in `context=0x5602, flags=CL_MEM_READ_ONLY, size=64`.
pub unsafe fn arguments(session: &Session, call: &Call) -> String {
    // Only a live kernel may be asked for its name.
    let is_live = |kernel: Handle| {
        let record = session.objects.with(kernel, |record| (record.kind, record.references));
        matches!(record, Some((Kind::Handle(Object::Kernel), 1..)))
    };
    let sets_argument = matches!(call.function.duty, Duty::SetsArgument | Duty::SetsPointerArgument);
    let kernel = (sets_argument && is_live(call.number(0))).then(|| (call.number(0), call.number(1)));
    let shown = call.function.facts.parameters.iter().enumerate().map(|(index, parameter)| {
        let word = call.arguments[index];
        let value = match (parameter.role, parameter.ty) {
            (Role::Value, Type::Handle(Object::Kernel)) if is_live(word as Handle) => {
                format!("{word:#x} {:?}", driver::kernel_name(word as Handle))
            }
            (Role::Value, _) if index == 1 && sets_argument => {
                let declared = kernel.and_then(|(kernel, index)| explain::declared(kernel, index));
                declared.map_or(word.to_string(), |it| format!("{word} ({it})"))
            }
            (Role::Value, ty) => values::value(ty, word),
            _ if parameter.output => address(word),
            _ => {
                let number = kernel.and_then(|(kernel, index)| declared_number(call, kernel, index));
                number.or_else(|| contents(call, index)).unwrap_or_else(|| address(word))
            }
        };
        format!("{}={value}", parameter.name)
    });
    Vec::from_iter(shown).join(", ")
}

/// A kernel's argument, if it is declared as a scalar or a vector of its size.
unsafe fn declared_number(call: &Call, kernel: Handle, index: usize) -> Option<String> {
    let ((ty, lanes), at) = (explain::number_type(kernel, index)?, call.get("arg_value")? as *const u8);
    (!at.is_null() && call.get("arg_size") == Some(ty.size() * lanes.next_power_of_two()))
        .then(|| format!("&{}", if lanes == 1 { values::one(ty, at) } else { values::many(ty, at, lanes) }))
}

/// What a pointer points to, unless it is null or that is the program's bulk data.
unsafe fn contents(call: &Call, index: usize) -> Option<String> {
    let (parameter, at) = (call.parameter(index), call.pointer::<u8>(index).cast_const());
    if at.is_null() {
        return None;
    }
    Some(match (parameter.role, parameter.ty) {
        (Role::List { length }, Type::Byte) if is_small_value(parameter.name) => bytes(at, call.number(length))?,
        (Role::Value | Role::Opaque, _) | (Role::List { .. }, Type::Byte) => return None,
        (Role::One, ty) => values::one(ty, at),
        (Role::List { .. } | Role::Filled { .. }, ty) => values::many(ty, at, call.length(index)),
        (Role::Origin | Role::Region, _) => values::many(Type::Unsigned(size_of::<usize>()), at, 3),
        (Role::Text, _) => values::value(Type::Text, call.arguments[index]),
        (Role::Properties(keys), ty) => values::properties(ty, keys, at, usize::MAX),
        (Role::Sources { count, lengths }, _) => values::list(call.number(count), |element| {
            let source = *at.cast::<*const u8>().add(element);
            let lengths = call.pointer::<usize>(lengths);
            match if lengths.is_null() { 0 } else { *lengths.add(element) } {
                _ if source.is_null() || parameter.name == "binaries" => address(source.addr() as _),
                0 => values::value(Type::Text, source.addr() as _),
                length => values::text(slice::from_raw_parts(source, length)),
            }
        }),
        (Role::Answer { query, size, size_ret }, _) => {
            answer(call, query, at, call.number(size).min(*call.pointer::<usize>(size_ret).as_ref()?))?
        }
    })
}

fn is_small_value(parameter: &str) -> bool {
    parameter.ends_with("_value") || parameter == "pattern"
}

/// A value of unknown type: as one number if it has the size of one.
unsafe fn bytes(at: *const u8, size: usize) -> Option<String> {
    match size {
        1 | 2 | 4 | 8 => Some(format!("&{:#x}", values::word_at(at, size))),
        ..=128 => Some(values::many(Type::Byte, at, size)),
        _ => None,
    }
}

unsafe fn answer(call: &Call, query: usize, at: *const u8, size: usize) -> Option<String> {
    let Type::Named(queries) = call.parameter(query).ty else { return bytes(at, size) };
    let Some(answer) = facts::answer(queries, call.arguments[query].into()) else { return bytes(at, size) };
    let count = size / answer.ty.size().max(1);
    Some(match answer.shape {
        Shape::One if count > 0 => values::one(answer.ty, at),
        Shape::Properties(keys) => values::properties(answer.ty, keys, at, count),
        _ => values::many(answer.ty, at, count),
    })
}
