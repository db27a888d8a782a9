//! What the exports do, when the library is preloaded or named in `OPENCL_LIBRARY`.

use crate::call::{pack, unpack};
use crate::{driver, hooks};
use opencl_sys::*;
use std::cell::Cell;
use std::ffi::{c_char, c_void};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::{env, ptr};

static HAS_LOADER_STARTED: AtomicBool = AtomicBool::new(false);

/// Whether to pass a call on untouched. If the loader has taken this library as a layer too, the
/// call will come by that way.
#[inline]
fn passes_on() -> bool {
    (!HAS_LOADER_STARTED.load(SeqCst) && !start_loader()) || driver::is_layer()
}

/// A loader takes its layers in its first call. False for a call that it makes meanwhile.
#[cold]
fn start_loader() -> bool {
    thread_local!(static IS_STARTING: Cell<bool> = const { Cell::new(false) });
    if IS_STARTING.replace(true) {
        return false;
    }
    if env::var_os("OPENCL_LAYERS").is_some() {
        // SAFETY: it is given no list, and room for the count.
        unsafe { opencl_sys::clGetPlatformIDs(0, ptr::null_mut(), &mut 0) };
    }
    HAS_LOADER_STARTED.store(true, SeqCst);
    true
}

macro_rules! entry_points {
    ($($(#[$doc:meta])* fn $name:ident($($parameter:ident: $type:ty),*) -> $result:ty { $($facts:tt)* })*) => {$(
        #[inline]
        #[allow(clippy::too_many_arguments, reason = "its C parameters")]
        pub unsafe fn $name($($parameter: $type),*) -> $result {
            match passes_on() {
                true => opencl_sys::$name($($parameter),*),
                false => unpack(hooks::root::$name.call(opencl_sys::$name as _, &mut [$(pack($parameter)),*])),
            }
        }
    )*};
}

with_functions!(entry_points);
