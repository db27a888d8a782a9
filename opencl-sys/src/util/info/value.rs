//! An answer of any type, for programs that go through the lists of queries.

use core::fmt;

use super::NameVersion;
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
