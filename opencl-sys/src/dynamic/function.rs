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

/// Only literals: a call for each row would slow the build.
struct Facts {
    /// Ends in a NUL.
    name: &'static str,
    since: (u8, u8),
    /// That of its slot in `cl_icd_dispatch`.
    offset: usize,
    /// Empty for a core function.
    extension: &'static str,
}

/// The index of a slot in `cl_icd_dispatch`, from its offset.
pub const fn slot_at(offset: usize) -> usize {
    offset / size_of::<usize>()
}

macro_rules! facts {
    ($name:ident {
        since: $since:tt,
        $(feature: $feature:literal,)?
        $(extension: $extension:literal,)?
        $(errcode: $errcode:ident,)?
    }) => {
        Facts {
            name: concat!(stringify!($name), "\0"),
            since: $since,
            offset: offset_of!(cl_icd_dispatch, $name),
            extension: concat!($($extension)?),
        }
    };
}

macro_rules! functions {
    ($($(#$doc:tt)* fn $name:ident $parameters:tt -> $result:ty { $($facts:tt)* })*) => {
        /// Names a function of the crate root, for [`supports`](crate::supports) and
        /// [`is_emulated`](crate::is_emulated).
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Function {
            $($(#$doc)* $name,)*
        }

        impl Function {
            /// Every function, whatever the version features.
            pub const ALL: &[Self] = &[$(Self::$name),*];
        }

        static FACTS: [Facts; Function::ALL.len()] = [$(facts!($name { $($facts)* })),*];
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

    /// The version of OpenCL that brought it.
    pub(super) fn since(self) -> cl_version {
        let (major, minor) = self.facts().since;
        CL_MAKE_VERSION(major as u32, minor as u32, 0)
    }

    /// The index of its slot in `cl_icd_dispatch`.
    pub(super) fn slot(self) -> usize {
        slot_at(self.facts().offset)
    }

    /// Whether it is from OpenGL sharing, the one extension at the crate root.
    pub(super) fn shares_with_gl(self) -> bool {
        !self.facts().extension.is_empty()
    }

    #[allow(clippy::indexing_slicing, reason = "there is a row for each variant")]
    fn facts(self) -> &'static Facts {
        &FACTS[self as usize]
    }
}

impl fmt::Debug for Function {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
