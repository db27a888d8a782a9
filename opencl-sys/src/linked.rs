//! The same names as the crate root, with the functions as plain `extern` declarations.
//!
//! Nothing here is guarded or emulated, and the program does not start without the library. Use
//! `opencl_sys::linked::*` in place of `opencl_sys::*`. What a function asks of its caller, and how it
//! fails, is on the page of its namesake at the crate root.

#[doc(hidden)]
pub use crate::{c::exports::*, error_name, macros::*, vectors::*};

use crate::c::{c_char, c_void};

macro_rules! declare {
    ($(
        $(#[doc = $doc:literal])*
        fn $name:ident $parameters:tt -> $result:ty {
            since: $since:tt,
            $(feature: $feature:literal,)?
            $(extension: $extension:literal,)?
            $(errcode: $errcode:ident,)?
        }
    )*) => {
        unsafe extern "system" {$(
            $(#[doc = $doc])*
            $(#[cfg(feature = $feature)])?
            pub fn $name $parameters -> $result;
        )*}
    };
}
with_functions!(declare);
