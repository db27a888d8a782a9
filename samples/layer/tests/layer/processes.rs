//! The ways into a process, and forks, threads and memory.

use crate::lab::*;
use crate::{CLEAN, findings, totals, traced};
use opencl_sys::*;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::time::Duration;
use std::{fs, thread};
use test_support::{Runtime, Setup, Status, cdylib, test_driver, with_each_loader};

#[test]
fn each_way_in_counts_and_refuses_once() {
    let ways: [&[&str]; 4] =
        [&["LD_PRELOAD"], &["OPENCL_LIBRARY"], &["LD_PRELOAD", "OPENCL_LAYERS"], &["OPENCL_LIBRARY", "OPENCL_LAYERS"]];
    for setup in with_each_loader(Setup::each(&[Runtime::Pocl, Runtime::Nvidia])) {
        for variables in ways {
            let setup = variables.iter().fold(setup.clone(), |setup, name| setup.env(name, cdylib("trace_layer")));
            let outcome = setup.outcome(|| unsafe {
                let lab = Lab::open();
                let buffer = lab.buffer(4);
                clReleaseMemObject(buffer);
                says!(clReleaseMemObject(buffer) => CL_INVALID_MEM_OBJECT, "a dead cl_mem", "(processes.rs:");
                lab.close();
            });
            assert_eq!(outcome.status, Status::Passed, "{setup}: {outcome}");
            assert_eq!(totals(&outcome.output, "clCreateBuffer"), Some((1, 0)), "{setup}: {outcome}");
            assert_eq!(totals(&outcome.output, "clReleaseMemObject"), Some((2, 1)), "{setup}: {outcome}");
            assert_eq!(findings(&outcome.output)[1..], CLEAN, "{setup}: {outcome}");
        }
    }
}

#[test]
fn a_loader_that_is_closed_and_opened_again_gets_one_report() {
    for setup in with_each_loader([traced(test_driver(""))]) {
        let outcome = setup.outcome(|| unsafe {
            for _ in 0..3 {
                let loader = libloading::Library::new(setup.loader.library()).unwrap();
                let list = loader.get::<clGetPlatformIDs_t>(b"clGetPlatformIDs").unwrap();
                assert_eq!(list(1, &mut null_mut(), null_mut()), CL_SUCCESS);
                loader.close().unwrap();
                // The next copy must go to another address.
                libc::mmap(null_mut(), 1 << 16, libc::PROT_NONE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS, -1, 0);
            }
        });
        assert_eq!(outcome.status, Status::Passed, "{setup}: {outcome}");
        assert_eq!(totals(&outcome.output, "clGetPlatformIDs"), Some((3, 0)), "{setup}: {outcome}");
        assert_eq!(findings(&outcome.output), CLEAN);
    }
}

/// As on macOS and Android.
#[test]
fn it_is_preloaded_in_front_of_a_driver_with_no_loader() {
    let both = std::env::join_paths([cdylib("trace_layer"), cdylib("test_driver")]).unwrap();
    Setup::new().env("LD_PRELOAD", both).env("TEST_DRIVER", "no-icd").run(|| unsafe {
        let lab = Lab::open();
        let buffer = lab.buffer(4);
        says!(lab.read(buffer, 0, &mut [0; 8]) => CL_INVALID_VALUE, "bytes 0..8, but buffer {buffer:p} has 4 bytes");
        clReleaseMemObject(buffer);
        says!(clReleaseMemObject(buffer) => CL_INVALID_MEM_OBJECT, "a dead cl_mem");
    });
}

/// Runs `body` in a forked child, which then exits as a C program does.
unsafe fn in_child(body: impl FnOnce()) {
    let (child, mut status) = (libc::fork(), 0);
    if child == 0 {
        body();
        libc::exit(0);
    }
    assert_eq!((libc::waitpid(child, &mut status, 0), status), (child, 0));
}

#[test]
fn a_child_forked_during_calls_exits_and_leaves_its_parent_s_objects_out() {
    let output = output(test_driver("").time_limit(Duration::from_secs(60)), |lab| unsafe {
        let (lab, is_done) = (&lab, AtomicBool::new(false));
        thread::scope(|scope| {
            scope.spawn(|| {
                while !is_done.load(SeqCst) {
                    clReleaseEvent(clCreateUserEvent(lab.context, null_mut()));
                }
            });
            (0..50).for_each(|_| in_child(|| {}));
            is_done.store(true, SeqCst);
        });
        // A child that makes calls has a report of its own.
        in_child(|| _ = lab.buffer(24));
    });
    let findings = findings(&output);
    assert_eq!((findings.len(), findings[0], findings[2]), (3, "live objects: 1", CLEAN[0]), "{output}");
    assert!(findings[1].starts_with("never released: 1 cl_mem from clCreateBuffer, 24 bytes"), "{output}");
}

#[test]
fn a_child_sees_its_parent_s_own_options_and_properties() {
    for setup in Setup::each(&[Runtime::Pocl]) {
        output(setup.env("TRACE_LAYER_DEVICE_TIME", "1"), |lab @ Lab { device, queue, .. }| unsafe {
            let program = lab.program();
            let look = || {
                let (mut text, mut size, mut bits) = ([0_u8; 64], 0, cl_bitfield::MAX);
                clGetProgramBuildInfo(
                    program,
                    device,
                    CL_PROGRAM_BUILD_OPTIONS,
                    64,
                    text.as_mut_ptr().cast(),
                    &mut size,
                );
                clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, 8, (&raw mut bits).cast(), null_mut());
                libc::_exit((&text[..size] != b"-DUNUSED=1\0" || bits != 0).into())
            };
            in_child(look);
            in_child(|| {
                in_child(look);
                libc::_exit(0)
            });
        });
    }
}

#[test]
fn threads_that_reuse_each_other_s_addresses_leave_nothing() {
    let output = output(test_driver(""), |lab| {
        let lab = &lab;
        let churn = move || {
            (0..5000).for_each(|_| unsafe {
                assert_eq!(clReleaseEvent(clCreateUserEvent(lab.context, null_mut())), CL_SUCCESS)
            })
        };
        thread::scope(|scope| (0..8).for_each(|_| drop(scope.spawn(churn))));
    });
    assert_eq!(totals(&output, "clCreateUserEvent"), Some((40_000, 0)), "{output}");
    assert_eq!(findings(&output), CLEAN);
}

/// Plays the loader, over a driver that never uses an address twice.
#[test]
fn memory_stays_flat_over_a_million_objects() {
    static LAST: AtomicUsize = AtomicUsize::new(1 << 20);
    extern "system" fn create(_: cl_context, _: *mut cl_int) -> cl_event {
        LAST.fetch_add(64, SeqCst) as cl_event
    }
    extern "system" fn release(_: cl_event) -> cl_int {
        CL_SUCCESS
    }
    let resident_kib = || -> usize {
        let status = fs::read_to_string("/proc/self/status").unwrap();
        status.split_once("VmRSS:").unwrap().1.split_whitespace().next().unwrap().parse().unwrap()
    };
    Setup::new().run(|| unsafe {
        let next = cl_icd_dispatch { clCreateUserEvent: Some(create), clReleaseEvent: Some(release), ..Default::default() };
        let layer = layer_over(&next);
        let (create, release) = (layer.clCreateUserEvent.unwrap(), layer.clReleaseEvent.unwrap());
        let [early, late] = [100_000, 900_000].map(|count| {
            (0..count).for_each(|_| assert_eq!(release(create(null_mut(), null_mut())), CL_SUCCESS));
            resident_kib()
        });
        // A record for each would take 90 MiB. The table of shortcuts stops at 4 MiB.
        assert!(late < early + 6144, "{early} KiB, then {late} KiB");
        let lately_dead = (LAST.load(SeqCst) - 5000 * 64) as cl_event;
        says!(release(lately_dead) => CL_INVALID_EVENT, "made by clCreateUserEvent and released by clReleaseEvent (TRACE_LAYER_BACKTRACE=1 tells where);");
    });
}
