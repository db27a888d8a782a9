//! Measures each command on the device, by its event.
//!
//! Events are read during the program's own calls: in a callback that deadlocks some drivers, and at
//! exit the driver may be gone. The [`collector`] stands in while the program may be making none.

use super::{callbacks, collector, memory};
use crate::call::{Call, Handle};
use crate::driver::{self, ask, next};
use crate::function::Duty;
use crate::state::Session;
use crate::state::device_times::Command;
use crate::state::record::Kind;
use opencl_sys::facts::{Effect, Object, Type};
use opencl_sys::*;
use std::time::Duration;

/// How many unfinished commands a wait looks past, in a queue that may run out of order.
const PATIENCE: usize = 64;

/// Runs `perform`, which forwards the call.
pub unsafe fn time(session: &'static Session, call: &mut Call, perform: impl FnOnce(&mut Call)) {
    let function = call.function;
    let first = function.facts.parameters.first().map(|parameter| parameter.ty);
    let only_orders = ["Marker", "Barrier"].iter().any(|word| function.name().contains(word));
    if let (Some(index), Some(Type::Handle(Object::Queue)), false) = (function.event, first, only_orders) {
        return enqueue(session, call, index, perform);
    }
    // The layer's events must not keep alive what the program releases.
    if function.facts.effect == Effect::Releases {
        collect_all(session, if matches!(first, Some(Type::Handle(Object::Event))) { 1 } else { PATIENCE });
    }
    if asks_for_references(call) {
        return count_references(session, call, perform);
    }
    perform(call);
    if function.duty == Duty::SetsDestructor {
        collector::start(session, |session| collect_all(session, PATIENCE));
    }
    if matches!(function.name(), "clFinish" | "clWaitForEvents") {
        collect_all(session, PATIENCE);
    }
}

fn asks_for_references(call: &Call) -> bool {
    let query = match call.function.name() {
        "clGetEventInfo" => CL_EVENT_REFERENCE_COUNT,
        "clGetCommandQueueInfo" => CL_QUEUE_REFERENCE_COUNT,
        "clGetContextInfo" => CL_CONTEXT_REFERENCE_COUNT,
        "clGetMemObjectInfo" => CL_MEM_REFERENCE_COUNT,
        "clGetKernelInfo" => CL_KERNEL_REFERENCE_COUNT,
        "clGetSamplerInfo" => CL_SAMPLER_REFERENCE_COUNT,
        _ => return false,
    };
    call.number(1) == query as usize
}

/// Leaves the layer's references out of the answer. What an unfinished command's event holds, it would
/// hold without the layer too.
unsafe fn count_references(session: &Session, call: &mut Call, perform: impl FnOnce(&mut Call)) {
    collect_all(session, PATIENCE);
    perform(call);
    if !call.failed() && session.objects.with(call.number(0), |record| record.is_timed) == Some(true) {
        if let Some(count) = call.read::<cl_uint>("param_value") {
            call.answer(&(count.max(2) - 1).to_ne_bytes());
        }
    }
}

unsafe fn enqueue(session: &Session, call: &mut Call, index: usize, perform: impl FnOnce(&mut Call)) {
    let (mut own, given, enqueued) = (0, call.pointer::<Handle>(index), session.start.elapsed());
    let target = if given.is_null() { &raw mut own } else { given };
    call.with(index, target, perform);
    if call.failed() || *target == 0 {
        return;
    }
    let (queue, event) = (call.number(0), *target);
    match given.is_null() {
        // It is not the program's, and so it is no leak.
        true => _ = session.objects.release(event, Kind::Handle(Object::Event), session.site(call)),
        false => {
            next!(clRetainEvent(event));
            session.objects.with(event, |record| record.is_timed = true);
        }
    }
    let name = match call.function.kernel.filter(|_| call.function.duty == Duty::Launches) {
        Some(kernel) => driver::kernel_name(call.number(kernel)),
        None => call.function.name().into(),
    };
    session.device_times.push(queue, Command { event, name, bytes: memory::bytes_moved(call), enqueued });
    // A driver may return a moment before it marks the event. A write may return long before.
    if ["blocking_read", "blocking_map"].into_iter().any(|name| call.get(name).is_some_and(|blocks| blocks != 0)) {
        next!(clWaitForEvents(1, &raw const event));
        collect_all(session, PATIENCE);
    } else {
        collect(session, queue, 1);
    }
}

unsafe fn collect_all(session: &Session, patience: usize) {
    session.device_times.busy_queues().into_iter().for_each(|queue| collect(session, queue, patience));
}

/// Notes the queue's commands that have ended, until it has met `patience` that have not.
unsafe fn collect(session: &Session, queue: Handle, patience: usize) {
    let mut running = Vec::new();
    while running.len() < patience && !callbacks::IS_IN_CALLBACK.get() {
        let Some(command) = session.device_times.pop(queue) else { break };
        let event = command.event;
        match ask!(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS)).one::<cl_int>() {
            Some(1..) => running.push(command),
            _ => {
                note(session, queue, command);
                session.objects.with(event, |record| record.is_timed = false);
                next!(clReleaseEvent(event));
            }
        }
    }
    running.into_iter().rev().for_each(|command| session.device_times.put_back(queue, command));
}

/// A command that failed has no times.
unsafe fn note(session: &Session, queue: Handle, command: Command) {
    let times = [CL_PROFILING_COMMAND_QUEUED, CL_PROFILING_COMMAND_START, CL_PROFILING_COMMAND_END]
        .map(|query| ask!(clGetEventProfilingInfo(command.event, query)).one::<cl_ulong>());
    let [Some(queued), Some(start), Some(end)] = times else { return };
    if let Some(timeline) = &session.timeline {
        timeline.command(queue, &command, queued, start..end.max(start));
    }
    session.device_times.add(command, Duration::from_nanos(end.saturating_sub(start)));
}
