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

        // SAFETY: as above.
        #[cfg(feature = "bytemuck")]
        unsafe impl bytemuck::Zeroable for $name {}
    };
}

/// For a structure whose fields, of these types, are integers.
macro_rules! plain_data {
    ($name:ident: $($field:ty),*) => {
        #[cfg(feature = "bytemuck")]
        const _: () = {
            assert!(size_of::<$name>() == 0 $(+ size_of::<$field>())*);
            // SAFETY: any bytes make integers, and the assertion rules padding out.
            unsafe impl bytemuck::Pod for $name {}
        };
    };
}

#[cfg(not(feature = "bindgen"))]
include!("generated/mod.rs");
#[cfg(feature = "bindgen")]
include!(concat!(env!("OUT_DIR"), "/mod.rs"));
