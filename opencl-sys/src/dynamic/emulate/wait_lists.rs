//! The marker and the barrier with a wait list, on OpenCL 1.1.

use core::ptr::null_mut;

use super::own::own_first;
use crate::c::*;
use crate::dynamic::query::check;
use crate::dynamic::table::functions::*;

pub unsafe extern "system" fn marker(
    queue: cl_command_queue,
    count: cl_uint,
    events: *const cl_event,
    event: *mut cl_event,
) -> cl_int {
    // SAFETY: the caller's arguments.
    unsafe {
        let emulation = || status(count, events, &|| mark(queue, count, events, event));
        own_first!(clEnqueueMarkerWithWaitList(queue, count, events, event), emulation)
    }
}

pub unsafe extern "system" fn barrier(
    queue: cl_command_queue,
    count: cl_uint,
    events: *const cl_event,
    event: *mut cl_event,
) -> cl_int {
    // SAFETY: the caller's arguments.
    unsafe {
        let emulation = || status(count, events, &|| hold_back(queue, count, events, event));
        own_first!(clEnqueueBarrierWithWaitList(queue, count, events, event), emulation)
    }
}

unsafe fn hold_back(
    queue: cl_command_queue,
    count: cl_uint,
    events: *const cl_event,
    event: *mut cl_event,
) -> Result<(), cl_int> {
    // SAFETY: the caller's arguments.
    unsafe {
        check(match count {
            0 => clEnqueueBarrier(queue),
            _ => clEnqueueWaitForEvents(queue, count, events),
        })?;
        if event.is_null() { Ok(()) } else { mark(queue, count, events, event) }
    }
}

/// Checks the list's form, and gives the new functions' code for a bad event.
fn status(count: cl_uint, events: *const cl_event, enqueue: &dyn Fn() -> Result<(), cl_int>) -> cl_int {
    if (count == 0) != events.is_null() {
        return CL_INVALID_EVENT_WAIT_LIST;
    }
    match enqueue() {
        Ok(()) => CL_SUCCESS,
        Err(CL_INVALID_EVENT) => CL_INVALID_EVENT_WAIT_LIST,
        Err(status) => status,
    }
}

unsafe fn mark(
    queue: cl_command_queue,
    count: cl_uint,
    events: *const cl_event,
    event: *mut cl_event,
) -> Result<(), cl_int> {
    // SAFETY: the caller's arguments, and each query's own type.
    unsafe {
        if count != 0 {
            let properties: cl_command_queue_properties = ask(queue, CL_QUEUE_PROPERTIES, 0)?;
            if properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE != 0 {
                return mark_out_of_order(queue, count, events, event);
            }
            check(clEnqueueWaitForEvents(queue, count, events))?;
        }
        if event.is_null() { Ok(()) } else { check(clEnqueueMarker(queue, event)) }
    }
}

/// The old marker waits for too much, and the old wait holds back too much. A write of one byte to
/// a buffer that nobody reads waits for just the list.
unsafe fn mark_out_of_order(
    queue: cl_command_queue,
    count: cl_uint,
    events: *const cl_event,
    event: *mut cl_event,
) -> Result<(), cl_int> {
    static BYTE: u8 = 0;
    // SAFETY: the caller's arguments. The byte lives for ever, and the command keeps its buffer.
    unsafe {
        let context: cl_context = ask(queue, CL_QUEUE_CONTEXT, null_mut())?;
        let mut status = CL_SUCCESS;
        let buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, 1, null_mut(), &mut status);
        check(status)?;
        let byte = (&raw const BYTE).cast();
        status = clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, 1, byte, count, events, event);
        clReleaseMemObject(buffer);
        check(status)
    }
}

unsafe fn ask<T>(queue: cl_command_queue, name: cl_command_queue_info, mut answer: T) -> Result<T, cl_int> {
    let room = (&raw mut answer).cast();
    // SAFETY: the caller's queue, and room of the size that is passed.
    check(unsafe { clGetCommandQueueInfo(queue, name, size_of::<T>(), room, null_mut()) })?;
    Ok(answer)
}
