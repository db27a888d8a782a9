//! Data flows one way: no receipt runs a command, and no registration harms what it watches.

use std::cell::Cell;
use std::ffi::c_void;
use std::pin::pin;
use std::ptr::null_mut;
use std::sync::mpsc::{RecvTimeoutError, TryRecvError};
use std::sync::{Arc, RwLock};
use std::task::{Context, Waker};
use std::thread;
use std::time::Duration;

use opencl_sys::callback::{Kind, channel, completion};
use opencl_sys::*;
use test_support::{Runtime, Setup, on_each};

use crate::fixture::*;

/// Oclgrind's queues have no locks, so a receiver that ran commands would corrupt them, but only when
/// the threads collide. It calls back on the thread that ran the command, which shows that every time.
#[test]
fn one_thread_may_enqueue_while_another_receives() {
    const COMMANDS: usize = 3000;
    thread_local!(static ENDED_HERE: Cell<usize> = const { Cell::new(0) });
    extern "system" fn count_here(_: cl_event, _: cl_int, _: *mut c_void) {
        ENDED_HERE.set(ENDED_HERE.get() + 1);
    }
    on_each_runtime(|_, fixture| unsafe {
        let (buffer, (sender, receiver)) = (fixture.buffer(&[0_u32]), channel());
        let receiving = thread::spawn(move || {
            let completed = receiver.iter().map(|message| match message.kind {
                Kind::Status { status: CL_COMPLETE, .. } => message.tag,
                other => panic!("{other:?}"),
            });
            (Vec::from_iter(completed), ENDED_HERE.get())
        });
        for index in 0..COMMANDS {
            let event = fixture.write(buffer, &1, None);
            ok(clSetEventCallback(event, CL_COMPLETE, Some(count_here), null_mut()));
            sender.on_complete(event, index).unwrap();
            ok(clReleaseEvent(event));
        }
        drop(sender);
        let (mut completed, run_by_the_receiver) = receiving.join().unwrap();
        assert_eq!(run_by_the_receiver, 0);
        completed.sort();
        assert_eq!(completed, Vec::from_iter(0..COMMANDS));
    });
}

#[test]
fn every_receipt_returns_while_a_command_waits_for_its_gate() {
    on_each_runtime(|setup, fixture| unsafe {
        let (gate, (sender, mut receiver)) = (fixture.user_event(), channel());
        let event = fixture.write(fixture.buffer(&[0_u32]), &1, Some(gate));
        let mut context = Context::from_waker(Waker::noop());
        let open_late = || {
            for _ in 0..2 {
                assert_eq!(receiver.recv_timeout(Duration::from_millis(50)).err(), Some(RecvTimeoutError::Timeout));
                assert_eq!(receiver.try_recv().err(), Some(TryRecvError::Empty));
                assert!(receiver.poll_recv(&mut context).is_pending());
            }
            end(gate, CL_COMPLETE);
        };
        register_behind_gate(setup, || sender.on_complete(event, ()).unwrap(), open_late);
        assert_eq!(next_status(&receiver), ((), CL_COMPLETE));
    });
}

#[test]
fn a_receipt_calls_no_driver() {
    on_test_driver("record", |fixture| unsafe {
        let ((sender, receiver), event) = (channel(), fixture.write(fixture.buffer(&[0_u32]), &1, None));
        sender.on_complete(event, ()).unwrap();
        let ended = pin!(completion(event));
        fixture.take_record();
        let message = receiver.try_recv();
        assert!(message.is_ok() && receiver.try_recv().is_err());
        assert_eq!(fixture.take_record(), "");
        assert!(ended.poll(&mut Context::from_waker(Waker::noop())).is_ready());
        assert_eq!(fixture.take_record(), "clReleaseEvent");
    });
}

#[test]
fn a_tag_outlives_a_failed_registration_of_its_objects_destruction() {
    for options in ["version=1.0", "fail=clSetMemObjectDestructorCallback,clSetContextDestructorCallback"] {
        on_test_driver(options, |fixture| unsafe {
            let (host, (sender, receiver)) = (Arc::new([7_u32]), channel());
            let (weak, data) = (Arc::downgrade(&host), host.as_ptr().cast_mut().cast());
            let buffer = create!(clCreateBuffer(fixture.context, CL_MEM_USE_HOST_PTR | CL_MEM_READ_ONLY, 4, data));
            assert!(sender.on_context_destroyed(fixture.context, host.clone()).is_err());
            assert!(sender.on_memory_destroyed(buffer, host).is_err());
            drop(sender);
            assert_eq!(receiver.iter().count(), 0);
            drop(receiver);
            assert_eq!(weak.strong_count(), 2);
            assert_eq!(fixture.read(buffer), [7]);
        });
    }
}

#[test]
fn every_command_behind_a_gate_is_delivered_however_the_gate_ends() {
    for (status, is_gate_awaited) in [(-5, false), (-5, true), (CL_COMPLETE, true)] {
        on_each_runtime(|setup, fixture| unsafe {
            let (buffer, gate, (sender, receiver)) = (fixture.buffer(&[0_u32]), fixture.user_event(), channel());
            if is_gate_awaited {
                sender.on_complete(gate, 3).unwrap();
            }
            let write = |index| sender.on_complete(fixture.write(buffer, &1, Some(gate)), index).unwrap();
            let register = || (0..3).for_each(write);
            register_behind_gate(setup, register, || end(gate, status));

            let count = 3 + usize::from(is_gate_awaited);
            let mut delivered =
                Vec::from_iter((0..count).map(|_| next_status(&receiver)).map(|(tag, got)| (tag, got.signum())));
            delivered.sort();
            assert_eq!(delivered, Vec::from_iter((0..count).map(|tag| (tag, status.signum()))));
            drop(sender);
            assert_eq!(receiver.iter().count(), 0);
        });
    }
}

/// Intel's runtime answers a query about such a command with `CL_COMPLETE`.
#[test]
fn a_command_that_has_failed_already_is_delivered_as_failed() {
    on_each(Setup::each(&[Runtime::Intel, Runtime::Pocl, Runtime::Pocl7]), |_| unsafe {
        let (fixture, (sender, receiver)) = (Fixture::new(), channel());
        let gate = fixture.user_event();
        let write = fixture.write(fixture.buffer(&[0_u32]), &1, Some(gate));
        end(gate, -5);
        assert_eq!(clWaitForEvents(1, &write), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
        sender.on_complete(write, ()).unwrap();
        assert!(next_status(&receiver).1 < 0);
    });
}

#[test]
fn polling_does_not_overtake_the_callback_of_a_failed_command() {
    on_each(Setup::each(&[Runtime::Intel]), |_| unsafe {
        // It holds the crate's own callback up for several rounds of polling.
        extern "system" fn dawdle(_: cl_event, _: cl_int, _: *mut std::ffi::c_void) {
            thread::sleep(Duration::from_millis(40));
        }
        let (fixture, (sender, receiver)) = (Fixture::new(), channel());
        let gate = fixture.user_event();
        let write = fixture.write(fixture.buffer(&[0_u32]), &1, Some(gate));
        check!(clSetEventCallback(write, CL_COMPLETE, Some(dawdle), std::ptr::null_mut())).unwrap();
        sender.on_complete(write, ()).unwrap();
        check!(clSetEventCallback(write, CL_COMPLETE, Some(dawdle), std::ptr::null_mut())).unwrap();
        end(gate, -5);
        assert_eq!(next_status(&receiver), ((), -5));
    });
}

#[test]
fn a_queue_may_be_released_while_its_command_waits_for_its_gate() {
    on_each(Setup::each(&[Runtime::Clover, Runtime::Pocl7]), |_| unsafe {
        let (fixture, (sender, receiver)) = (Fixture::new(), channel());
        let gate = fixture.user_event();
        sender.on_complete(fixture.write(fixture.buffer(&[0_u32]), &1, Some(gate)), ()).unwrap();
        ok(clReleaseCommandQueue(fixture.queue));
        end(gate, CL_COMPLETE);
        assert_eq!(next_status(&receiver), ((), CL_COMPLETE));
    });
}

/// Clover needs a second flush here, and crashes if another thread makes it while this one enqueues.
#[test]
fn a_queue_stays_in_use_while_a_command_that_was_held_back_is_delivered() {
    on_each(Setup::each(&[Runtime::Clover]), |_| unsafe {
        let (fixture, (sender, receiver)) = (Fixture::new(), channel());
        let buffer = fixture.buffer(&[0_u32]);
        let status = |event| info::event(event, info::CL_EVENT_COMMAND_EXECUTION_STATUS).unwrap();
        for _ in 0..20 {
            let gate = fixture.user_event();
            let event = fixture.write(buffer, &1, Some(gate));
            sender.on_complete(event, ()).unwrap();
            end(gate, CL_COMPLETE);
            assert_ne!(status(event), CL_QUEUED, "the flush is left to another thread");
            while receiver.try_recv().is_err() {
                ok(clReleaseEvent(fixture.write(buffer, &1, None)));
            }
        }
    });
}

/// The hook runs on a build's thread, and so keeps each one busy until they have been counted.
#[test]
fn a_hundred_builds_share_a_few_threads() {
    on_test_driver("", |fixture| unsafe {
        static COUNTING: RwLock<()> = RwLock::new(());
        let (sender, receiver) = channel();
        receiver.set_wake_hook(|| drop(COUNTING.read()));
        let (counting, before) = (COUNTING.write(), thread_names().len());
        for index in 0..100 {
            sender.build(fixture.program_of(&[b"add_constant"]), &[], c"", index).unwrap();
        }
        let started = thread_names().len() - before;
        drop((counting, sender));
        assert_eq!(started, 4);

        let built =
            receiver.iter().filter(|message| matches!(&message.kind, Kind::Built(build) if build.result.is_ok()));
        let mut tags = Vec::from_iter(built.map(|message| message.tag));
        tags.sort();
        assert_eq!(tags, Vec::from_iter(0..100));
        eventually(|| thread_names().len() == before);
    });
}
