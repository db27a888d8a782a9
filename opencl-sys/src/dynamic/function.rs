//! The functions of the crate root as values, with what the function list says about each.

use core::ffi::CStr;
use core::fmt;
use core::mem::offset_of;

use crate::c::{cl_icd_dispatch, cl_version};
use crate::macros::CL_MAKE_VERSION;

/// A name that ends in a NUL, as a C string. Making `CStr`s at compile time would slow the build.
pub fn c_name(name: &'static str) -> &'static CStr {
    CStr::from_bytes_with_nul(name.as_bytes()).unwrap_or_default()
}

pub struct Facts {
    /// Ends in a NUL.
    name: &'static str,
    pub since: cl_version,
    /// The index of its slot in `cl_icd_dispatch`.
    pub slot: u16,
    /// Whether it is from OpenGL sharing, the one extension at the crate root.
    pub shares_with_gl: bool,
}

/// The index of a slot in `cl_icd_dispatch`, from its offset.
pub const fn slot_at(offset: usize) -> usize {
    offset / size_of::<usize>()
}

macro_rules! functions {
    ($(
        $(#[doc = $doc:literal])*
        fn $name:ident $parameters:tt -> $result:ty {
            since: ($major:literal, $minor:literal),
            $(feature: $feature:literal,)?
            $(extension: $extension:literal,)?
            $(errcode: $errcode:ident,)?
        }
    )*) => {
        /// Names a function of the crate root, for [`supports`](crate::supports) and
        /// [`is_emulated`](crate::is_emulated).
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Function {
            $($(#[doc = $doc])* $name,)*
        }

        impl Function {
            /// Every function, whatever the version features.
            pub const ALL: &[Self] = &[$(Self::$name),*];
        }

        static FACTS: [Facts; Function::ALL.len()] = [$(Facts {
            name: concat!(stringify!($name), "\0"),
            since: CL_MAKE_VERSION($major, $minor, 0),
            slot: slot_at(offset_of!(cl_icd_dispatch, $name)) as u16,
            shares_with_gl: !concat!($($extension)?).is_empty(),
        }),*];
    };
}
with_functions!(functions);

impl Function {
    /// Its C name.
    #[inline]
    pub fn name(self) -> &'static str {
        self.facts().name.trim_end_matches('\0')
    }

    pub(super) fn c_name(self) -> &'static CStr {
        c_name(self.facts().name)
    }

    #[allow(clippy::indexing_slicing, reason = "there is a row for each variant")]
    pub(super) fn facts(self) -> &'static Facts {
        &FACTS[self as usize]
    }
}

impl fmt::Debug for Function {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
