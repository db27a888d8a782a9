//! The types that a driver writes as they are.

use super::Value;
use super::answer::text_in;
use crate::c::*;
use crate::vectors::*;

/// A type that a driver writes as it is: a number, pointer, handle, vector, array or structure.
///
/// An empty implementation lets [`Query::new`](super::Query::new) take a structure of yours, or a
/// `Vec` of them. As a [`Value`] it is bytes.
///
/// ```
/// use opencl_sys::info::{Device, Plain, Query};
///
/// #[repr(C)]
/// #[derive(Clone, Copy)]
/// struct Sensor { kind: u8, celsius: f32 }
/// unsafe impl Plain for Sensor {}
///
/// const SENSORS: Query<Device, Vec<Sensor>> = unsafe { Query::new("sensors", 0x7F10) };
/// ```
///
/// # Safety
///
/// Any bytes make a valid value, so there is no `bool`, `enum` or reference in it.
pub unsafe trait Plain: Copy {
    /// `None` if only the driver's bytes can show it: the type's own may include padding.
    #[doc(hidden)]
    fn value(self) -> Option<Value> {
        None
    }

    #[doc(hidden)]
    fn values(list: &[Self]) -> Option<Value> {
        list.iter().map(|item| item.value()).collect::<Option<_>>().map(Value::List)
    }

    /// What a driver meant that wrote only `size` bytes of this, if that is beyond doubt.
    #[doc(hidden)]
    fn widened(self, _size: usize) -> Option<Self> {
        None
    }
}

// SAFETY: a number.
unsafe impl Plain for u8 {
    fn value(self) -> Option<Value> {
        Some(Value::Unsigned(self.into()))
    }

    fn values(list: &[Self]) -> Option<Value> {
        Some(Value::Bytes(list.to_vec()))
    }
}

macro_rules! pointers {
    ($($type:ty),*) => {$(
        // SAFETY: a raw pointer.
        unsafe impl<T> Plain for $type {
            fn value(self) -> Option<Value> {
                Some(Value::Address(self.expose_provenance()))
            }

            /// No object, as `cl_khr_gl_sharing` specifies and Clover and NVIDIA answer for the default queue.
            fn widened(self, size: usize) -> Option<Self> {
                (size < size_of::<Self>() && self.is_null()).then_some(self)
            }
        }
    )*};
}
pointers!(*mut T, *const T);

macro_rules! wide_numbers {
    ($($type:ty)*) => {$(
        // SAFETY: a number.
        unsafe impl Plain for $type {
            fn value(self) -> Option<Value> {
                Some(Value::Unsigned(self as u64))
            }

            /// PoCL and Clover each answer one 8-byte query with a `cl_uint`.
            fn widened(self, size: usize) -> Option<Self> {
                let written = self.to_ne_bytes().get(..size)?.try_into().ok()?;
                Some(u32::from_ne_bytes(written) as Self)
            }
        }
    )*};
}
wide_numbers!(u64 usize);

// SAFETY: nothing but its elements.
unsafe impl<T: Plain, const N: usize> Plain for [T; N] {
    fn value(self) -> Option<Value> {
        T::values(&self)
    }
}

macro_rules! plain {
    ($($($type:ty),+ => |$this:pat_param| $value:expr;)*) => {$($(
        // SAFETY: made of numbers and raw pointers.
        unsafe impl Plain for $type {
            fn value(self) -> Option<Value> {
                let $this = self;
                Some($value)
            }
        }
    )+)*};
}

plain! {
    u16, u32 => |number| Value::Unsigned(number.into());
    i8, i16, i32 => |number| Value::Signed(number.into());
    i64 => |number| Value::Signed(number);
    isize => |number| Value::Signed(number as i64);
    cl_name_version => |raw| Value::NameVersion((&raw).into());
    cl_name_version_khr => |raw| cl_name_version { version: raw.version, name: raw.name }.value()?;
}

macro_rules! structure {
    ($type:ty: $($field:ident $(as $text:ident)?),*) => {
        plain! { $type => |raw| Value::Fields(vec![$((stringify!($field), structure!(raw.$field => $($text)?))),*]); }
    };
    ($raw:ident.$field:ident => text) => {
        Value::Text(text_in(&$raw.$field))
    };
    ($raw:ident.$field:ident =>) => {
        $raw.$field.value()?
    };
}

#[cfg(not(feature = "bindgen"))]
include!("../../generated/structures.rs");
#[cfg(feature = "bindgen")]
include!(concat!(env!("OUT_DIR"), "/structures.rs"));

macro_rules! shown_as_bytes {
    ($($type:ty)*) => {$(
        // SAFETY: made of numbers and raw pointers.
        unsafe impl Plain for $type {}
    )*};
}

shown_as_bytes!(f32 f64);
with_vectors!(shown_as_bytes);
