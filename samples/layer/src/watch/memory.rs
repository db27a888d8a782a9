//! Follows allocations, which have no handle, and mappings.

use super::{callbacks, lifetimes};
use crate::call::{Call, Handle};
use crate::driver::{self, ask, next};
use crate::explain::{self, Memory};
use crate::state::Session;
use crate::state::mappings::Mapping;
use crate::state::objects::Flaw;
use crate::state::record::{Kind, Record, Tenure};
use crate::write::complaint;
use opencl_sys::facts::{Object, Type};
use opencl_sys::*;
use std::ffi::c_void;
use std::ptr;

pub unsafe fn allocate(session: &Session, call: &mut Call) {
    call.forward();
    if !call.failed() {
        let mut record = Record::new(Kind::Allocation, Tenure::Counted, Some(session.site(call)));
        record.bytes = call.function.size.map_or(0, |index| call.number(index));
        session.allocations.add(call.result as usize, record);
    }
}

pub unsafe fn free(session: &Session, call: &mut Call) {
    let last = call.arguments.len() - 1;
    free_all(session, call, last, &[call.number(last)]);
}

pub unsafe fn free_list(session: &'static Session, call: &mut Call) {
    const POINTERS: usize = 2;
    if call.get("pfn_free_func") == Some(0) {
        return free_all(session, call, POINTERS, call.list(POINTERS));
    }
    // The callback does the freeing, through calls of its own.
    callbacks::free_list(session, call);
}

unsafe fn free_all(session: &Session, call: &mut Call, parameter: usize, addresses: &[usize]) {
    let (allocations, kind, site) = (&session.allocations, Kind::Allocation, session.site(call));
    let mut freed = 0;
    for &address in addresses {
        let flaw = allocations.check(address, kind).and_then(|()| allocations.release(address, kind, site)).err();
        if let Some(Flaw::Dead(history) | Flaw::NotHeld(history)) = flaw {
            let cause = explain::flaw(call.parameter(parameter).name, address, kind, Flaw::Dead(history));
            if complaint::refuse(session, call, CL_INVALID_VALUE, cause) {
                break;
            }
        }
        freed += 1;
    }
    if !call.is_refused {
        lifetimes::command(session, call);
    }
    if call.failed() {
        addresses[..freed].iter().for_each(|address| allocations.retain(*address, kind));
    }
}

/// Intel's CPU runtime would read or write past the buffer, and return success.
pub unsafe fn move_rectangle(session: &Session, call: &mut Call) {
    let cause = if call.is_doubted { None } else { explain::rectangle_outside(call) };
    if !cause.is_some_and(|cause| complaint::refuse(session, call, CL_INVALID_VALUE, cause)) {
        lifetimes::command(session, call);
    }
}

/// 0 for shared virtual memory.
fn mapped_object(call: &Call) -> Handle {
    if matches!(call.parameter(1).ty, Type::Handle(Object::Memory)) { call.number(1) } else { 0 }
}

pub unsafe fn map(session: &'static Session, call: &mut Call) {
    lifetimes::command(session, call);
    if !call.failed() {
        let object = mapped_object(call);
        let address = if object == 0 { call.get("svm_ptr").unwrap_or(0) } else { call.result as usize };
        session.mappings.add(Mapping { object, address, bytes: bytes_moved(call), made: session.site(call) });
        if object != 0 {
            pin_mapped(session, object);
        }
    }
}

/// A program may unmap an object that it has released, as long as the driver holds it. A destructor
/// callback of the layer's own tells when that ends.
unsafe fn pin_mapped(session: &'static Session, object: Handle) {
    unsafe extern "system" fn destroyed(object: cl_mem, session: *mut c_void) {
        unpin_mapped(&*session.cast(), object.addr(), u32::MAX);
    }
    let is_watched = session.objects.with(object, |record| record.details().mappings.is_some()) == Some(true);
    let watch = || {
        let callback: Option<unsafe extern "system" fn(cl_mem, *mut c_void)> = Some(destroyed);
        ask!(clGetMemObjectInfo(object, CL_MEM_CONTEXT)).one().is_some_and(|it| driver::has_version(it, "1.1"))
            && next!(clSetMemObjectDestructorCallback(object, callback, ptr::from_ref(session).cast_mut()))
                == CL_SUCCESS
    };
    if is_watched || driver::quietly(watch) {
        session.objects.with(object, |record| {
            *record.details().mappings.get_or_insert(0) += 1;
            record.pins += 1;
        });
    }
}

fn unpin_mapped(session: &Session, object: Handle, most: u32) {
    session.objects.with(object, |record| {
        if let Some(mappings) = record.details.as_mut().and_then(|details| details.mappings.as_mut()) {
            let ended = most.min(*mappings);
            *mappings -= ended;
            record.pins = record.pins.saturating_sub(ended);
        }
    });
}

pub unsafe fn unmap(session: &Session, call: &mut Call) {
    lifetimes::command(session, call);
    if !call.failed() {
        let object = mapped_object(call);
        session.mappings.remove(object, call.number(if object == 0 { 1 } else { 2 }));
        unpin_mapped(session, object, 1);
    }
}

/// What a command that has been accepted transfers, fills or maps.
pub unsafe fn bytes_moved(call: &Call) -> usize {
    if let Some(index) = call.function.size {
        return call.number(index);
    }
    let image = ["image", "src_image", "dst_image"].into_iter().find_map(|name| call.get(name));
    let element = image.map_or(1, |image| Memory::element_size(image));
    call.read::<[usize; 3]>("region").map_or(0, |region| region.into_iter().fold(element, usize::saturating_mul))
}
