//! The built-in kernel, `add_constant(global uint *values, uint amount)`.

use super::{MAX_ALLOCATION, MAX_WORK_GROUP_SIZE, Memory, Program, Queue, SUB_GROUP_SIZE, device_among};
use crate::prelude::*;
use crate::schedule::{Events, enqueue};
use std::sync::Mutex;

pub(super) const KERNEL_NAME: &str = "add_constant";
const SUGGESTED_GROUP_SIZE: usize = 16;

pub struct Kernel {
    program: Ref<Program>,
    arguments: Mutex<Arguments>,
}

/// A kernel holds no reference to its buffer.
#[derive(Clone, Copy, Default)]
struct Arguments {
    values: Option<cl_mem>,
    amount: Option<cl_uint>,
}

impl Kind for Kernel {
    type Opaque = _cl_kernel;
    const LETTER: u8 = b'K';
    const INVALID: cl_int = CL_INVALID_KERNEL;
}

impl Kernel {
    fn create(program: &Ref<Program>, arguments: Arguments) -> cl_kernel {
        let kernel = Self { program: program.clone(), arguments: arguments.into() };
        Object::in_context(program.context(), kernel).into_handle()
    }

    /// The device may be null where the program has only one.
    fn check_device(&self, device: cl_device_id) -> Result {
        match self.program.devices.as_slice() {
            [_] if device.is_null() => Ok(()),
            devices => device_among(devices, device).map(drop),
        }
    }
}

impl Object<Kernel> {
    /// The context's list tells a live buffer from any other bytes, without following them.
    unsafe fn buffer(&self, handle: cl_mem) -> Result<Ref<Memory>> {
        let is_listed = lock(&self.context().memory_objects).contains(&handle.addr());
        ensure(is_listed, CL_INVALID_MEM_OBJECT)?;
        Object::get(handle)
    }
}

pub unsafe fn clCreateKernel(program: cl_program, name: *const c_char) -> Result<cl_kernel> {
    let program = Object::<Program>::get(program)?;
    program.require_built()?;
    ensure(!name.is_null(), CL_INVALID_VALUE)?;
    ensure(CStr::from_ptr(name).to_str() == Ok(KERNEL_NAME), CL_INVALID_KERNEL_NAME)?;
    Ok(Kernel::create(&program, Arguments::default()))
}

pub unsafe fn clCreateKernelsInProgram(
    program: cl_program,
    room: cl_uint,
    target: *mut cl_kernel,
    count: *mut cl_uint,
) -> Result {
    let program = Object::<Program>::get(program)?;
    program.require_built()?;
    if !target.is_null() {
        ensure(room > 0, CL_INVALID_VALUE)?;
        *target = Kernel::create(&program, Arguments::default());
    }
    store(count, 1);
    Ok(())
}

pub unsafe fn clCloneKernel(kernel: cl_kernel) -> Result<cl_kernel> {
    let kernel = Object::<Kernel>::get(kernel)?;
    let arguments = *lock(&kernel.arguments);
    Ok(Kernel::create(&kernel.program, arguments))
}

counted!(Kernel, clRetainKernel, clReleaseKernel);

pub unsafe fn clSetKernelArg(kernel: cl_kernel, index: cl_uint, size: usize, value: *const c_void) -> Result {
    unsafe fn read<T>(size: usize, value: *const c_void) -> Result<T> {
        ensure(size == size_of::<T>(), CL_INVALID_ARG_SIZE)?;
        ensure(!value.is_null(), CL_INVALID_ARG_VALUE)?;
        Ok(value.cast::<T>().read_unaligned())
    }
    let kernel = Object::<Kernel>::get(kernel)?;
    match index {
        0 => lock(&kernel.arguments).values = Some(kernel.buffer(read(size, value)?)?.handle()),
        1 => lock(&kernel.arguments).amount = Some(read(size, value)?),
        _ => return Err(CL_INVALID_ARG_INDEX),
    }
    Ok(())
}

unsafe fn global_sizes<'a>(dimensions: cl_uint, global: *const usize) -> Result<&'a [usize]> {
    ensure((1..=3).contains(&dimensions), CL_INVALID_WORK_DIMENSION)?;
    let global = list(dimensions, global, CL_INVALID_GLOBAL_WORK_SIZE)?;
    ensure(!global.contains(&0), CL_INVALID_GLOBAL_WORK_SIZE)?;
    Ok(global)
}

pub unsafe fn clEnqueueNDRangeKernel(
    queue: cl_command_queue,
    kernel: cl_kernel,
    dimensions: cl_uint,
    offset: *const usize,
    global: *const usize,
    local: *const usize,
    events: Events,
) -> Result {
    let global = global_sizes(dimensions, global)?;
    if let Ok(local) = list(dimensions, local, CL_INVALID_VALUE) {
        let divides = global.iter().zip(local).all(|(global, local)| global.checked_rem(*local) == Some(0));
        ensure(divides && work_items(local) <= MAX_WORK_GROUP_SIZE, CL_INVALID_WORK_GROUP_SIZE)?;
    }
    let first = offset.as_ref().copied().unwrap_or(0);
    launch(queue, kernel, CL_COMMAND_NDRANGE_KERNEL, first, global, events)
}

pub unsafe fn clEnqueueTask(queue: cl_command_queue, kernel: cl_kernel, events: Events) -> Result {
    launch(queue, kernel, CL_COMMAND_TASK, 0, &[1], events)
}

fn work_items(sizes: &[usize]) -> usize {
    sizes.iter().copied().fold(1, usize::saturating_mul)
}

unsafe fn launch(
    queue: cl_command_queue,
    kernel: cl_kernel,
    kind: cl_command_type,
    first: usize,
    global: &[usize],
    events: Events,
) -> Result {
    let (queue, kernel) = (Object::<Queue>::get(queue)?, Object::<Kernel>::get(kernel)?);
    kernel.shares_context_with(&queue)?;
    let Arguments { values: Some(buffer), amount: Some(amount) } = *lock(&kernel.arguments) else {
        return Err(CL_INVALID_KERNEL_ARGS);
    };
    let (buffer, count) = (kernel.buffer(buffer)?, global[0]);
    let bytes = |values: usize| values.saturating_mul(size_of::<cl_uint>());
    let values = buffer.range(bytes(first), bytes(count)).or(Err(CL_INVALID_GLOBAL_WORK_SIZE))?.cast::<cl_uint>();
    // Work-items that differ only in the higher dimensions add to the same value.
    let amount = amount.wrapping_mul(work_items(&global[1..]) as cl_uint);
    enqueue(&queue, kind, CL_FALSE, events, move || {
        for value in (0..count).map(|index| values.add(index)) {
            value.write_unaligned(value.read_unaligned().wrapping_add(amount));
        }
        drop(buffer);
    })
}

pub unsafe fn clGetKernelSuggestedLocalWorkSize(
    queue: cl_command_queue,
    kernel: cl_kernel,
    dimensions: cl_uint,
    _: *const usize,
    global: *const usize,
    suggested: *mut usize,
) -> Result {
    Object::<Queue>::get(queue)?.shares_context_with(&*Object::<Kernel>::get(kernel)?)?;
    let global = global_sizes(dimensions, global)?;
    ensure(!suggested.is_null(), CL_INVALID_VALUE)?;
    let width = (1..=SUGGESTED_GROUP_SIZE).rfind(|width| global[0] % width == 0);
    suggested.copy_from([width.unwrap_or(1), 1, 1].as_ptr(), global.len());
    Ok(())
}

pub use clGetKernelSuggestedLocalWorkSize as clGetKernelSuggestedLocalWorkSizeKHR;

pub unsafe fn clGetKernelInfo(kernel: cl_kernel, query: cl_kernel_info) -> Result<Answer> {
    let kernel = Object::<Kernel>::get(kernel)?;
    Ok(match query {
        CL_KERNEL_FUNCTION_NAME => text(KERNEL_NAME),
        CL_KERNEL_NUM_ARGS => one::<cl_uint>(2),
        CL_KERNEL_REFERENCE_COUNT => one(kernel.other_references()),
        CL_KERNEL_CONTEXT => one(kernel.context().handle()),
        CL_KERNEL_PROGRAM => one(kernel.program.handle()),
        CL_KERNEL_ATTRIBUTES => text(""),
        _ => return Err(CL_INVALID_VALUE),
    })
}

pub unsafe fn clGetKernelArgInfo(kernel: cl_kernel, index: cl_uint, query: cl_kernel_arg_info) -> Result<Answer> {
    Object::<Kernel>::get(kernel)?;
    let (address_space, type_name, name) = match index {
        0 => (CL_KERNEL_ARG_ADDRESS_GLOBAL, "uint*", "values"),
        1 => (CL_KERNEL_ARG_ADDRESS_PRIVATE, "uint", "amount"),
        _ => return Err(CL_INVALID_ARG_INDEX),
    };
    Ok(match query {
        CL_KERNEL_ARG_ADDRESS_QUALIFIER => one(address_space),
        CL_KERNEL_ARG_ACCESS_QUALIFIER => one(CL_KERNEL_ARG_ACCESS_NONE),
        CL_KERNEL_ARG_TYPE_NAME => text(type_name),
        CL_KERNEL_ARG_TYPE_QUALIFIER => one(CL_KERNEL_ARG_TYPE_NONE),
        CL_KERNEL_ARG_NAME => text(name),
        _ => return Err(CL_INVALID_VALUE),
    })
}

pub unsafe fn clGetKernelWorkGroupInfo(
    kernel: cl_kernel,
    device: cl_device_id,
    query: cl_kernel_work_group_info,
) -> Result<Answer> {
    Object::<Kernel>::get(kernel)?.check_device(device)?;
    Ok(match query {
        CL_KERNEL_WORK_GROUP_SIZE => one(MAX_WORK_GROUP_SIZE),
        CL_KERNEL_COMPILE_WORK_GROUP_SIZE => one([0_usize; 3]),
        CL_KERNEL_LOCAL_MEM_SIZE | CL_KERNEL_PRIVATE_MEM_SIZE => one::<cl_ulong>(0),
        CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE => one(SUB_GROUP_SIZE),
        CL_KERNEL_GLOBAL_WORK_SIZE => one([MAX_ALLOCATION / size_of::<cl_uint>(), 1, 1]),
        _ => return Err(CL_INVALID_VALUE),
    })
}

pub unsafe fn clGetKernelSubGroupInfo(
    kernel: cl_kernel,
    device: cl_device_id,
    query: cl_kernel_sub_group_info,
    input_size: usize,
    input: *const c_void,
) -> Result<Answer> {
    let kernel = Object::<Kernel>::get(kernel)?;
    kernel.check_device(device)?;
    ensure(kernel.header.platform.config.advertises("cl_khr_subgroups"), CL_INVALID_OPERATION)?;
    let sizes = || {
        let count = input_size / size_of::<usize>();
        ensure((1..=3).contains(&count), CL_INVALID_VALUE)?;
        list(count as cl_uint, input.cast::<usize>(), CL_INVALID_VALUE)
    };
    Ok(one(match query {
        CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE => sizes().map(|_| SUB_GROUP_SIZE)?,
        CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE => work_items(sizes()?).div_ceil(SUB_GROUP_SIZE),
        CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT => match sizes()?[0].saturating_mul(SUB_GROUP_SIZE) {
            size @ ..=MAX_WORK_GROUP_SIZE => size,
            _ => 0,
        },
        CL_KERNEL_MAX_NUM_SUB_GROUPS => MAX_WORK_GROUP_SIZE / SUB_GROUP_SIZE,
        CL_KERNEL_COMPILE_NUM_SUB_GROUPS => 0,
        _ => return Err(CL_INVALID_VALUE),
    }))
}

pub use clGetKernelSubGroupInfo as clGetKernelSubGroupInfoKHR;
