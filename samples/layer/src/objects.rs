//! Counts the program's references to each object, by rules about names and types.

use crate::call::{Call, Value};
use opencl_sys::cl_uint;
use std::collections::BTreeMap;
use std::ffi::c_void;
use std::slice;

/// The kind of shared virtual and unified shared memory, which has no handle type.
const ALLOCATION: &str = "allocation";
const DEVICE: &str = "cl_device_id";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Object {
    pub kind: &'static str,
    pub address: usize,
}

pub struct Count {
    /// Below zero, the program released too often, or got the object without passing the layer.
    pub references: isize,
    /// The function that made it, or else the first that the layer saw it in.
    pub origin: &'static str,
}

/// The objects whose count is not zero.
///
/// Counts only add up, so it does no harm when one thread is given an address before another has
/// noted its release.
#[derive(Default)]
pub struct Objects(pub BTreeMap<Object, Count>);

impl Objects {
    /// # Safety
    ///
    /// The call has just returned, so the pointers in it are still valid.
    pub unsafe fn follow(&mut self, call: &Call) {
        let function = call.function;
        // A failed link can still return a program, for its log.
        if call.failed() && function != "clLinkProgram" {
            return;
        }
        // SAFETY: the caller's promise.
        for (kind, handle) in unsafe { created(call) } {
            self.change(kind, handle, 1, function);
            if let Some(count) = self.0.get_mut(&Object { kind, address: handle.addr() }) {
                count.origin = function;
            }
        }
        // SAFETY: as above.
        for pointer in unsafe { freed(call) } {
            self.change(ALLOCATION, pointer, -1, function);
        }
        let step = isize::from(function.starts_with("clRetain")) - isize::from(function.starts_with("clRelease"));
        if let (1 | -1, [argument]) = (step, call.arguments) {
            let (kind, handle) = (argument.c_type, argument.value.pointer::<c_void>());
            let is_root_device = kind == DEVICE && !self.0.contains_key(&Object { kind, address: handle.addr() });
            if !is_root_device {
                self.change(kind, handle, step, function);
            }
        }
    }

    fn change(&mut self, kind: &'static str, handle: *const c_void, step: isize, origin: &'static str) {
        let object = Object { kind, address: handle.addr() };
        let count = self.0.entry(object).or_insert(Count { references: 0, origin });
        count.references += step;
        if count.references == 0 || handle.is_null() {
            self.0.remove(&object);
        }
    }
}

/// The kind and handle of each object that a successful call made.
unsafe fn created(call: &Call) -> Vec<(&'static str, *const c_void)> {
    // SAFETY: the call has filled what these pointers point to, where they are not null.
    let (kind, handles) = unsafe {
        match (call.function, call.arguments) {
            ("clCreateKernelsInProgram", [.., array, count]) => ("cl_kernel", filled(array.value, count.value)),
            ("clCreateSubDevices" | "clCreateSubDevicesEXT", [.., array, count]) => {
                (DEVICE, filled(array.value, count.value))
            }
            (name, _) if name.starts_with("clEnqueue") => ("cl_event", items(call.argument("event"), 1)),
            (name, _) if name.contains("Alloc") => (ALLOCATION, vec![call.result.pointer()]),
            _ if call.result_type.starts_with("cl_") => (call.result_type, vec![call.result.pointer()]),
            _ => return Vec::new(),
        }
    };
    handles.into_iter().filter(|handle| !handle.is_null()).map(|handle| (kind, handle)).collect()
}

/// The allocations that a successful call freed.
unsafe fn freed(call: &Call) -> Vec<*const c_void> {
    if !call.function.contains("Free") {
        return Vec::new();
    }
    match (call.argument("pfn_free_func"), call.arguments) {
        // The callback does the freeing, through a call of its own.
        (Value::Callback { is_set: true }, _) => Vec::new(),
        // SAFETY: the list that the program passed.
        (Value::Callback { .. }, [_, count, array, ..]) => unsafe { items(array.value, count.value.count()) },
        (_, [.., last]) => vec![last.value.pointer()],
        _ => Vec::new(),
    }
}

/// The array of a function that writes how much of it was filled.
unsafe fn filled(array: Value, count: Value) -> Vec<*const c_void> {
    // SAFETY: the caller's promise.
    unsafe { items(array, count.pointer::<cl_uint>().as_ref().map_or(0, |count| *count as usize)) }
}

unsafe fn items(array: Value, count: usize) -> Vec<*const c_void> {
    let array = array.pointer::<*const c_void>();
    if array.is_null() {
        return Vec::new();
    }
    // SAFETY: the caller's promise.
    unsafe { slice::from_raw_parts(array, count) }.to_vec()
}
