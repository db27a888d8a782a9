//! Checks the handles among a kernel's arguments, when they are set and when it is launched.

use super::lifetimes;
use crate::call::{Call, Handle};
use crate::driver::{self, Declaration, ask, next};
use crate::explain;
use crate::state::Session;
use crate::state::objects::Flaw;
use crate::state::record::{Argument, Kind, Takes};
use crate::write::complaint;
use opencl_sys::facts::Object;
use opencl_sys::*;
use std::ffi::CString;
use std::ptr::null;

/// No system maps anything below this.
const LOWEST_ADDRESS: usize = 4096;
const NVIDIA: cl_uint = 0x10de;

/// Runs `body` under a lock. `None` if the kernel has no such argument.
#[inline]
unsafe fn with_argument<R>(
    session: &Session,
    kernel: Handle,
    index: usize,
    body: impl Fn(&mut Argument) -> R,
) -> Option<R> {
    let attempt =
        || session.objects.with(kernel, |record| Some(record.details().arguments.as_mut()?.get_mut(index).map(&body)));
    attempt()?.or_else(|| {
        describe(session, kernel);
        attempt()?
    })?
}

#[cold]
unsafe fn describe(session: &Session, kernel: Handle) {
    // One failure is enough to know.
    let mut is_described = driver::can_describe(kernel);
    let arguments = Vec::from_iter((0..driver::argument_count(kernel)).map(|index| {
        let declaration = is_described.then(|| driver::declaration(kernel, index)).flatten();
        is_described = declaration.is_some();
        Argument { takes: declaration.map_or(Takes::Unknown, takes), is_set: false, handle: 0 }
    }));
    session.objects.with(kernel, |record| _ = record.details().arguments.get_or_insert(arguments));
}

fn takes(Declaration { space, c_type }: Declaration) -> Takes {
    match (c_type.as_str(), space) {
        ("sampler_t", _) => Takes::Handle(Object::Sampler),
        ("queue_t", _) => Takes::Handle(Object::Queue),
        ("image1d_t" | "image1d_array_t" | "image1d_buffer_t", _) => Takes::Handle(Object::Memory),
        ("image2d_t" | "image2d_array_t" | "image3d_t", _) => Takes::Handle(Object::Memory),
        (_, CL_KERNEL_ARG_ADDRESS_LOCAL | CL_KERNEL_ARG_ADDRESS_PRIVATE) => Takes::Other,
        (c_type, _) if c_type.ends_with('*') => Takes::Handle(Object::Memory),
        _ => Takes::Unknown,
    }
}

/// Tells a buffer from a number where the driver does not describe arguments: only a buffer may be
/// set from null. It tries that on a kernel of its own, and not where the program would hear of a failure.
#[cold]
unsafe fn probe(session: &Session, kernel: Handle, index: usize) -> Takes {
    let [context, program] = [CL_KERNEL_CONTEXT, CL_KERNEL_PROGRAM]
        .map(|query| ask!(clGetKernelInfo(kernel, query)).one::<Handle>().unwrap_or(0));
    let is_quiet = session.objects.with(context, |record| record.made.is_some() && !record.details().overhears);
    let (Some(true), Ok(name)) = (is_quiet, CString::new(driver::kernel_name(kernel))) else { return Takes::Other };
    let scratch = next!(clCreateKernel(program, name.as_ptr(), 0));
    if scratch.is_null() {
        return Takes::Other;
    }
    let takes_null = |size: usize| next!(clSetKernelArg(scratch, index, size, null::<u8>())) == CL_SUCCESS;
    // Local memory is set from null too, but with any size, and it takes room.
    let device = driver::devices_of(context).first().copied().unwrap_or(0);
    let is_buffer = if ask!(clGetDeviceInfo(device, CL_DEVICE_VENDOR_ID)).one() == Some(NVIDIA) {
        // It takes a wrong size for a buffer too, and a large one corrupts its heap.
        let room = || ask!(clGetKernelWorkGroupInfo(scratch, device, CL_KERNEL_LOCAL_MEM_SIZE)).one::<cl_ulong>();
        let before = room();
        takes_null(size_of::<cl_mem>()) && room() == before
    } else {
        takes_null(size_of::<cl_mem>()) && !takes_null(size_of::<cl_mem>() / 2)
    };
    next!(clReleaseKernel(scratch));
    if is_buffer { Takes::Handle(Object::Memory) } else { Takes::Other }
}

pub unsafe fn set(session: &Session, call: &mut Call) {
    let (kernel, index, value) = (call.number(0), call.number(1), call.pointer::<Handle>(3));
    let could_be_handle = call.number(2) == size_of::<Handle>() && !value.is_null();
    change(session, call, kernel, index, if could_be_handle { value.read_unaligned() } else { 0 });
}

pub unsafe fn set_pointer(session: &Session, call: &mut Call) {
    change(session, call, call.number(0), call.number(1), 0);
}

/// Notes the new value first, and takes that back if need be: a good call then needs one lock.
#[inline]
unsafe fn change(session: &Session, call: &mut Call, kernel: Handle, index: usize, value: Handle) {
    let note = |argument: &mut Argument| {
        let handle = if matches!(argument.takes, Takes::Handle(_)) { value } else { 0 };
        std::mem::replace(argument, Argument { takes: argument.takes, is_set: true, handle })
    };
    let Some(mut old) = with_argument(session, kernel, index, note) else { return call.forward() };
    if old.takes == Takes::Unknown && value != 0 {
        old.takes = driver::quietly(|| probe(session, kernel, index));
        with_argument(session, kernel, index, |argument| {
            argument.takes = old.takes;
            note(argument)
        });
    }
    if let Takes::Handle(object) = old.takes {
        let is_number = (1..LOWEST_ADDRESS).contains(&value) && kernel >= LOWEST_ADDRESS;
        if let Err(flaw) =
            if is_number { Err(Flaw::NoObject) } else { session.objects.check(value, Kind::Handle(object)) }
        {
            let status = if object == Object::Queue { CL_INVALID_DEVICE_QUEUE } else { object.invalid() };
            refuse(session, call, status, (kernel, index), (value, object), flaw);
        }
    }
    if !call.is_refused {
        call.forward();
    }
    if call.failed() {
        with_argument(session, kernel, index, |argument| *argument = old);
    }
}

/// A kernel holds no reference to its arguments.
pub unsafe fn launch(session: &Session, call: &mut Call) {
    let kernel = call.function.kernel.map_or(0, |index| call.number(index));
    let mut doubtful = Vec::new();
    session.objects.with(kernel, |record| {
        let arguments = record.details.as_ref().and_then(|details| details.arguments.as_deref());
        for (index, argument) in arguments.unwrap_or_default().iter().enumerate() {
            if let (Takes::Handle(object), handle @ 1..) = (argument.takes, argument.handle) {
                if !session.objects.is_surely_good(handle, Kind::Handle(object)) {
                    doubtful.push((index, handle, object));
                }
            }
        }
    });
    for (index, handle, object) in doubtful {
        if let Err(flaw) = session.objects.check(handle, Kind::Handle(object)) {
            if refuse(session, call, CL_INVALID_KERNEL_ARGS, (kernel, index), (handle, object), flaw) {
                return;
            }
        }
    }
    lifetimes::command(session, call);
}

#[cold]
unsafe fn refuse(
    session: &Session,
    call: &mut Call,
    status: cl_int,
    (kernel, index): (Handle, usize),
    (handle, object): (Handle, Object),
    flaw: Flaw,
) -> bool {
    let cause = explain::flaw(&explain::argument(kernel, index), handle, Kind::Handle(object), flaw);
    complaint::refuse(session, call, status, cause)
}
