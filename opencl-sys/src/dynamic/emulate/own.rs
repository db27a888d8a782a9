//! Pairs an emulation with the driver's own function. A call succeeds if either does, and if
//! neither does, its status is the driver's.

use core::ptr;

use crate::c::{CL_SUCCESS, cl_int};
use crate::dynamic::address::Address;
use crate::dynamic::failure::{Failure, fail};
use crate::dynamic::function::Function;
use crate::dynamic::routes;
use crate::dynamic::subject::Subject;

/// What to call for the driver's own function, and whether the driver's version has it.
///
/// # Safety
///
/// The subject's handle is live.
pub unsafe fn own(function: Function, subject: Subject) -> Option<(Address, bool)> {
    // SAFETY: the caller's promise.
    let platform = unsafe { subject.platform() }.ok()?;
    Some((routes::native(function, platform)?, platform.driver().states(function)))
}

/// The emulation's result if that succeeds, and otherwise the failure of the driver's function.
///
/// # Safety
///
/// `errcode_ret` is null or writable.
pub unsafe fn rescue<R: Failure>(failed: R, errcode_ret: *mut cl_int, emulation: &dyn Fn(*mut cl_int) -> R) -> R {
    let emulated = emulation(ptr::null_mut());
    if emulated.is_failure() {
        return failed;
    }
    // SAFETY: the caller's promise.
    unsafe { fail::<()>(CL_SUCCESS, errcode_ret) };
    emulated
}

/// Makes the call through the driver's own function if it has one. The emulation, a closure, serves
/// if it has none, or if one that is past the driver's version fails: that may be a stub.
macro_rules! own_first {
    ($name:ident($subject:ident $(, $argument:ident)* $(; $errcode_ret:ident)?), $emulation:expr) => {{
        use $crate::dynamic::{emulate::own, failure::Failure, function::Function, subject::Subject, table};
        match own::own(Function::$name, Subject::of($subject)) {
            None => $emulation($($errcode_ret)?),
            Some((own, stated)) => match own.typed::<table::$name>()($subject $(, $argument)* $(, $errcode_ret)?) {
                result if stated || !result.is_failure() => result,
                failed => own_first!(@rescue failed, $emulation $(, $errcode_ret)?),
            },
        }
    }};
    (@rescue $failed:ident, $emulation:expr) => {
        own::rescue($failed, core::ptr::null_mut(), &|_| $emulation())
    };
    (@rescue $failed:ident, $emulation:expr, $errcode_ret:ident) => {
        own::rescue($failed, $errcode_ret, &$emulation)
    };
}
pub(super) use own_first;

/// What the emulation gave, unless that is a failure and the driver has its own function to call.
macro_rules! own_last {
    ($emulated:expr, $name:ident($subject:ident $(, $argument:ident)*)) => {{
        use $crate::dynamic::{emulate::own, failure::Failure, function::Function, subject::Subject, table};
        let emulated = $emulated;
        match emulated.is_failure().then(|| own::own(Function::$name, Subject::of($subject))).flatten() {
            Some((own, _)) => own.typed::<table::$name>()($subject $(, $argument)*),
            None => emulated,
        }
    }};
}
pub(super) use own_last;
