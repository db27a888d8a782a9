//! Messages about events.

use std::sync::mpsc::{self, RecvTimeoutError, TryRecvError};
use std::thread;
use std::time::Duration;

use opencl_sys::callback::{Kind, channel};
use opencl_sys::*;

use crate::fixture::{PATIENCE, end, next, next_status, ok, on_each_runtime, on_test_driver, register_behind_gate};

#[test]
fn a_handler_may_read_and_finish_and_needs_no_flush() {
    on_each_runtime(|_, fixture| unsafe {
        let (sender, receiver) = channel();
        let buffer = fixture.buffer(&[0_u32]);
        for value in &[1, 2, 3] {
            let event = fixture.write(buffer, value, None);
            sender.on_complete(event, *value).unwrap();
            ok(clReleaseEvent(event));

            let message = next(&receiver);
            let Kind::Status { event, status: CL_COMPLETE } = message.kind else {
                panic!("{message:?}");
            };
            let command = info::event(event.get(), info::CL_EVENT_COMMAND_TYPE);
            assert_eq!(command, Ok(CL_COMMAND_WRITE_BUFFER));
            assert_eq!(fixture.read(buffer), [message.tag]);
            ok(clReleaseEvent(fixture.write(buffer, &0, None)));
            ok(clFinish(fixture.queue));
        }
    });
}

#[test]
fn a_user_event_is_delivered_once_however_and_whenever_it_ends() {
    on_each_runtime(|_, fixture| unsafe {
        let (sender, receiver) = channel();
        for status in [CL_COMPLETE, -77] {
            let event = fixture.user_event();
            sender.on_complete(event, "before").unwrap();
            assert_eq!(receiver.try_recv().err(), Some(TryRecvError::Empty));
            let waited = receiver.recv_timeout(Duration::from_millis(25));
            assert_eq!(waited.err(), Some(RecvTimeoutError::Timeout));
            end(event, status);
            assert_eq!(next_status(&receiver), ("before", status));

            sender.on_complete(event, "after").unwrap();
            assert_eq!(next_status(&receiver), ("after", status));
        }
        drop(sender);
        assert_eq!(receiver.recv_timeout(PATIENCE).err(), Some(RecvTimeoutError::Disconnected));
    });
}

#[test]
fn each_status_of_a_command_behind_a_gate_is_delivered() {
    on_each_runtime(|setup, fixture| unsafe {
        let (sender, receiver) = channel();
        let gate = fixture.user_event();
        let event = fixture.write(fixture.buffer(&[0_u32]), &1, Some(gate));
        let register = |status| sender.on_status(event, status, status).unwrap();
        let register_each = || [CL_SUBMITTED, CL_RUNNING, CL_COMPLETE].into_iter().for_each(register);
        register_behind_gate(setup, register_each, || end(gate, CL_COMPLETE));
        drop(sender);
        let mut delivered = [(); 3].map(|()| next_status(&receiver));
        delivered.sort();
        assert_eq!(delivered, [(0, 0), (1, 1), (2, 2)]);
        assert_eq!(receiver.iter().count(), 0);
    });
}

#[test]
fn a_handler_may_open_the_gate_of_a_later_command() {
    on_each_runtime(|setup, fixture| unsafe {
        let (sender, receiver) = channel();
        let (buffer, gate) = (fixture.buffer(&[0_u32]), fixture.user_event());
        let first = fixture.write(buffer, &1, None);
        sender.on_complete(first, "first").unwrap();
        let second = fixture.write(buffer, &2, Some(gate));
        let handle_first = || {
            assert_eq!(next_status(&receiver), ("first", CL_COMPLETE));
            end(gate, CL_COMPLETE);
        };
        register_behind_gate(setup, || sender.on_complete(second, "second").unwrap(), handle_first);
        assert_eq!(next_status(&receiver), ("second", CL_COMPLETE));
    });
}

#[test]
fn a_gated_command_that_nobody_awaits_blocks_no_receipt() {
    on_each_runtime(|_, fixture| unsafe {
        let (sender, receiver) = channel();
        let (buffer, gate) = (fixture.buffer(&[0_u32]), fixture.user_event());
        let event = fixture.write(buffer, &1, None);
        sender.on_complete(event, ()).unwrap();
        ok(clFinish(fixture.queue));
        fixture.write(buffer, &2, Some(gate));
        next(&receiver);
        assert_eq!(receiver.try_recv().err(), Some(TryRecvError::Empty));
        let waited = receiver.recv_timeout(Duration::from_millis(1));
        assert_eq!(waited.err(), Some(RecvTimeoutError::Timeout));
        end(gate, CL_COMPLETE);
        ok(clFinish(fixture.queue));
    });
}

/// A false failure would let the program free memory that the command still uses.
#[test]
fn only_an_event_that_stays_unreadable_counts_as_failed() {
    // Registering takes the first two queries.
    let options = |calls: &[u32]| {
        let faults = calls.iter().map(|call| format!("clGetEventInfo#{call}"));
        format!("fail={}", faults.collect::<Vec<_>>().join(","))
    };
    for calls in [&[1][..], &[3], &[3, 4, 5, 6, 8, 9]] {
        on_test_driver(&options(calls), |fixture| unsafe {
            let ((sender, receiver), event) = (channel(), fixture.user_event());
            sender.on_complete(event, ()).unwrap();
            let waited = receiver.recv_timeout(Duration::from_millis(150));
            assert_eq!(waited.err(), Some(RecvTimeoutError::Timeout));
            end(event, CL_COMPLETE);
            assert_eq!(next_status(&receiver), ((), CL_COMPLETE));
        });
    }
    on_test_driver(&options(&Vec::from_iter(3..100)), |fixture| unsafe {
        let (sender, receiver) = channel();
        sender.on_complete(fixture.user_event(), ()).unwrap();
        assert_eq!(next_status(&receiver), ((), CL_OUT_OF_RESOURCES));
    });
}

#[test]
fn an_event_loop_sleeps_until_the_hook_wakes_it() {
    on_each_runtime(|_, fixture| unsafe {
        let (sender, receiver) = channel();
        let (wake, wakes) = mpsc::channel();
        receiver.set_wake_hook(move || wake.send(()).unwrap());
        let (failing, buffer) = (fixture.user_event(), fixture.buffer(&[0_u32]));
        sender.on_complete(failing, "failed").unwrap();
        sender.on_complete(fixture.write(buffer, &1, None), "written").unwrap();
        let mut tags = Vec::new();
        while tags.len() < 2 {
            wakes.recv_timeout(PATIENCE).unwrap();
            while let Ok(message) = receiver.try_recv() {
                if message.tag == "written" {
                    end(failing, -77);
                }
                tags.push(message.tag);
            }
        }
        assert_eq!(tags, ["written", "failed"]);
    });
}

#[test]
fn skipped_refused_and_missing_callbacks_lose_nothing() {
    for options in ["silent-callbacks", "fail=clSetEventCallback", "null=clSetEventCallback"] {
        on_test_driver(options, |fixture| unsafe {
            let (sender, receiver) = channel();
            for status in [CL_COMPLETE, -77] {
                let event = fixture.user_event();
                sender.on_complete(event, ()).unwrap();
                end(event, status);
                sender.on_complete(event, ()).unwrap();
                assert_eq!([(); 2].map(|()| next_status(&receiver).1), [status; 2]);
            }
            drop(sender);
            assert_eq!(receiver.iter().count(), 0);
        });
    }
}

#[test]
fn a_failed_registration_sends_nothing_and_keeps_nothing() {
    on_test_driver("fail=clFlush,clSetMemObjectDestructorCallback", |fixture| unsafe {
        let (sender, receiver) = channel();
        let (buffer, gate) = (fixture.buffer(&[0_u32]), fixture.user_event());
        let event = fixture.write(buffer, &1, Some(gate));
        let references = || info::event(event, info::CL_EVENT_REFERENCE_COUNT);
        let before = references();
        let errors = [
            sender.on_complete(event, ()),
            sender.on_complete(std::ptr::null_mut(), ()),
            sender.on_status(gate, CL_QUEUED, ()),
            sender.on_memory_destroyed(buffer, ()),
        ];
        assert_eq!(
            errors.map(|error| error.unwrap_err().to_string()),
            [
                "clFlush: CL_OUT_OF_RESOURCES (-5)",
                "clRetainEvent: CL_INVALID_EVENT (-58)",
                "clSetEventCallback: CL_INVALID_VALUE (-30)",
                "clSetMemObjectDestructorCallback: CL_OUT_OF_RESOURCES (-5)",
            ]
        );
        assert_eq!(references(), before);
        drop(sender);
        assert_eq!(receiver.try_recv().err(), Some(TryRecvError::Disconnected));
    });
}

/// The test driver calls back on the thread that sets the status.
#[test]
fn a_hook_runs_outside_the_drivers_callback_and_may_panic() {
    on_test_driver("", |fixture| unsafe {
        let (sender, receiver) = channel();
        let (report, threads) = mpsc::channel();
        receiver.set_wake_hook(move || {
            report.send(thread::current().id()).unwrap();
            panic!("a hook's panic");
        });
        assert_eq!(threads.try_recv(), Ok(thread::current().id()));
        for round in 0..3 {
            let event = fixture.user_event();
            sender.on_complete(event, round).unwrap();
            end(event, CL_COMPLETE);
            assert_ne!(threads.recv_timeout(PATIENCE).unwrap(), thread::current().id());
            assert_eq!(next_status(&receiver), (round, CL_COMPLETE));
        }
    });
}
