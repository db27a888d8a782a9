//! The library's symbols. An ICD loader needs only `clGetExtensionFunctionAddress`; the others let
//! the library stand in for a system's whole OpenCL, as on macOS and Android.
//!
//! No table may point to these: a loader that the program links has the same names, and the dynamic
//! linker would bind the slot to the loader's function, which calls the slot.

use super::call::{ANY_PLATFORM, Subject};
use super::entry::root;
use super::{extensions, table};
use crate::misbehave::die;
use crate::prelude::*;
use std::hint::black_box;

macro_rules! exports {
    ($($(#[$doc:meta])* fn $name:ident($($parameter:ident: $type:ty),*) -> $result:ty { $($facts:tt)* })*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "system" fn $name($($parameter: $type),*) -> $result {
            require(stringify!($name), subject!($name $($parameter)*));
            // Opaque, or the optimiser might merge the entry point with this function.
            let entry: unsafe extern "system" fn($($type),*) -> $result = root::$name::<ANY_PLATFORM>;
            black_box(entry)($($parameter),*)
        }
    )*};
}
opencl_sys::with_functions!(exports);

/// Crashes where a loader would.
unsafe fn require(function: &str, subject: Subject) {
    if subject.platform().is_some_and(|platform| table::address(&platform.config, function).is_none()) {
        die(function, "is not in this platform's table");
    }
}

#[unsafe(no_mangle)]
unsafe extern "system" fn clTakeRecordTEST(platform: cl_platform_id) -> *const c_char {
    black_box(extensions::take_record as unsafe extern "system" fn(_) -> _)(platform)
}
