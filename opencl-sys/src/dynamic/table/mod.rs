//! The functions of the crate root, each with its entry, resolver and guard.

mod entry;

use core::mem::transmute;

use super::emulate::address_for;
use super::failure::refuse;
use super::function::Function;
use super::subject::{Subject, subject};
use crate::c::*;
use entry::{Entry, REFUSALS};

/// What a call of this function jumps to now.
macro_rules! bound {
    ($name:ident) => {
        transmute::<*mut c_void, super::$name>(super::$name.slot())
    };
}

/// All of them, whatever the features: the emulations call each other.
#[allow(dead_code, clippy::too_many_arguments)]
pub mod functions {
    use super::transmute;
    use crate::c::*;

    #[cfg(not(feature = "bindgen"))]
    include!("../../generated/functions.rs");
    #[cfg(feature = "bindgen")]
    include!(concat!(env!("OUT_DIR"), "/functions.rs"));
}

pub use functions::exports;

extern "C" fn negated(refusal: *mut c_void) -> cl_int {
    -(refusal as cl_int)
}

/// Without a library, `clGetPlatformIDs` answers as a loader without drivers does.
macro_rules! unserved {
    ($status:expr, clGetPlatformIDs($count:ident $platforms:ident $found:ident)) => {{
        if let Some(found) = $found.as_mut() {
            *found = 0;
        }
        if $status == CL_INVALID_OPERATION { CL_PLATFORM_NOT_FOUND_KHR } else { $status }
    }};
    ($status:expr, $name:ident $parameters:tt $($errcode:ident)?) => {
        refuse!($status $(, $errcode)?)
    };
}

/// A function's type and its entry, both under its name. A static each, so that the linker drops the
/// functions that a program never calls.
macro_rules! entry {
    ($name:ident($($parameter:ident: $type:ty),*) -> $result:ty {
        since: $since:tt,
        $(feature: $feature:literal,)?
        $(extension: $extension:literal,)?
        $(errcode: $errcode:ident,)?
    }) => {
        pub(super) type $name = unsafe extern "system" fn($($type),*) -> $result;

        static $name: Entry = {
            unsafe extern "system" fn resolver($($parameter: $type),*) -> $result {
                // SAFETY: every route has this signature; the arguments are the caller's promise.
                unsafe {
                    let route = $name.resolve(subject!($name $($parameter)*));
                    if route as usize >= REFUSALS {
                        return transmute::<*mut c_void, $name>(route)($($parameter),*);
                    }
                    unserved!(negated(route), $name($($parameter)*) $($errcode)?)
                }
            }

            unsafe extern "system" fn guard($($parameter: $type),*) -> $result {
                // SAFETY: as in the resolver.
                unsafe {
                    transmute::<*mut c_void, $name>($name.shortcut(subject!($name $($parameter)*)))($($parameter),*)
                }
            }

            Entry::new(Function::$name, resolver as *mut c_void, guard as *mut c_void, address_for(Function::$name))
        };
    };
}

/// One pattern for the whole list would take the compiler quadratic time.
macro_rules! table {
    ($($(#$doc:tt)* fn $name:ident $parameters:tt -> $result:ty { $($facts:tt)* })*) => {
        $(entry!($name $parameters -> $result { $($facts)* });)*
    };
}
with_functions!(table);
