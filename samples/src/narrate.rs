//! Naming the steps and the calls in verbose runs.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};

static VERBOSE: AtomicBool = AtomicBool::new(false);

/// [`opencl_sys::check!`], which here also names the call in a verbose run.
#[macro_export]
macro_rules! check {
    ($first:ident $(.$method:ident)? ($($arguments:tt)*) $(, $status:ident)?) => {{
        let [.., name] = [stringify!($first) $(, stringify!($method))?];
        $crate::narrate(format_args!("  {name}"));
        opencl_sys::check!($first $(.$method)? ($($arguments)*) $(, $status)?)
    }};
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
