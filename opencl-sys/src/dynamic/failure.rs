//! Returns a status the way each function returns its errors.

use core::ptr;

use crate::c::{CL_SUCCESS, cl_int};

/// A function's result type.
pub trait Failure {
    extern "C" fn from_status(status: cl_int) -> Self;

    #[inline]
    fn is_failure(&self) -> bool {
        false
    }
}

impl Failure for cl_int {
    #[inline]
    extern "C" fn from_status(status: cl_int) -> Self {
        status
    }

    #[inline]
    fn is_failure(&self) -> bool {
        *self != CL_SUCCESS
    }
}

impl<T> Failure for *mut T {
    #[inline]
    extern "C" fn from_status(_: cl_int) -> Self {
        ptr::null_mut()
    }

    #[inline]
    fn is_failure(&self) -> bool {
        self.is_null()
    }
}

impl Failure for () {
    #[inline]
    extern "C" fn from_status(_: cl_int) {}
}

/// # Safety
///
/// `errcode_ret` is null or writable.
#[inline]
pub unsafe extern "C" fn fail<R: Failure>(status: cl_int, errcode_ret: *mut cl_int) -> R {
    if !errcode_ret.is_null() {
        // SAFETY: the caller's promise.
        unsafe { *errcode_ret = status };
    }
    R::from_status(status)
}

/// Fails with `status`, through `errcode_ret` too if the function has one.
macro_rules! refuse {
    ($status:expr) => {
        $crate::dynamic::failure::Failure::from_status($status)
    };
    ($status:expr, $errcode_ret:ident) => {
        $crate::dynamic::failure::fail($status, $errcode_ret)
    };
}
pub(super) use refuse;
