//! Who owns what, and until when: destructors, context errors, early drops and leaks.

use std::process::Command;
use std::ptr::{null, null_mut};
use std::sync::Arc;
use std::sync::mpsc::sync_channel;
use std::thread;

use opencl_sys::callback::{Kind, channel, completion};
use opencl_sys::*;
use test_support::{Setup, Status, has_program, on_each, require};

use crate::allocations;
use crate::fixture::*;

/// The test driver, in a process that fails on a leak or a bad access.
fn under_valgrind() -> Option<Setup> {
    let valgrind =
        ["valgrind", "--quiet", "--error-exitcode=9", "--leak-check=full", "--errors-for-leak-kinds=definite,indirect"];
    has_program("valgrind").then(|| test_driver("").wrapper(valgrind))
}

/// Finds leaks too, at full speed and with threads that really race. AddressSanitizer's runtime
/// holds LeakSanitizer, whose own library cannot be preloaded.
fn under_leak_sanitizer(options: &str) -> Option<Setup> {
    let found = Command::new("cc").arg("-print-file-name=libasan.so").env_remove("LD_PRELOAD").output();
    let library = String::from_utf8(found.map_or(Vec::new(), |found| found.stdout)).unwrap();
    let setup = test_driver(options).env("LD_PRELOAD", library.trim());
    require("libasan", library.starts_with('/')).then_some(setup)
}

fn dispatcher_is_running() -> bool {
    thread_names().iter().any(|name| name.trim() == "opencl-callback")
}

#[test]
fn destruction_is_reported() {
    on_each_runtime(|_, fixture| unsafe {
        let (sender, receiver) = channel();
        let context = create!(clCreateContext(null(), 1, &fixture.device, None, null_mut()));
        let buffer = create!(clCreateBuffer(context, 0, 16, null_mut()));
        sender.on_memory_destroyed(buffer, "buffer").unwrap();
        let registered = sender.on_context_destroyed(context, "context");
        assert!(receiver.try_recv().is_err());

        ok(clReleaseMemObject(buffer));
        let message = next(&receiver);
        assert!(matches!((message.tag, message.kind), ("buffer", Kind::MemoryDestroyed)));
        ok(clReleaseContext(context));
        if supports(fixture.platform, Function::clSetContextDestructorCallback) {
            let message = next(&receiver);
            assert!(matches!((message.tag, message.kind), ("context", Kind::ContextDestroyed)));
        } else {
            assert_eq!(registered.unwrap_err().code(), CL_INVALID_OPERATION);
        }
    });
}

#[test]
fn context_errors_arrive_until_their_registration_is_dropped() {
    on_test_driver("", |fixture| unsafe {
        let (sender, receiver) = channel();
        let errors = sender.on_context_error("mine").unwrap();
        let (notify, user_data) = (errors.pfn_notify(), errors.user_data());
        let context = create!(clCreateContext(null(), 1, &fixture.device, notify, user_data));
        let fail = || clCreateBuffer(context, 0, 0, null_mut(), null_mut());
        fail();
        // What a driver might pass.
        notify.unwrap()(null(), [1_u8, 2].as_ptr().cast(), 2, user_data);
        notify.unwrap()(c"bad \xFF".as_ptr(), null(), 9, user_data);
        drop((errors, sender));
        fail();
        let reported = receiver.iter().map(|message| match message.kind {
            Kind::ContextError { text, private_info } => {
                format!("{} {text} {private_info:?}", message.tag)
            }
            other => panic!("{other:?}"),
        });
        assert_eq!(
            reported.collect::<Vec<_>>(),
            ["mine clCreateBuffer: CL_INVALID_BUFFER_SIZE []", "mine  [1, 2]", "mine bad \u{FFFD} []"]
        );
        fail();
    });
}

#[test]
fn dropping_the_receiver_early_leaks_nothing() {
    let Some(setup) = under_valgrind() else {
        return;
    };
    setup.run(|| unsafe {
        let (fixture, tag) = (Fixture::new(), Arc::new(()));
        let (sender, receiver) = channel();
        let references = |event| info::event(event, info::CL_EVENT_REFERENCE_COUNT).unwrap();
        let events @ [done, late, _never] = [(); 3].map(|()| fixture.user_event());
        end(done, CL_COMPLETE);
        let (buffer, program) = (fixture.buffer(&[0_u32]), fixture.program_of(&[b"add_constant"]));
        sender.on_memory_destroyed(buffer, tag.clone()).unwrap();
        sender.build(program, &[], c"", tag.clone()).unwrap();
        for event in events {
            sender.on_complete(event, tag.clone()).unwrap();
            drop(completion(event));
        }
        assert_eq!(events.map(references), [2; 3]);

        drop(receiver);
        for event in events {
            sender.on_complete(event, tag.clone()).unwrap();
        }
        assert_eq!(events.map(references), [1; 3]);
        assert_eq!(Arc::strong_count(&tag), 2, "ours, and the one that may own host memory");

        end(late, CL_COMPLETE);
        ok(clReleaseMemObject(buffer));
        eventually(|| Arc::strong_count(&tag) == 1 && !dispatcher_is_running());
        events.into_iter().for_each(|event| ok(clReleaseEvent(event)));
        ok(clReleaseProgram(program));
        fixture.release();
    });
}

#[test]
fn a_receiver_may_be_dropped_while_events_arrive() {
    on_test_driver("", |fixture| unsafe {
        let tag = Arc::new(());
        for _ in 0..200 {
            let (sender, receiver) = channel();
            thread::scope(|scope| {
                scope.spawn(|| {
                    (0..50).for_each(|index| end_event(fixture, index, |event| sender.on_complete(event, tag.clone())))
                });
                next(&receiver);
                drop(receiver);
            });
        }
        eventually(|| Arc::strong_count(&tag) == 1 && !dispatcher_is_running());
    });
}

#[test]
fn a_thread_that_cannot_start_is_an_error() {
    without_default_threads(test_driver("")).run(|| unsafe {
        let (event, (sender, receiver)) = (Fixture::new().user_event(), channel());
        let error = sender.on_complete(event, ()).unwrap_err();
        assert_eq!(error.code(), CL_OUT_OF_HOST_MEMORY);
        assert_eq!(info::event(event, info::CL_EVENT_REFERENCE_COUNT), Ok(1));
        drop(sender);
        assert_eq!(receiver.iter().count(), 0);
    });
}

fn status_of(index: usize) -> cl_int {
    [CL_COMPLETE, CL_COMPLETE, -77][index % 3]
}

/// Makes an event and ends it, before or after `register`, in success or failure.
unsafe fn end_event(fixture: Fixture, index: usize, register: impl FnOnce(cl_event) -> Result<(), callback::Error>) {
    let (event, ends_first) = (fixture.user_event(), index % 5 == 4);
    if ends_first {
        end(event, status_of(index));
    }
    register(event).unwrap();
    if !ends_first {
        end(event, status_of(index));
    }
    ok(clReleaseEvent(event));
}

#[test]
fn a_hundred_thousand_events_from_eight_threads_arrive_once_each() {
    const THREADS: usize = 8;
    const EVENTS: usize = 100_000;
    let flood = || unsafe {
        let fixture = Fixture::new();
        let mut arrivals = vec![0_u8; EVENTS];
        let before = allocations::live_bytes();
        let (sender, receiver) = channel();
        thread::scope(|scope| {
            for (first, sender) in vec![sender; THREADS].into_iter().enumerate() {
                scope.spawn(move || {
                    for index in (first..EVENTS).step_by(THREADS) {
                        end_event(fixture, index, |event| sender.on_complete(event, Box::new(index)));
                    }
                });
            }
            for message in receiver.iter() {
                let Kind::Status { status, .. } = message.kind else { panic!("{message:?}") };
                assert_eq!(status, status_of(*message.tag));
                arrivals[*message.tag] += 1;
            }
        });
        assert!(arrivals.iter().all(|count| *count == 1));
        drop(receiver);
        // The sanitizer cannot see what a static keeps.
        eventually(|| !dispatcher_is_running());
        let kept = allocations::live_bytes().saturating_sub(before);
        assert!(kept < 4096, "{kept} bytes kept");
        fixture.release();
    };
    let setups = ["", "silent-callbacks"].map(under_leak_sanitizer);
    on_each(setups.into_iter().flatten(), |_| flood());
}

#[test]
fn a_million_events_arrive_once_each_in_flat_memory() {
    const EVENTS: usize = 1_000_000;
    const IN_FLIGHT: usize = 1000;
    on_test_driver("", |fixture| unsafe {
        let mut arrivals = vec![0_u8; EVENTS];
        let ((sender, receiver), (take_slot, slots)) = (channel(), sync_channel(IN_FLIGHT));
        let (before, mut most) = (allocations::live_bytes(), 0);
        thread::spawn(move || {
            for index in 0..EVENTS {
                take_slot.send(()).unwrap();
                end_event(fixture, index, |event| sender.on_complete(event, index));
            }
        });
        for message in receiver.iter() {
            assert!(matches!(message.kind, Kind::Status { status, .. } if status == status_of(message.tag)));
            arrivals[message.tag] += 1;
            most = most.max(allocations::live_bytes().saturating_sub(before));
            slots.recv().unwrap();
        }
        assert!(arrivals.iter().all(|count| *count == 1));
        assert!(most < IN_FLIGHT * 800, "{most} bytes: a byte kept for each event would show");
    });
}

#[test]
fn the_leak_checks_would_see_an_event_that_is_not_released() {
    for setup in [under_valgrind(), under_leak_sanitizer("")].into_iter().flatten() {
        let outcome = setup.outcome(|| unsafe {
            let fixture = Fixture::new();
            (0..100).for_each(|_| _ = fixture.user_event());
        });
        let reports = ["definitely lost", "detected memory leaks"];
        assert_ne!(outcome.status, Status::Passed);
        assert!(reports.iter().any(|report| outcome.output.contains(report)), "{outcome}");
    }
}
