//! One wrapper for each function, expanded from the lists of `opencl-sys`.

use crate::call::{Handle, Next, Word, pack, unpack};
use crate::function::{Duty, Function};
use crate::watch::unseen;
use crate::{driver, intercept, process};
use opencl_sys::*;
use std::ffi::{CStr, c_char, c_int, c_void};
use std::mem::{offset_of, transmute};
use std::ptr;
use std::sync::atomic::{AtomicPtr, Ordering::SeqCst};

/// Each driver has its own pointer to an extension's function. So a wrapper comes in copies, each of
/// which forwards to one address.
const COPIES: usize = 4;

pub struct Hook {
    function: Function,
    /// Its index in `cl_icd_dispatch`.
    slot: Option<usize>,
    invoke: unsafe fn(*mut c_void, *const Word) -> Word,
    copies: [*mut c_void; COPIES],
    targets: [AtomicPtr<c_void>; COPIES],
}

// SAFETY: `copies` are the addresses of functions.
unsafe impl Sync for Hook {}

impl Hook {
    /// A wrapper that forwards to `target`, unless that is null or no copy is left.
    fn wrap(&self, target: *mut c_void) -> Option<*mut c_void> {
        driver::claim(&self.targets, target).filter(|_| !target.is_null()).map(|copy| self.copies[copy])
    }

    /// Takes a call through the layer to `address`, which is this function.
    #[inline]
    pub unsafe fn call(&'static self, address: *mut c_void, arguments: &mut [Word]) -> Word {
        let result = intercept::call(&self.function, arguments, Next { address, invoke: self.invoke });
        match (self.function.duty, &*arguments) {
            (Duty::LooksUp, [platform @ .., name]) if result != 0 => {
                let platform = platform.first().map(|platform| *platform as Handle);
                pack(hand_over(platform, CStr::from_ptr(unpack(*name)).to_bytes(), unpack(result)))
            }
            _ => result,
        }
    }
}

struct Extension {
    name: &'static str,
    /// The first and the last that have these signatures, if not all do.
    revisions: Option<(cl_version, cl_version)>,
    hooks: &'static [&'static Hook],
}

/// A dispatch table of as many slots as `next`. The loader fills in those that are left null.
pub fn table_over(next: &[*mut c_void]) -> Vec<*mut c_void> {
    let mut table = vec![ptr::null_mut(); next.len()];
    for hook in root::ALL.iter().chain(EXTENSIONS.iter().flat_map(|extension| extension.hooks)) {
        if let Some(index) = hook.slot.filter(|index| *index < next.len()) {
            table[index] = hook.wrap(next[index]).unwrap_or(next[index]);
        }
    }
    table
}

/// What to give a program that has looked up a function, since calls to `address` would go straight
/// to the driver.
#[cold]
unsafe fn hand_over(platform: Option<Handle>, name: &[u8], address: *mut c_void) -> *mut c_void {
    let core = Extension { name: "", revisions: None, hooks: root::ALL };
    let found = EXTENSIONS.iter().chain([&core]).find_map(|extension| {
        Some((extension, extension.hooks.iter().find(|hook| hook.function.name().as_bytes() == name)?))
    });
    let wrapper = found.and_then(|(extension, hook)| {
        // For a function with a slot, a loader returns a stub that calls the layer's table.
        if hook.slot.is_some() && driver::is_layer() {
            return Some(address);
        }
        // A wrapper with another revision's signature would garble the call.
        let is_known = extension.revisions.is_none_or(|(first, last)| {
            let revision = platform.and_then(|platform| driver::revision(platform, extension.name));
            revision.is_some_and(|revision| (first..=last).contains(&revision))
        });
        hook.wrap(if is_known { address } else { ptr::null_mut() })
    });
    wrapper.unwrap_or_else(|| {
        unseen::function(process::session(), name, found.map(|(_, hook)| &hook.function));
        address
    })
}

/// Defines `static $name: Hook`.
macro_rules! hook {
    ($name:ident($($parameter:ident: $type:ty),*) -> $result:ty, $slot:expr) => {
        pub static $name: Hook = {
            unsafe fn invoke(address: *mut c_void, words: *const Word) -> Word {
                let next: unsafe extern "system" fn($($type),*) -> $result = transmute(address);
                let [$($parameter),*] = *words.cast::<[Word; facts::$name.parameters.len()]>();
                pack(next($(unpack($parameter)),*))
            }

            unsafe extern "system" fn wrapper<const COPY: usize>($($parameter: $type),*) -> $result {
                unpack($name.call($name.targets[COPY].load(SeqCst), &mut [$(pack($parameter)),*]))
            }

            Hook {
                function: Function::of(&facts::$name),
                slot: $slot,
                invoke,
                copies: [wrapper::<0> as _, wrapper::<1> as _, wrapper::<2> as _, wrapper::<3> as _],
                targets: [const { AtomicPtr::new(ptr::null_mut()) }; COPIES],
            }
        };
    };
}

macro_rules! root_hooks {
    ($($(#[$doc:meta])* fn $name:ident $parameters:tt -> $result:ty { $($facts:tt)* })*) => {
        $(hook!($name $parameters -> $result, Some(offset_of!(cl_icd_dispatch, $name) / size_of::<usize>()));)*
        pub static ALL: &[&Hook] = &[$(&$name),*];
    };
}

macro_rules! extension_hooks {
    ($(
        $(#[$attribute:meta])*
        mod $module:ident($extension:literal, $revisions:expr) {$(
            $(#[$doc:meta])*
            fn $name:ident $parameters:tt -> $result:ty {
                $(feature: $feature:literal,)? pointer: $pointer:ident, slot: $slot:expr,
                $(errcode: $errcode:ident,)?
            }
        )*}
    )*) => {
        &[$(Extension {
            name: $extension,
            revisions: $revisions,
            hooks: &[$({
                hook!($name $parameters -> $result, $slot);
                &$name
            }),*],
        }),*]
    };
}

pub mod root {
    use super::*;

    opencl_sys::with_functions!(root_hooks);
}

static EXTENSIONS: &[Extension] = opencl_sys::with_extensions!(extension_hooks);
