//! Kernel arguments that are unset, or set wrongly.

use super::handles;
use crate::call::{Call, Handle};
use crate::driver::{self, Declaration, argument_count, ask};
use crate::function::Duty;
use crate::state::Session;
use crate::state::record::{Argument, Takes};
use opencl_sys::facts::{Object, Type};
use opencl_sys::*;

unsafe fn declaration(kernel: Handle, index: usize) -> Option<Declaration> {
    (index < argument_count(kernel) && driver::can_describe(kernel)).then(|| driver::declaration(kernel, index))?
}

/// As in `global float* values`, if the driver can tell.
pub unsafe fn declared(kernel: Handle, index: usize) -> Option<String> {
    let Declaration { space, c_type } = declaration(kernel, index)?;
    let space = match space {
        _ if !c_type.ends_with('*') => "",
        CL_KERNEL_ARG_ADDRESS_GLOBAL => "global ",
        CL_KERNEL_ARG_ADDRESS_CONSTANT => "constant ",
        CL_KERNEL_ARG_ADDRESS_LOCAL => "local ",
        _ => "",
    };
    Some(format!("{space}{c_type} {}", ask!(clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_NAME)).text()))
}

/// As in `argument 0 (global float* values) of kernel "scale"`.
pub unsafe fn argument(kernel: Handle, index: usize) -> String {
    let declared = declared(kernel, index).map_or(String::new(), |declared| format!(" ({declared})"));
    format!("argument {index}{declared} of kernel {:?}", driver::kernel_name(kernel))
}

pub unsafe fn explain(session: &Session, call: &Call, causes: &mut Vec<String>) {
    let Some(kernel) = call.get("kernel") else { return };
    let known = session.objects.with(kernel, |record| (record.made.is_some(), record.details().arguments.clone()));
    let (was_seen, known) = known.unwrap_or_default();
    let known = known.unwrap_or_default();
    match call.function.duty {
        Duty::SetsArgument | Duty::SetsPointerArgument => causes.extend(setting(call, kernel, &known)),
        Duty::Launches => {
            let is_unset = |index: &usize| was_seen && !known.get(*index).is_some_and(|argument| argument.is_set);
            causes.extend(
                (0..argument_count(kernel))
                    .filter(is_unset)
                    .map(|index| format!("{} is not set", argument(kernel, index))),
            );
            for (index, Argument { takes, handle, .. }) in known.into_iter().enumerate() {
                causes.extend(stranger(kernel, index, takes, handle));
            }
        }
        _ => {}
    }
}

unsafe fn stranger(kernel: Handle, index: usize, takes: Takes, handle: Handle) -> Option<String> {
    let (Takes::Handle(object), 1..) = (takes, handle) else { return None };
    handles::compare(("the kernel", kernel, Object::Kernel), (&format!("{},", argument(kernel, index)), handle, object))
}

unsafe fn setting(call: &Call, kernel: Handle, known: &[Argument]) -> Option<String> {
    let (index, count) = (call.number(1), argument_count(kernel));
    if index >= count {
        return Some(format!(
            "arg_index is {index}, but kernel {:?} has {count} arguments",
            driver::kernel_name(kernel)
        ));
    }
    let argument = argument(kernel, index);
    let Some(size) = call.get("arg_size") else { return Some(format!("{argument} did not take this pointer")) };
    let (declaration, is_null) = (declaration(kernel, index), call.get("arg_value") == Some(0));
    let takes = known.get(index).map_or(Takes::Unknown, |argument| argument.takes);
    let wanted = match (takes, &declaration) {
        (_, Some(Declaration { space: CL_KERNEL_ARG_ADDRESS_LOCAL, .. })) => {
            let given = if is_null { "null" } else { "a value" };
            return Some(format!("{argument} takes null and a size above 0, but was given {given} and {size}"));
        }
        (Takes::Handle(object), _) => Some((size_of::<Handle>(), format!("a {} of ", object.c_type()))),
        _ => number_type(kernel, index).map(|(ty, lanes)| (ty.size() * lanes.next_power_of_two(), String::new())),
    };
    Some(match wanted {
        Some((wanted, what)) if wanted != size => {
            format!("{argument} takes {what}{wanted} bytes, but arg_size is {size}")
        }
        _ if is_null => format!("{argument} needs a value, but arg_value is null"),
        _ => {
            let handle = (size == size_of::<Handle>()).then(|| call.read("arg_value")).flatten();
            let stranger = handle.and_then(|handle| stranger(kernel, index, takes, handle));
            stranger.unwrap_or_else(|| format!("{argument} did not take these {size} bytes"))
        }
    })
}

/// The type of each lane, and their number, if the argument is a scalar or a vector.
pub unsafe fn number_type(kernel: Handle, index: usize) -> Option<(Type, usize)> {
    let Declaration { c_type, .. } = declaration(kernel, index)?;
    let scalar = c_type.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let lanes: usize = c_type[scalar.len()..].parse().unwrap_or(1);
    let integer = if scalar.starts_with('u') { Type::Unsigned } else { Type::Signed };
    let ty = match scalar.trim_start_matches("unsigned ").trim_start_matches('u') {
        "char" => integer(1),
        "short" => integer(2),
        "int" => integer(4),
        "long" => integer(8),
        "half" => Type::Float(2),
        "float" => Type::Float(4),
        "double" => Type::Float(8),
        _ => return None,
    };
    (lanes <= 16).then_some((ty, lanes))
}
