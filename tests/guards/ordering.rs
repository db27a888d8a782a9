//! Markers, barriers and waits, old and new, hold back what they must.

use std::ptr::{null, null_mut};
use std::time::Duration;

use opencl_sys::*;
use test_support::{Runtime, on_each};

use crate::driver::{and_real_runtimes, is_test_driver, under_loaders};
use crate::session::Session;

/// Enqueues something that waits for `gate`, and returns an event that must wait in turn.
type Hold = fn(Session, gate: cl_event) -> cl_event;

/// A write that nothing but `waits` holds back by itself.
fn write(session: Session, waits: &[cl_event]) -> cl_event {
    let (count, list) = (waits.len() as cl_uint, waits.first().map_or(null(), std::ptr::from_ref));
    let (buffer, bytes, mut event) = (session.buffer(4), c"abc".as_ptr().cast(), null_mut());
    succeed!(clEnqueueWriteBuffer(session.queue, buffer, CL_FALSE, 0, 4, bytes, count, list, &mut event));
    event
}

const HOLDS: [(&str, Hold); 7] = [
    ("clEnqueueWaitForEvents", |session, gate| {
        succeed!(clEnqueueWaitForEvents(session.queue, 1, &gate));
        write(session, &[])
    }),
    ("clEnqueueBarrier", |session, gate| {
        write(session, &[gate]);
        succeed!(clEnqueueBarrier(session.queue));
        write(session, &[])
    }),
    ("clEnqueueMarker", |session, gate| {
        let mut marker = write(session, &[gate]);
        succeed!(clEnqueueMarker(session.queue, &mut marker));
        marker
    }),
    ("a marker with a list", |session, gate| {
        let mut marker = null_mut();
        succeed!(clEnqueueMarkerWithWaitList(session.queue, 1, &gate, &mut marker));
        marker
    }),
    ("a barrier with a list", |session, gate| {
        succeed!(clEnqueueBarrierWithWaitList(session.queue, 1, &gate, null_mut()));
        write(session, &[])
    }),
    ("a barrier with no list", |session, gate| {
        write(session, &[gate]);
        succeed!(clEnqueueBarrierWithWaitList(session.queue, 0, null(), null_mut()));
        write(session, &[])
    }),
    ("a barrier's event", |session, gate| {
        let mut barrier = null_mut();
        succeed!(clEnqueueBarrierWithWaitList(session.queue, 1, &gate, &mut barrier));
        barrier
    }),
];

#[test]
fn nothing_passes_before_the_event_that_it_waits_for() {
    on_each(and_real_runtimes(&["version=1.1", "version=1.2", "version=3.1"]), |setup| {
        let session = Session::first();
        let offered = query!(cl_command_queue_properties: clGetDeviceInfo(session.device, CL_DEVICE_QUEUE_PROPERTIES));
        let any_order = offered & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
        assert!(any_order != 0 || !is_test_driver(setup));
        for (name, hold) in HOLDS {
            let queue = create!(clCreateCommandQueue(session.context, session.device, any_order)).unwrap();
            let gate = create!(clCreateUserEvent(session.context)).unwrap();
            let held = hold(Session { queue, ..session }, gate);
            let status = || query!(cl_int: clGetEventInfo(held, CL_EVENT_COMMAND_EXECUTION_STATUS));
            // Oclgrind runs the queue inside a flush, and would wait there for the gate.
            if !setup.has(Runtime::Oclgrind) {
                succeed!(clFlush(queue));
            }
            std::thread::sleep(Duration::from_millis(10));
            assert!(status() > CL_COMPLETE, "{name} did not wait");
            succeed!(clSetUserEventStatus(gate, CL_COMPLETE));
            succeed!(clFinish(queue));
            succeed!(clWaitForEvents(1, &held));
            assert_eq!(status(), CL_COMPLETE, "{name}");
        }
    });
}

#[test]
fn a_bad_wait_list_is_refused_on_1_1() {
    on_each(under_loaders(&["version=1.1"]), |_| {
        let queue = Session::first().queue;
        for enqueue in [clEnqueueMarkerWithWaitList, clEnqueueBarrierWithWaitList] {
            for (count, list) in [(1, null()), (0, &null_mut() as _), (1, &null_mut() as _)] {
                assert_eq!(unsafe { enqueue(queue, count, list, null_mut()) }, CL_INVALID_EVENT_WAIT_LIST);
            }
        }
    });
}

#[test]
fn a_marker_holds_nothing_back_in_an_out_of_order_queue() {
    on_each(under_loaders(&["version=1.1", "version=1.2"]), |_| {
        let Session { context, device, .. } = Session::first();
        let queue = create!(clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)).unwrap();
        let session = Session { context, queue, ..Session::first() };
        let (gate, mut marker) = (create!(clCreateUserEvent(context)).unwrap(), null_mut());
        succeed!(clEnqueueMarkerWithWaitList(queue, 1, &gate, &mut marker));
        let unrelated = write(session, &[]);
        succeed!(clEnqueueMarkerWithWaitList(queue, 1, &unrelated, &mut marker));
        assert_eq!(query!(cl_int: clGetEventInfo(marker, CL_EVENT_COMMAND_EXECUTION_STATUS)), CL_COMPLETE);
    });
}
