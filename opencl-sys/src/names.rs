//! Names for the values of enumerations and bit fields, of every version and extension.
//!
//! Each type that has named values has a static here, under the name of the type.
//!
//! ```
//! use opencl_sys::{names, *};
//!
//! assert_eq!(names::cl_channel_order.show(4277).to_string(), "CL_RGBA");
//! let flags = CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR | 1 << 50;
//! assert_eq!(names::cl_mem_flags.show(flags).to_string(), "CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR | 0x4000000000000");
//! assert_eq!(names::Version(CL_MAKE_VERSION(3, 0, 12)).to_string(), "3.0.12");
//! ```

use core::fmt::{self, Write};

use crate::c::*;
use crate::macros::{CL_VERSION_MAJOR, CL_VERSION_MINOR, CL_VERSION_PATCH};

#[cfg(not(feature = "bindgen"))]
include!("generated/names.rs");
#[cfg(feature = "bindgen")]
include!(concat!(env!("OUT_DIR"), "/names.rs"));

/// The named values of one type.
pub struct Names {
    c_type: &'static str,
    size: usize,
    signed: bool,
    bit_field: bool,
    values: &'static [(i128, &'static str)],
}

impl Names {
    const fn enumeration(
        c_type: &'static str,
        size: usize,
        signed: bool,
        values: &'static [(i128, &'static str)],
    ) -> Self {
        Self { c_type, size, signed, bit_field: false, values }
    }

    const fn bit_field(
        c_type: &'static str,
        size: usize,
        signed: bool,
        values: &'static [(i128, &'static str)],
    ) -> Self {
        Self { c_type, size, signed, bit_field: true, values }
    }

    /// `value`, which may be any integer, as something that prints by name.
    pub fn show(&'static self, value: impl TryInto<i128>) -> Named {
        Named { names: self, value: value.try_into().unwrap_or(i128::MAX) }
    }

    /// The name of exactly this value. Of several, the core's comes before an extension's.
    pub fn name(&self, value: impl TryInto<i128>) -> Option<&'static str> {
        let value = value.try_into().ok()?;
        self.values.iter().find(|(known, _)| *known == value).map(|(_, name)| *name)
    }

    /// The name of the type, and of this static.
    pub const fn c_type(&self) -> &'static str {
        self.c_type
    }

    /// The size of the type, in bytes.
    pub const fn size(&self) -> usize {
        self.size
    }

    /// Whether the type is a signed integer.
    pub const fn is_signed(&self) -> bool {
        self.signed
    }

    /// Whether the values are bits, to be joined with `|`.
    pub const fn is_bit_field(&self) -> bool {
        self.bit_field
    }

    /// Each value and its name. A value with several names is listed for each.
    pub const fn values(&self) -> &'static [(i128, &'static str)] {
        self.values
    }
}

impl PartialEq for Names {
    fn eq(&self, other: &Self) -> bool {
        self.c_type == other.c_type
    }
}

impl Eq for Names {}

impl fmt::Debug for Names {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.c_type)
    }
}

/// The names of the type that C spells `c_type`, if it has any.
pub const fn of_type(c_type: &str) -> Option<&'static Names> {
    const fn equal(mut a: &[u8], mut b: &[u8]) -> bool {
        while let ([x, rest_a @ ..], [y, rest_b @ ..]) = (a, b) {
            if *x != *y {
                return false;
            }
            (a, b) = (rest_a, rest_b);
        }
        a.is_empty() && b.is_empty()
    }
    let mut left = ALL;
    while let [names, rest @ ..] = left {
        if equal(names.c_type.as_bytes(), c_type.as_bytes()) {
            return Some(*names);
        }
        left = rest;
    }
    None
}

/// A value that prints by name, and a bit field as its names with `|` between.
///
/// What has no name prints in hexadecimal, or in decimal if it is 0 or negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Named {
    /// The names of its type.
    pub names: &'static Names,
    /// The number.
    pub value: i128,
}

impl Named {
    fn write(&self, out: &mut dyn Write) -> fmt::Result {
        let (mut left, mut gap) = (self.value, "");
        match self.names.name(left) {
            Some(name) => return out.write_str(name),
            None if left <= 0 => return write!(out, "{left}"),
            None => {}
        }
        for (bit, name) in self.names.values.iter().filter(|(bit, _)| self.names.bit_field && bit.count_ones() == 1) {
            if left & bit != 0 {
                write!(out, "{gap}{name}")?;
                (left, gap) = (left & !bit, " | ");
            }
        }
        if left == 0 { Ok(()) } else { write!(out, "{gap}{left:#X}") }
    }
}

impl fmt::Display for Named {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        padded(f, |out| self.write(out))
    }
}

/// A packed version, which prints as `3.0.0`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version(pub cl_version);

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (major, minor, patch) = (CL_VERSION_MAJOR(self.0), CL_VERSION_MINOR(self.0), CL_VERSION_PATCH(self.0));
        padded(f, |out| write!(out, "{major}.{minor}.{patch}"))
    }
}

/// `Formatter::pad` for ASCII that is written in pieces, since there may be no allocator to join them.
fn padded(f: &mut fmt::Formatter<'_>, text: impl Fn(&mut dyn Write) -> fmt::Result) -> fmt::Result {
    struct Length(usize);
    impl Write for Length {
        fn write_str(&mut self, piece: &str) -> fmt::Result {
            self.0 += piece.len();
            Ok(())
        }
    }
    let Some(width) = f.width() else {
        return text(f);
    };
    let mut length = Length(0);
    text(&mut length)?;
    let (spare, fill) = (width.saturating_sub(length.0), f.fill());
    let before = match f.align() {
        Some(fmt::Alignment::Right) => spare,
        Some(fmt::Alignment::Center) => spare / 2,
        _ => 0,
    };
    (0..before).try_for_each(|_| f.write_char(fill))?;
    text(f)?;
    (before..spare).try_for_each(|_| f.write_char(fill))
}
