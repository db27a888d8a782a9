//! One wrapper for each function, expanded from the lists of `opencl-sys`.

use crate::call::Argument;
use crate::{lookup, trace};
use opencl_sys::*;
use std::ffi::{c_char, c_int, c_void};
use std::mem::{offset_of, transmute};
use std::ptr;
use std::sync::atomic::{AtomicPtr, Ordering::SeqCst};

/// Each driver has its own pointer to an extension's function, and a C function pointer carries no
/// state. So a wrapper comes in copies, each of which forwards to one address.
const COPIES: usize = 4;

pub struct Hook {
    pub name: &'static str,
    /// Its index in `cl_icd_dispatch`.
    pub slot: Option<usize>,
    copies: [*mut c_void; COPIES],
    targets: &'static [AtomicPtr<c_void>; COPIES],
}

// SAFETY: `copies` are the addresses of functions.
unsafe impl Sync for Hook {}

impl Hook {
    /// A wrapper that forwards to `target`; `target` itself if that is null or no copy is left.
    pub fn wrap(&self, target: *mut c_void) -> *mut c_void {
        let claim = |known: &AtomicPtr<c_void>| {
            let claimed = known.compare_exchange(ptr::null_mut(), target, SeqCst, SeqCst);
            claimed.is_ok() || claimed == Err(target)
        };
        match self.targets.iter().position(claim) {
            Some(copy) if !target.is_null() => self.copies[copy],
            _ => target,
        }
    }

    /// What the first copy forwards to. For a core function, that is the next layer or the loader.
    pub fn next(&self) -> *mut c_void {
        self.targets[0].load(SeqCst)
    }
}

pub struct Extension {
    pub name: &'static str,
    /// The first and the last that have these signatures, if not all do.
    pub revisions: Option<(cl_version, cl_version)>,
    pub hooks: &'static [Hook],
}

/// A dispatch table of as many slots as `next`. The loader fills in those that are left null.
pub fn table_over(next: &[*mut c_void]) -> Vec<*mut c_void> {
    let mut table = vec![ptr::null_mut(); next.len()];
    for hook in ROOT.iter().chain(EXTENSIONS.iter().flat_map(|extension| extension.hooks)) {
        if let Some(index) = hook.slot.filter(|index| *index < next.len()) {
            table[index] = hook.wrap(next[index]);
        }
    }
    table
}

/// Three functions fill an array with new objects. The layer needs their number even if the program
/// does not ask for it.
macro_rules! ask_for_count {
    (clCreateKernelsInProgram $program:ident $($rest:ident)*) => { ask_for_count!(@ $($rest)*); };
    (clCreateSubDevices $device:ident $properties:ident $($rest:ident)*) => { ask_for_count!(@ $($rest)*); };
    (clCreateSubDevicesEXT $device:ident $properties:ident $($rest:ident)*) => { ask_for_count!(@ $($rest)*); };
    (@ $room:ident $array:ident $count:ident) => {
        let mut own_count: cl_uint = 0;
        let $count = if $count.is_null() && !$array.is_null() { &raw mut own_count } else { $count };
    };
    ($($other:ident)*) => {};
}

/// Two functions return a function, which is wrapped in its turn.
macro_rules! hand_over {
    ($result:ident, clGetExtensionFunctionAddress $name:ident) => {
        lookup::wrap(None, $name, $result)
    };
    ($result:ident, clGetExtensionFunctionAddressForPlatform $platform:ident $name:ident) => {
        lookup::wrap(Some($platform), $name, $result)
    };
    ($result:ident, $($other:ident)*) => {
        $result
    };
}

macro_rules! hook {
    ($name:ident($($parameter:ident: $type:ty),*) -> $result:ty, $slot:expr, [$($errcode:ident)?]) => {{
        static TARGETS: [AtomicPtr<c_void>; COPIES] = [const { AtomicPtr::new(ptr::null_mut()) }; COPIES];

        #[allow(clippy::too_many_arguments)]
        unsafe fn forward(copy: usize, $($parameter: $type),*) -> $result {
            ask_for_count!($name $($parameter)*);
            let arguments = [$(
                Argument { name: stringify!($parameter), c_type: stringify!($type), value: $parameter.into() }
            ),*];
            let call_next = || {
                // The layer needs the status even if the program does not ask for it.
                #[allow(unused_mut)]
                let mut status = None;
                $(let $errcode = status.insert(CL_SUCCESS);)?
                // SAFETY: a copy is handed out only once its target, this very function, is set.
                let result = unsafe {
                    let next: unsafe extern "system" fn($($type),*) -> $result = transmute(TARGETS[copy].load(SeqCst));
                    next($($parameter),*)
                };
                (result, status)
            };
            // SAFETY: the program's own arguments, and a result of the function for them.
            unsafe {
                let (result, _status) = trace::call(stringify!($name), &arguments, stringify!($result), call_next);
                $(if let (Some(target), Some(status)) = ($errcode.as_mut(), _status) {
                    *target = status;
                })?
                hand_over!(result, $name $($parameter)*)
            }
        }

        unsafe extern "system" fn $name<const COPY: usize>($($parameter: $type),*) -> $result {
            // SAFETY: the program's own arguments.
            unsafe { forward(COPY, $($parameter),*) }
        }

        Hook {
            name: stringify!($name),
            slot: $slot,
            copies: [$name::<0> as _, $name::<1> as _, $name::<2> as _, $name::<3> as _],
            targets: &TARGETS,
        }
    }};
}

macro_rules! root_hooks {
    ($(
        $(#[$doc:meta])*
        fn $name:ident($($parameter:ident: $type:ty),*) -> $result:ty {
            since: $since:tt, $(feature: $feature:literal,)? $(extension: $extension:literal,)?
            $(errcode: $errcode:ident,)?
        }
    )*) => {
        &[$(hook!(
            $name($($parameter: $type),*) -> $result,
            Some(offset_of!(cl_icd_dispatch, $name) / size_of::<usize>()),
            [$($errcode)?]
        )),*]
    };
}

macro_rules! extension_hooks {
    ($(
        $(#[$attribute:meta])*
        mod $module:ident($extension:literal, $revisions:expr) {$(
            $(#[$doc:meta])*
            fn $name:ident($($parameter:ident: $type:ty),*) -> $result:ty {
                $(feature: $feature:literal,)? pointer: $pointer:ident, slot: $slot:expr,
                $(errcode: $errcode:ident,)?
            }
        )*}
    )*) => {
        &[$(Extension {
            name: $extension,
            revisions: $revisions,
            hooks: &[$(hook!($name($($parameter: $type),*) -> $result, $slot, [$($errcode)?])),*],
        }),*]
    };
}

pub static ROOT: &[Hook] = opencl_sys::with_functions!(root_hooks);
pub static EXTENSIONS: &[Extension] = opencl_sys::with_extensions!(extension_hooks);
