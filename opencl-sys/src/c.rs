//! Every generated item, whatever the features, and what the generated files need.
#![allow(dead_code, clippy::approx_constant)]

pub(crate) use core::ffi::{c_char, c_int, c_uint, c_void};

macro_rules! zeroed_by_default {
    ($name:ident) => {
        impl Default for $name {
            /// All zeros and nulls, as `= {0}` in C.
            #[inline]
            fn default() -> Self {
                // SAFETY: the fields are numbers, raw pointers and optional function pointers.
                unsafe { core::mem::zeroed() }
            }
        }
    };
}

#[cfg(not(feature = "bindgen"))]
include!("generated/mod.rs");
#[cfg(feature = "bindgen")]
include!(concat!(env!("OUT_DIR"), "/mod.rs"));
