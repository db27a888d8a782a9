//! Makes a `cdylib` stand in for the system's OpenCL library: see [`export!`].
//!
//! Link this into shared libraries only. It defines C symbols, which a program would take for its own.

#![allow(non_snake_case, reason = "functions have their C names")]

#[cfg(target_os = "linux")]
mod dlopen;
mod loader_only;
mod real;

#[doc(hidden)]
pub use {opencl_sys, real::load_once};

/// Exports every function of `opencl_sys::with_functions!` under its C name. Each calls the function
/// of that name in the module `$behind`, which reaches the real library through `opencl_sys`.
///
/// The symbols have no version, and so they match whichever one a linked program asks for.
#[macro_export]
macro_rules! export {
    ($($behind:ident)::+) => {
        const _: () = {
            use ::std::ffi::{c_char, c_void};
            use $($behind)::+ as behind;
            use $crate::export_each;
            use $crate::opencl_sys::*;

            $crate::opencl_sys::with_functions!(export_each);
        };
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! export_each {
    ($($(#[$doc:meta])* fn $name:ident($($parameter:ident: $type:ty),*) -> $result:ty { $($facts:tt)* })*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "system" fn $name($($parameter: $type),*) -> $result {
            $crate::load_once();
            // SAFETY: the caller promises what OpenCL asks of it.
            unsafe { behind::$name($($parameter),*) }
        }
    )*};
}
