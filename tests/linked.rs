//! The `linked` module works, and shows that the sweep can fail: it has no guards.

#[macro_use]
#[allow(dead_code)]
#[path = "guards/session.rs"]
mod session;
#[macro_use]
#[path = "guards/sweep/mod.rs"]
mod sweep;

use std::ffi::{c_char, c_void};
use std::ptr::null_mut;

use opencl_sys::{linked as swept, *};
use test_support::{Runtime, Setup, Status, test_driver};

/// A program that names a function which the system's loader lacks does not link.
macro_rules! if_callable {
    ((3, 1) $call:block) => {};
    ($version:tt $call:block) => {
        $call
    };
}
with_functions!(sweep);

#[test]
fn the_sweep_passes_on_a_complete_driver() {
    test_driver("version=3.1").run(|| {
        let mut platform = null_mut();
        succeed!(linked::clGetPlatformIDs(1, &mut platform, null_mut()));
        assert!(sweep(platform).contains(&(Function::clEnqueueNDRangeKernel, CL_SUCCESS)));
    });
}

#[test]
fn the_sweep_crashes_on_an_old_or_partial_driver() {
    let real = Setup::each(&[Runtime::Pocl, Runtime::Clover, Runtime::Rusticl]);
    for setup in [test_driver("version=1.2"), test_driver("null=clCloneKernel")].into_iter().chain(real) {
        let outcome = setup.outcome(|| drop(sweep(session::platforms()[0])));
        assert!(matches!(outcome.status, Status::Crashed(_) | Status::Exited(_)), "{setup}: {outcome}");
    }
}
