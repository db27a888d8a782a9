//! An answer of any type, for programs that go through the lists of queries.

use core::fmt;

use super::NameVersion;
use crate::names::{Named, Version};

/// The answer to a query from a list, such as [`Device::QUERIES`](super::Device::QUERIES).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Value {
    /// Shown as `CL_TRUE` or `CL_FALSE`.
    Bool(bool),
    /// A count or size, shown in decimal.
    Unsigned(u64),
    /// A number of a signed type, shown in decimal.
    Signed(i64),
    /// An enumeration, a bit field, a status or a property's key, shown by name.
    Named(Named),
    /// Shown as `major.minor.patch`.
    Version(Version),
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

impl Value {
    /// The number, whether it is shown as one, by name or as a version.
    pub fn number(&self) -> Option<i128> {
        match *self {
            Self::Unsigned(number) => Some(number.into()),
            Self::Signed(number) => Some(number.into()),
            Self::Named(named) => Some(named.value),
            Self::Version(Version(packed)) => Some(packed.into()),
            _ => None,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let gap = |index| if index == 0 { "" } else { " " };
        match self {
            Self::Bool(true) => f.write_str("CL_TRUE"),
            Self::Bool(false) => f.write_str("CL_FALSE"),
            Self::Unsigned(number) => write!(f, "{number}"),
            Self::Signed(number) => write!(f, "{number}"),
            Self::Named(named) => write!(f, "{named}"),
            Self::Version(version) => write!(f, "{version}"),
            Self::Address(address) => write!(f, "{address:#x}"),
            Self::Text(text) => f.write_str(text),
            Self::Bytes(bytes) => bytes.iter().try_for_each(|byte| write!(f, "{byte:02x}")),
            Self::NameVersion(NameVersion { name, version }) => write!(f, "{name}:{}", Version(*version)),
            Self::List(items) => (0..).zip(items).try_for_each(|(index, item)| write!(f, "{}{item}", gap(index))),
            Self::Fields(fields) => {
                (0..).zip(fields).try_for_each(|(index, (name, item))| write!(f, "{}{name}={item}", gap(index)))
            }
        }
    }
}
