//! Names for status codes.

use crate::c::{STATUS_NAMES, cl_int};

/// The C name of a status code, of any version or extension.
///
/// ```
/// assert_eq!(opencl_sys::error_name(-30), Some("CL_INVALID_VALUE"));
/// assert_eq!(opencl_sys::error_name(12345), None);
/// ```
#[inline]
pub fn error_name(status: cl_int) -> Option<&'static str> {
    STATUS_NAMES.iter().find(|(code, _)| *code == status).map(|(_, name)| *name)
}
