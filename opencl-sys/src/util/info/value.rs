//! An answer of any type, for programs that go through the lists of queries.

use core::fmt;

use super::NameVersion;
use crate::c::*;
use crate::macros::{CL_VERSION_MAJOR, CL_VERSION_MINOR, CL_VERSION_PATCH};

/// The answer to a query from a list, such as [`Device::QUERIES`](super::Device::QUERIES).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Value {
    /// Shown as `CL_TRUE` or `CL_FALSE`.
    Bool(bool),
    /// A count, size, enumeration or bit field, shown in decimal.
    Unsigned(u64),
    /// A status or an entry of a property list, shown in decimal.
    Signed(i64),
    /// A handle or pointer, shown in hexadecimal after `0x`.
    Address(usize),
    /// A string.
    Text(String),
    /// An identifier or a binary, shown as two hexadecimal digits a byte.
    Bytes(Vec<u8>),
    /// Shown as `name:major.minor.patch`.
    NameVersion(NameVersion),
    /// A list or array, shown with spaces between.
    List(Vec<Value>),
    /// A structure's fields, shown as `name=value` with spaces between.
    Fields(Vec<(&'static str, Value)>),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let gap = |index| if index == 0 { "" } else { " " };
        match self {
            Self::Bool(true) => f.write_str("CL_TRUE"),
            Self::Bool(false) => f.write_str("CL_FALSE"),
            Self::Unsigned(number) => write!(f, "{number}"),
            Self::Signed(number) => write!(f, "{number}"),
            Self::Address(address) => write!(f, "{address:#x}"),
            Self::Text(text) => f.write_str(text),
            Self::Bytes(bytes) => bytes.iter().try_for_each(|byte| write!(f, "{byte:02x}")),
            Self::NameVersion(NameVersion { name, version }) => {
                let [major, minor, patch] =
                    [CL_VERSION_MAJOR, CL_VERSION_MINOR, CL_VERSION_PATCH].map(|part| part(*version));
                write!(f, "{name}:{major}.{minor}.{patch}")
            }
            Self::List(items) => (0..).zip(items).try_for_each(|(index, item)| write!(f, "{}{item}", gap(index))),
            Self::Fields(fields) => {
                (0..).zip(fields).try_for_each(|(index, (name, item))| write!(f, "{}{name}={item}", gap(index)))
            }
        }
    }
}

/// A type that a driver writes as it is.
///
/// # Safety
///
/// Any bytes make a valid value.
pub unsafe trait Plain: Copy {
    fn value(self) -> Value;

    /// What a driver meant that wrote only `size` bytes of this, if that is beyond doubt.
    fn widened(self, _size: usize) -> Option<Self> {
        None
    }

    fn values(list: &[Self]) -> Value {
        Value::List(list.iter().map(|item| item.value()).collect())
    }
}

// SAFETY: a number.
unsafe impl Plain for u8 {
    fn value(self) -> Value {
        Value::Unsigned(self.into())
    }

    fn values(list: &[Self]) -> Value {
        Value::Bytes(list.to_vec())
    }
}

// SAFETY: a raw pointer.
unsafe impl<T> Plain for *mut T {
    fn value(self) -> Value {
        Value::Address(self.expose_provenance())
    }

    /// No object, as `cl_khr_gl_sharing` specifies and Clover and NVIDIA answer for the default queue.
    fn widened(self, size: usize) -> Option<Self> {
        (size < size_of::<Self>() && self.is_null()).then_some(self)
    }
}

macro_rules! wide_numbers {
    ($($type:ty)*) => {$(
        // SAFETY: a number.
        unsafe impl Plain for $type {
            fn value(self) -> Value {
                Value::Unsigned(self as u64)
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
    fn value(self) -> Value {
        T::values(&self)
    }
}

macro_rules! plain {
    ($($type:ty: |$this:ident| $value:expr;)*) => {$(
        // SAFETY: made of numbers and raw pointers.
        unsafe impl Plain for $type {
            fn value(self) -> Value {
                let $this = self;
                $value
            }
        }
    )*};
}

macro_rules! fields {
    ($raw:ident: $($field:ident)*) => {
        Value::Fields(vec![$((stringify!($field), $raw.$field.value())),*])
    };
}

macro_rules! dot_product_fields {
    ($raw:ident) => {
        fields!($raw: signed_accelerated unsigned_accelerated mixed_signedness_accelerated
            accumulating_saturating_signed_accelerated accumulating_saturating_unsigned_accelerated
            accumulating_saturating_mixed_signedness_accelerated)
    };
}

plain! {
    u16: |number| Value::Unsigned(number.into());
    u32: |number| Value::Unsigned(number.into());
    i32: |number| Value::Signed(number.into());
    i64: |number| Value::Signed(number);
    isize: |number| Value::Signed(number as i64);
    cl_name_version: |raw| Value::NameVersion((&raw).into());
    cl_image_format: |raw| fields!(raw: image_channel_order image_channel_data_type);
    cl_device_pci_bus_info_khr: |raw| fields!(raw: pci_domain pci_bus pci_device pci_function);
    cl_dx9_surface_info_khr: |raw| fields!(raw: resource shared_handle);
    cl_device_integer_dot_product_acceleration_properties: |raw| dot_product_fields!(raw);
    cl_device_integer_dot_product_acceleration_properties_khr: |raw| dot_product_fields!(raw);
}
