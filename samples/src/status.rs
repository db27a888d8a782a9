//! Checking the status of each call, and naming the calls in verbose runs.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};

use opencl_sys::{CL_SUCCESS, cl_int, error_name};

static VERBOSE: AtomicBool = AtomicBool::new(false);

/// Makes an OpenCL call and turns a bad status into a [`CallError`] that names it.
///
/// `check!(clFinish(queue))` is for functions that return their status.
/// `check!(clCreateKernel(program, name, &mut status), status)` is for those that write it
/// through a pointer, and gives what they return. An extension's is `check!(table.clName(..))`.
#[macro_export]
macro_rules! check {
    (@call $function:ident, $call:expr) => {{
        $crate::narrate(concat!("  ", stringify!($function)));
        $crate::check_status(stringify!($function), $call)
    }};
    (@call $function:ident, $call:expr, $status:ident) => {{
        $crate::narrate(concat!("  ", stringify!($function)));
        let result = $call;
        $crate::check_status(stringify!($function), $status).map(|()| result)
    }};
    ($function:ident($($argument:expr),* $(,)?) $(, $status:ident)?) => {
        $crate::check!(@call $function, $function($($argument),*) $(, $status)?)
    };
    ($table:ident.$function:ident($($argument:expr),* $(,)?) $(, $status:ident)?) => {
        $crate::check!(@call $function, $table.$function($($argument),*) $(, $status)?)
    };
}

/// An OpenCL call that failed.
#[derive(Debug)]
pub struct CallError {
    /// The function that was called.
    pub function: &'static str,
    /// The status that it gave.
    pub status: cl_int,
}

impl fmt::Display for CallError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = error_name(self.status).unwrap_or("an unknown status");
        write!(f, "{} failed with {name} ({})", self.function, self.status)
    }
}

impl std::error::Error for CallError {}

/// Checks a status by hand, for calls that [`check!`] cannot spell.
pub fn check_status(function: &'static str, status: cl_int) -> Result<(), CallError> {
    match status {
        CL_SUCCESS => Ok(()),
        _ => Err(CallError { function, status }),
    }
}

/// Turns [`narrate`] on or off.
pub fn set_verbose(verbose: bool) {
    VERBOSE.store(verbose, Ordering::Relaxed);
}

/// Names a step or a call on standard error, in verbose runs only.
pub fn narrate(step: impl fmt::Display) {
    if VERBOSE.load(Ordering::Relaxed) {
        crate::exit::tell(step);
    }
}
