//! Turns profiling on when device times are asked for, and hides that from the program.

use super::{callbacks, lifetimes};
use crate::call::{Call, Handle, pack};
use crate::driver::{self, ask, next};
use crate::state::Session;
use opencl_sys::facts::Role;
use opencl_sys::*;
use std::slice;

const PROPERTIES: usize = 2;

pub unsafe fn create(session: &Session, call: &mut Call) {
    if !session.settings.times_device {
        return lifetimes::follow(session, call);
    }
    let is_list = matches!(call.parameter(PROPERTIES).role, Role::Properties(_));
    let given = if is_list { whole_list(call.pointer(PROPERTIES)) } else { &[] };
    let is_bits = |pair: &&[cl_queue_properties]| pair[0] == cl_queue_properties::from(CL_QUEUE_PROPERTIES);
    let listed = given.chunks_exact(2).find(is_bits).map_or(0, |pair| pair[1]);
    let bits = if is_list { listed } else { call.arguments[PROPERTIES] };
    if bits & (CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE) == 0 {
        let others = given.chunks_exact(2).filter(|pair| !is_bits(pair)).flatten().copied();
        let list = Vec::from_iter(others.chain([CL_QUEUE_PROPERTIES.into(), bits | CL_QUEUE_PROFILING_ENABLE, 0]));
        let profiled = if is_list { pack(list.as_ptr()) } else { bits | CL_QUEUE_PROFILING_ENABLE };
        let own = driver::quietly(|| {
            let own = if given == [0] { empty_list(call) } else { given.into() };
            call.with(PROPERTIES, profiled, |call| lifetimes::follow(session, call));
            own
        });
        match call.failed() {
            // Perhaps the queue cannot profile.
            true => lifetimes::follow(session, call),
            false => _ = session.objects.with(call.result as Handle, |it| it.details().properties = Some(own)),
        }
    } else {
        lifetimes::follow(session, call);
    }
    if let Some(timeline) = &session.timeline {
        timeline.forget(call.result as Handle);
    }
}

/// What the driver reports for a list that is only its end: that end, or on NVIDIA nothing.
unsafe fn empty_list(call: &mut Call) -> Vec<cl_queue_properties> {
    call.forward();
    if call.failed() {
        return Vec::new();
    }
    let list = ask!(clGetCommandQueueInfo(call.result as Handle, CL_QUEUE_PROPERTIES_ARRAY)).list();
    next!(clReleaseCommandQueue(call.result as Handle));
    list
}

/// With its end, unless it is null.
unsafe fn whole_list<'a>(list: *const cl_queue_properties) -> &'a [cl_queue_properties] {
    match list.is_null() {
        true => &[],
        false => slice::from_raw_parts(list, 2 * (0..).take_while(|pair| *list.add(2 * pair) != 0).count() + 1),
    }
}

/// The queue's own list, if the layer added profiling.
fn own_properties(session: &Session, queue: Handle) -> Option<Vec<cl_queue_properties>> {
    session.objects.with(queue, |record| record.details.as_ref()?.properties.clone())?
}

pub unsafe fn ask_queue(session: &Session, call: &mut Call) {
    let (queue, query) = (call.number(0), call.number(1) as cl_command_queue_info);
    let own = session.settings.times_device.then(|| own_properties(session, queue)).flatten();
    let driver = || ask!(clGetCommandQueueInfo(queue, query)).list::<cl_bitfield>();
    let answer = match (query, own) {
        (CL_QUEUE_PROPERTIES, Some(_)) => driver().first().map(|bits| vec![bits & !CL_QUEUE_PROFILING_ENABLE]),
        (CL_QUEUE_PROPERTIES_ARRAY, Some(own)) if !driver().is_empty() => Some(own),
        _ => None,
    };
    match answer {
        Some(words) => call.answer(&Vec::from_iter(words.into_iter().flat_map(u64::to_ne_bytes))),
        None => call.forward(),
    }
}

pub unsafe fn ask_profile(session: &Session, call: &mut Call) {
    let queue = || ask!(clGetEventInfo(call.number(0), CL_EVENT_COMMAND_QUEUE)).one();
    let altered =
        session.settings.times_device.then(queue).flatten().filter(|it| own_properties(session, *it).is_some());
    let is_hidden =
        |queue| !session.objects.answers_unasked(queue, |context| driver::quietly(|| profiles_unasked(context, queue)));
    match altered.is_some_and(is_hidden) {
        true => call.refuse(CL_PROFILING_INFO_NOT_AVAILABLE),
        false => call.forward(),
    }
}

/// Times a marker in a plain queue like this one, to see what the driver does. Oclgrind answers.
unsafe fn profiles_unasked(context: Handle, like: Handle) -> bool {
    let Some(device) = driver::device_of(like).filter(|_| !callbacks::IS_IN_CALLBACK.get()) else { return false };
    let (queue, mut event) = (next!(clCreateCommandQueue(context, device, 0, 0)), 0 as Handle);
    if queue.is_null() {
        return false;
    }
    next!(clEnqueueMarker(queue, &raw mut event));
    next!(clFinish(queue));
    let answers =
        event != 0 && ask!(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END)).one::<cl_ulong>().is_some();
    if event != 0 {
        next!(clReleaseEvent(event));
    }
    next!(clReleaseCommandQueue(queue));
    answers
}
