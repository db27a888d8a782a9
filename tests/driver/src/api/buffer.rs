//! Buffers. A command's closure owns a reference to each buffer that it touches.

use super::{Context, Memory, operands};
use crate::arguments::Properties;
use crate::prelude::*;
use crate::schedule::{Events, enqueue};
use std::sync::atomic::Ordering::Relaxed;

pub unsafe fn clCreateBufferWithProperties(
    context: cl_context,
    properties: *const cl_mem_properties,
    flags: cl_mem_flags,
    size: usize,
    host: *mut c_void,
) -> Result<cl_mem> {
    let context = Object::<Context>::get(context)?;
    let mut buffer = Memory::new(flags, size, host)?;
    buffer.properties = Properties::read(properties, &[], CL_INVALID_PROPERTY)?;
    Ok(Object::in_context(&context, buffer).into_handle())
}

pub unsafe fn clCreateBuffer(
    context: cl_context,
    flags: cl_mem_flags,
    size: usize,
    host: *mut c_void,
) -> Result<cl_mem> {
    clCreateBufferWithProperties(context, ptr::null(), flags, size, host)
}

pub unsafe fn clCreateSubBuffer(
    parent: cl_mem,
    flags: cl_mem_flags,
    kind: cl_buffer_create_type,
    region: *const c_void,
) -> Result<cl_mem> {
    let parent = Object::<Memory>::get(parent)?;
    ensure(kind == CL_BUFFER_CREATE_TYPE_REGION && !region.is_null(), CL_INVALID_VALUE)?;
    let part = Memory::part_of(&parent, flags, *region.cast())?;
    Ok(Object::in_context(parent.context(), part).into_handle())
}

pub unsafe fn clEnqueueReadBuffer(
    queue: cl_command_queue,
    buffer: cl_mem,
    blocking: cl_bool,
    offset: usize,
    size: usize,
    host: *mut c_void,
    events: Events,
) -> Result {
    let (queue, buffer) = operands(queue, buffer)?;
    let source = buffer.range(offset, size)?;
    ensure(!host.is_null(), CL_INVALID_VALUE)?;
    enqueue(&queue, CL_COMMAND_READ_BUFFER, blocking, events, move || {
        source.copy_to(host.cast(), size);
        drop(buffer);
    })
}

pub unsafe fn clEnqueueWriteBuffer(
    queue: cl_command_queue,
    buffer: cl_mem,
    blocking: cl_bool,
    offset: usize,
    size: usize,
    host: *const c_void,
    events: Events,
) -> Result {
    let (queue, buffer) = operands(queue, buffer)?;
    let target = buffer.range(offset, size)?;
    ensure(!host.is_null(), CL_INVALID_VALUE)?;
    enqueue(&queue, CL_COMMAND_WRITE_BUFFER, blocking, events, move || {
        target.copy_from(host.cast(), size);
        drop(buffer);
    })
}

pub unsafe fn clEnqueueCopyBuffer(
    queue: cl_command_queue,
    from: cl_mem,
    to: cl_mem,
    from_offset: usize,
    to_offset: usize,
    size: usize,
    events: Events,
) -> Result {
    let ((_, from), (queue, to)) = (operands(queue, from)?, operands(queue, to)?);
    let (source, target) = (from.range(from_offset, size)?, to.range(to_offset, size)?);
    ensure(source.addr().abs_diff(target.addr()) >= size, CL_MEM_COPY_OVERLAP)?;
    enqueue(&queue, CL_COMMAND_COPY_BUFFER, CL_FALSE, events, move || {
        target.copy_from(source, size);
        drop((from, to));
    })
}

pub unsafe fn clEnqueueFillBuffer(
    queue: cl_command_queue,
    buffer: cl_mem,
    pattern: *const c_void,
    step: usize,
    offset: usize,
    size: usize,
    events: Events,
) -> Result {
    let (queue, buffer) = operands(queue, buffer)?;
    let target = buffer.range(offset, size)?;
    ensure(step.is_power_of_two() && step <= 128 && offset % step == 0 && size % step == 0, CL_INVALID_VALUE)?;
    let pattern = list(step as cl_uint, pattern.cast::<u8>(), CL_INVALID_VALUE)?.to_vec();
    enqueue(&queue, CL_COMMAND_FILL_BUFFER, CL_FALSE, events, move || {
        for at in (0..size).step_by(step) {
            target.add(at).copy_from(pattern.as_ptr(), step);
        }
        drop(buffer);
    })
}

pub unsafe fn clEnqueueMapBuffer(
    queue: cl_command_queue,
    buffer: cl_mem,
    blocking: cl_bool,
    _: cl_map_flags,
    offset: usize,
    size: usize,
    events: Events,
) -> Result<*mut c_void> {
    let (queue, buffer) = operands(queue, buffer)?;
    let mapped = buffer.range(offset, size)?;
    enqueue(&queue, CL_COMMAND_MAP_BUFFER, blocking, events, || {})?;
    buffer.map_count.fetch_add(1, Relaxed);
    Ok(mapped.cast())
}

pub unsafe fn clEnqueueUnmapMemObject(
    queue: cl_command_queue,
    buffer: cl_mem,
    mapped: *mut c_void,
    events: Events,
) -> Result {
    let (queue, buffer) = operands(queue, buffer)?;
    buffer.range(mapped.addr().wrapping_sub(buffer.start.addr()), 1)?;
    ensure(buffer.map_count.load(Relaxed) > 0, CL_INVALID_VALUE)?;
    enqueue(&queue, CL_COMMAND_UNMAP_MEM_OBJECT, CL_FALSE, events, || {})?;
    buffer.map_count.fetch_sub(1, Relaxed);
    Ok(())
}
