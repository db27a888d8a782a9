//! The crate root is never worse than C, for which the module `linked` stands.
#![cfg(unix)]

#[macro_use]
#[allow(dead_code)]
#[path = "../guards/session.rs"]
mod session;
#[macro_use]
#[path = "../guards/sweep/mod.rs"]
mod sweep;

mod comparison;
mod in_c;

use std::collections::HashSet;

use comparison::compare;
use opencl_sys::Function::{self, *};
use test_support::{Loader, Runtime, Setup, test_driver, with_each_loader};

#[test]
fn on_real_runtimes() {
    let mut proven = HashSet::new();
    for setup in with_each_loader(Setup::each(Runtime::ALL)) {
        let found = compare(&setup, 0);
        if setup.has(Runtime::Clover) {
            let beyond_1_1 = [clEnqueueFillBuffer, clCompileProgram, clLinkProgram, clEnqueueMigrateMemObjects];
            assert!(beyond_1_1.iter().all(|function| found.succeeded.contains(function)));
        }
        if [Runtime::Pocl, Runtime::Clover, Runtime::Rusticl].iter().any(|runtime| setup.has(*runtime)) {
            assert!(found.fatal.contains(&clSetCommandQueueProperty), "{setup}: C survives a null slot");
        }
        proven.extend(found.succeeded);
    }
    // A call that fails in C everywhere compares nothing.
    if test_support::is_strict() && !Runtime::Nvidia.is_usable() {
        let unproven =
            Function::ALL.iter().filter(|function| !proven.contains(function) && !function.name().contains("GL"));
        assert_eq!(unproven.collect::<Vec<_>>(), NO_RUNTIME_SERVES.iter().collect::<Vec<_>>());
    }
}

const NO_RUNTIME_SERVES: &[Function] =
    &[clSetDefaultDeviceCommandQueue, clSetProgramReleaseCallback, clGetKernelSuggestedLocalWorkSize];

#[test]
fn on_old_and_new_runtimes_together() {
    let runtimes = [Runtime::Pocl, Runtime::Oclgrind, Runtime::Clover, Runtime::Rusticl];
    for setup in with_each_loader(Setup::together(&runtimes)) {
        for platform in 0..runtimes.len() {
            compare(&setup, platform);
        }
    }
}

#[test]
fn on_the_test_driver() {
    for setup in with_each_loader([test_driver("version=3.1")]) {
        assert_eq!(compare(&setup, 0).fatal, []);
    }
    for setup in with_each_loader([test_driver("version=1.2 version-text=OpenCL_1.0")]) {
        let found = compare(&setup, 0);
        assert!(found.succeeded.contains(&clEnqueueFillBuffer) && found.fatal.contains(&clCloneKernel));
    }
    if let Some(setup) = test_driver("version=3.0 version-text=OpenCL_1.0 icd2-pure").with_loader(Loader::Khronos) {
        assert!(compare(&setup, 0).succeeded.contains(&clEnqueueFillBuffer));
    }
    for setup in with_each_loader([test_driver("version=1.1; version=3.0 null=clCloneKernel,clCreateImage2D")]) {
        for platform in 0..2 {
            assert!(compare(&setup, platform).fatal.contains(&clCloneKernel));
        }
    }
}
