//! The error of `info`, `args` and `callback`.

use core::fmt;

use crate::c::*;
use crate::error_name;

/// An OpenCL call that failed. `info`, `args` and `callback` share this type.
///
/// ```
/// use opencl_sys::{info::Error, *};
///
/// let error = Error::check("clFinish", CL_OUT_OF_RESOURCES).unwrap_err();
/// assert_eq!(error.to_string(), "clFinish: CL_OUT_OF_RESOURCES (-5)");
/// assert_eq!((error.call(), error.code()), ("clFinish", CL_OUT_OF_RESOURCES));
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Error {
    call: &'static str,
    code: cl_int,
    detail: Detail,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Detail {
    None,
    Argument(cl_uint),
    Query(&'static str),
    Misfit { query: &'static str, size: usize },
}

impl Error {
    /// The failure of `call` with this status.
    pub const fn new(call: &'static str, code: cl_int) -> Self {
        Self::detailed(call, code, Detail::None)
    }

    pub(super) const fn detailed(call: &'static str, code: cl_int, detail: Detail) -> Self {
        Self { call, code, detail }
    }

    /// Turns the status of a raw call into a `Result`.
    #[inline]
    pub const fn check(call: &'static str, status: cl_int) -> Result<(), Self> {
        match status {
            CL_SUCCESS => Ok(()),
            _ => Err(Self::new(call, status)),
        }
    }

    /// The name of the function that failed.
    pub const fn call(&self) -> &'static str {
        self.call
    }

    /// Its status. An answer whose size does not fit its type counts as `CL_INVALID_VALUE`.
    pub const fn code(&self) -> cl_int {
        self.code
    }

    /// The index of the kernel argument that was refused.
    pub const fn argument(&self) -> Option<cl_uint> {
        match self.detail {
            Detail::Argument(index) => Some(index),
            _ => None,
        }
    }

    /// The size in bytes of an answer that does not fit the type of its query.
    pub const fn answer_size(&self) -> Option<usize> {
        match self.detail {
            Detail::Misfit { size, .. } => Some(size),
            _ => None,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.call)?;
        match self.detail {
            Detail::None => {}
            Detail::Argument(index) => write!(f, ", argument {index}")?,
            Detail::Query(query) => write!(f, "({query})")?,
            Detail::Misfit { query, size } => {
                write!(f, "({query}) gave {size} bytes, which do not fit its type")?;
            }
        }
        let name = error_name(self.code).unwrap_or("unknown status");
        write!(f, ": {name} ({})", self.code)
    }
}

/// The same text, since this is what `unwrap` and a failing `main` print.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
