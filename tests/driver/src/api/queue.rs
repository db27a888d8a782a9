//! Command queues, markers and barriers.

use super::{Context, Device, Members, device_among};
use crate::arguments::Properties;
use crate::prelude::*;
use crate::schedule::{Backlog, Events, enqueue};
use std::sync::Mutex;

pub(super) const QUEUE_FLAGS: cl_command_queue_properties =
    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;

pub struct Queue {
    pub backlog: Mutex<Backlog>,
    device: Ref<Device>,
    flags: cl_command_queue_properties,
    properties: Properties<cl_queue_properties>,
}

impl Kind for Queue {
    type Opaque = _cl_command_queue;
    const LETTER: u8 = b'Q';
    const INVALID: cl_int = CL_INVALID_COMMAND_QUEUE;

    fn list_in(context: &Context) -> Option<&Members> {
        Some(&context.queues)
    }
}

impl Queue {
    pub fn has(&self, flag: cl_command_queue_properties) -> bool {
        self.flags & flag != 0
    }
}

unsafe fn create(
    context: cl_context,
    device: cl_device_id,
    flags: cl_command_queue_properties,
    properties: Properties<cl_queue_properties>,
) -> Result<cl_command_queue> {
    let context = Object::<Context>::get(context)?;
    let device = device_among(&context.devices, device)?;
    let on_device = CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT;
    ensure(flags & !(QUEUE_FLAGS | on_device) == 0, CL_INVALID_VALUE)?;
    ensure(flags & on_device == 0, CL_INVALID_QUEUE_PROPERTIES)?;
    let queue = Queue { backlog: Mutex::default(), device, flags, properties };
    Ok(Object::in_context(&context, queue).into_handle())
}

pub unsafe fn clCreateCommandQueue(
    context: cl_context,
    device: cl_device_id,
    flags: cl_command_queue_properties,
) -> Result<cl_command_queue> {
    create(context, device, flags, Properties::default())
}

pub unsafe fn clCreateCommandQueueWithProperties(
    context: cl_context,
    device: cl_device_id,
    properties: *const cl_queue_properties,
) -> Result<cl_command_queue> {
    let config = &Object::<Context>::get(context)?.header.platform.config;
    let flags_key = CL_QUEUE_PROPERTIES.into();
    let mut known = vec![flags_key];
    if config.advertises("cl_khr_priority_hints") || config.advertises("cl_khr_create_command_queue") {
        known.push(CL_QUEUE_PRIORITY_KHR);
    }
    let properties = Properties::read(properties, &known, CL_INVALID_VALUE)?;
    create(context, device, properties.get(flags_key).unwrap_or(0), properties)
}

pub use clCreateCommandQueueWithProperties as clCreateCommandQueueWithPropertiesKHR;

counted!(Queue, clRetainCommandQueue, clReleaseCommandQueue);

pub unsafe fn clGetCommandQueueInfo(queue: cl_command_queue, query: cl_command_queue_info) -> Result<Answer> {
    let queue = Object::<Queue>::get(queue)?;
    Ok(match query {
        CL_QUEUE_CONTEXT => one(queue.context().handle()),
        CL_QUEUE_DEVICE => one(queue.device.handle()),
        CL_QUEUE_REFERENCE_COUNT => one(queue.other_references()),
        CL_QUEUE_PROPERTIES => one(queue.flags),
        CL_QUEUE_PROPERTIES_ARRAY => queue.properties.answer(),
        CL_QUEUE_DEVICE_DEFAULT => one::<cl_command_queue>(ptr::null_mut()),
        // Only a queue on the device has a size.
        CL_QUEUE_SIZE => return Err(CL_INVALID_COMMAND_QUEUE),
        _ => return Err(CL_INVALID_VALUE),
    })
}

/// Commands are submitted as they are enqueued.
pub unsafe fn clFlush(queue: cl_command_queue) -> Result {
    Object::<Queue>::get(queue).map(drop)
}

pub unsafe fn clFinish(queue: cl_command_queue) -> Result {
    let queue = Object::<Queue>::get(queue)?;
    let pending = lock(&queue.backlog).events();
    for event in pending {
        // A failed command is finished too.
        event.wait().ok();
    }
    Ok(())
}

pub unsafe fn clEnqueueMarkerWithWaitList(queue: cl_command_queue, events: Events) -> Result {
    enqueue(&Object::get(queue)?, CL_COMMAND_MARKER, CL_FALSE, events, || {})
}

pub unsafe fn clEnqueueBarrierWithWaitList(queue: cl_command_queue, events: Events) -> Result {
    enqueue(&Object::get(queue)?, CL_COMMAND_BARRIER, CL_FALSE, events, || {})
}

pub unsafe fn clEnqueueMarker(queue: cl_command_queue, event: *mut cl_event) -> Result {
    ensure(!event.is_null(), CL_INVALID_VALUE)?;
    clEnqueueMarkerWithWaitList(queue, Events { count: 0, wait_list: ptr::null(), event })
}

pub unsafe fn clEnqueueBarrier(queue: cl_command_queue) -> Result {
    clEnqueueBarrierWithWaitList(queue, Events { count: 0, wait_list: ptr::null(), event: ptr::null_mut() })
}

pub unsafe fn clEnqueueWaitForEvents(queue: cl_command_queue, count: cl_uint, wait_list: *const cl_event) -> Result {
    ensure(count > 0 && !wait_list.is_null(), CL_INVALID_VALUE)?;
    match clEnqueueBarrierWithWaitList(queue, Events { count, wait_list, event: ptr::null_mut() }) {
        Err(CL_INVALID_EVENT_WAIT_LIST) => Err(CL_INVALID_EVENT),
        other => other,
    }
}

/// Only shows that it was reached: the result is the first queue's address, and no object.
pub unsafe fn clCreateCommandBufferKHR(
    count: cl_uint,
    queues: *const cl_command_queue,
    _: *const cl_properties,
) -> Result<*mut c_void> {
    let first = list(count, queues, CL_INVALID_VALUE)?.first().ok_or(CL_INVALID_VALUE)?;
    Ok(Object::<Queue>::get(*first)?.handle().cast())
}
