//! The error of every call and query, and the macro that makes one from a status.

use core::fmt;

use crate::c::{CL_SUCCESS, cl_int, cl_uint};
use crate::error_name;

/// An OpenCL call that failed. [`check!`](crate::check) makes one from a raw call.
///
/// ```
/// use opencl_sys::*;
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
#[cfg_attr(not(feature = "util"), allow(dead_code))]
pub(crate) enum Detail {
    None,
    Argument(cl_uint),
    Query(&'static str),
    Extension { name: &'static str, reason: &'static str },
    Misfit { query: &'static str, size: usize },
}

impl Error {
    /// The failure of `call` with this status.
    pub const fn new(call: &'static str, code: cl_int) -> Self {
        Self::detailed(call, code, Detail::None)
    }

    pub(crate) const fn detailed(call: &'static str, code: cl_int, detail: Detail) -> Self {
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
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.call)?;
        match self.detail {
            Detail::None => {}
            Detail::Argument(index) => write!(f, ", argument {index}")?,
            Detail::Query(query) => write!(f, "({query})")?,
            Detail::Extension { name, reason } => write!(f, "({name}), as {reason}")?,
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
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

/// Makes an OpenCL call, and turns a bad status into an [`Error`] that names the function.
///
/// | The function | Write | `Ok` holds |
/// |---|---|---|
/// | Returns its status | `check!(clFinish(queue))` | `()` |
/// | Writes it through `errcode_ret` | `check!(clCreateUserEvent(context, &mut status), status)` | What it returns |
/// | Is an extension's | Either, as `check!(table.clName(..))` | The same |
///
/// The call is as `unsafe` as it is without the macro.
///
/// ```
/// use opencl_sys::*;
///
/// unsafe fn finished_event(context: cl_context) -> Result<cl_event, Error> {
///     let mut status = CL_SUCCESS;
///     unsafe {
///         let event = check!(clCreateUserEvent(context, &mut status), status)?;
///         check!(clSetUserEventStatus(event, CL_COMPLETE))?;
///         Ok(event)
///     }
/// }
/// let error = unsafe { finished_event(std::ptr::null_mut()) }.unwrap_err();
/// assert_eq!(error.call(), "clCreateUserEvent");
/// ```
#[macro_export]
macro_rules! check {
    ($($path:ident)::+ $(.$method:ident)* ($($argument:expr),* $(,)?)) => {{
        let [.., name] = [$(stringify!($path),)+ $(stringify!($method),)*];
        $crate::Error::check(name, $($path)::+ $(.$method)* ($($argument),*))
    }};
    ($($path:ident)::+ $(.$method:ident)* ($($argument:expr),* $(,)?), $status:expr $(,)?) => {{
        let [.., name] = [$(stringify!($path),)+ $(stringify!($method),)*];
        let result = $($path)::+ $(.$method)* ($($argument),*);
        $crate::Error::check(name, $status).map(|()| result)
    }};
}
