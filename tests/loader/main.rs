//! Finding and loading the library, and life without one.
#![cfg(feature = "dynamic")]

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod mocks;

use std::path::{Path, PathBuf};
use std::ptr::{null, null_mut};
use std::thread;

use opencl_sys::*;
use test_support::{Setup, cdylib, on_each, with_each_loader};

const MISSING: &str = "no-such-opencl-library";

/// A library that every process has, and that is not OpenCL.
const UNRELATED: &str = if cfg!(windows) { "kernel32.dll" } else { "libm.so.6" };

fn driver() -> PathBuf {
    cdylib("test_driver")
}

fn count_platforms() -> (cl_int, cl_uint) {
    let mut count = 99;
    (unsafe { clGetPlatformIDs(0, null_mut(), &mut count) }, count)
}

#[test]
fn without_a_library_every_call_is_refused() {
    Setup::new().env("OPENCL_LIBRARY", MISSING).run(|| unsafe {
        assert!(!is_available());
        assert_eq!(count_platforms(), (CL_PLATFORM_NOT_FOUND_KHR, 0));
        assert_eq!(clFinish(null_mut()), CL_INVALID_OPERATION);
        let mut status = CL_SUCCESS;
        assert!(clCreateContextFromType(null(), CL_DEVICE_TYPE_ALL, None, null_mut(), &mut status).is_null());
        assert_eq!(status, CL_INVALID_OPERATION);
        assert!(clCreateBuffer(null_mut(), 0, 1, null_mut(), null_mut()).is_null());
    });
}

#[test]
fn the_error_names_the_library_and_the_reason() {
    Setup::new().env("OPENCL_LIBRARY", MISSING).run(|| {
        let error = load().unwrap_err();
        let [(path, reason)] = error.attempts() else { panic!("others were tried: {error}") };
        assert_eq!(path, Path::new(MISSING));
        assert!(!reason.is_empty());
        let message = error.to_string();
        assert!(message.starts_with(&format!("cannot load the library that OPENCL_LIBRARY names: {MISSING}: ")));
        assert!(message.ends_with(reason.as_str()), "{message}");

        let error = unsafe { load_from(UNRELATED) }.unwrap_err();
        assert_eq!(error.attempts()[0].1, "it has no clGetPlatformIDs");
        assert!(unsafe { load_from("inner\0nul") }.is_err());
    });
}

#[test]
fn a_failure_can_be_followed_by_another_library() {
    Setup::new().env("OPENCL_LIBRARY", MISSING).run(|| {
        assert_eq!(count_platforms(), (CL_PLATFORM_NOT_FOUND_KHR, 0));
        assert!(unsafe { load_from(MISSING) }.is_err());
        assert_eq!(unsafe { load_from(driver()) }.unwrap().path(), driver());
        assert_eq!(count_platforms(), (CL_SUCCESS, 1));
        assert!(is_available());
        assert_eq!(load().unwrap().path(), driver());
    });
}

#[test]
fn a_second_library_is_an_error_and_the_same_one_is_not() {
    on_each(with_each_loader([Setup::new().driver(driver())]), |_| {
        assert_eq!(count_platforms(), (CL_SUCCESS, 1));
        let first = load().unwrap();
        assert!(std::ptr::eq(unsafe { load_from(first.path()) }.unwrap(), first));
        let error = unsafe { load_from(driver()) }.unwrap_err().to_string();
        assert!(error.contains(&format!("{} is loaded already", first.path().display())), "{error}");
        assert_eq!(count_platforms(), (CL_SUCCESS, 1));
    });
}

#[test]
fn a_loader_with_no_driver_is_not_available() {
    on_each(with_each_loader([Setup::new()]), |_| {
        assert!(load().is_ok());
        assert!(!is_available());
        assert_eq!(count_platforms().0, CL_PLATFORM_NOT_FOUND_KHR);
    });
}

#[test]
fn threads_that_race_to_load_share_one_library() {
    Setup::new().env("OPENCL_LIBRARY", driver()).run(|| {
        let racers = [(); 16].map(|()| thread::spawn(|| (load().unwrap(), count_platforms())));
        for (library, platforms) in racers.map(|racer| racer.join().unwrap()) {
            assert!(std::ptr::eq(library, load().unwrap()));
            assert_eq!(platforms, (CL_SUCCESS, 1));
        }
    });
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn a_privileged_process_ignores_the_variable() {
    use std::os::unix::fs::MetadataExt;

    // Only root can start a process whose real and effective users differ.
    let is_root = std::fs::metadata("/proc/self").unwrap().uid() == 0;
    if test_support::require("to run as root", is_root) && test_support::has_program("setpriv") {
        let setup = Setup::new().env("OPENCL_LIBRARY", driver());
        setup.wrapper(["setpriv", "--ruid=65534"]).run(|| {
            assert_eq!(std::env::var_os("OPENCL_LIBRARY"), Some(driver().into()));
            assert_eq!(load().unwrap().path(), Path::new("libOpenCL.so.1"));
        });
    }
}

#[test]
fn statuses_have_names() {
    assert_eq!(error_name(CL_SUCCESS), Some("CL_SUCCESS"));
    assert_eq!(error_name(-1001), Some("CL_PLATFORM_NOT_FOUND_KHR"));
    // Whatever the features: a driver may return any of them.
    assert_eq!(error_name(-72), Some("CL_MAX_SIZE_RESTRICTION_EXCEEDED"));
    assert_eq!(error_name(-1138), Some("CL_INVALID_COMMAND_BUFFER_KHR"));
    assert_eq!(error_name(-20), None);
}
