//! The layer's own calls. They go to what lies behind it, so they are neither counted nor checked.

use crate::call::Handle;
use opencl_sys::*;
use std::cell::Cell;
use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, Ordering::SeqCst};

static TABLE: AtomicPtr<cl_icd_dispatch> = AtomicPtr::new(null_mut());

/// The next layer's or the loader's functions, once a loader has taken this library as a layer.
pub fn table() -> Option<&'static cl_icd_dispatch> {
    // SAFETY: a table is never freed.
    unsafe { TABLE.load(SeqCst).as_ref() }
}

/// The last table counts: a program may unload the loader, and load it again at another address.
pub fn use_table(slots: &[*mut c_void]) {
    let mut table = cl_icd_dispatch::default();
    let count = slots.len().min(size_of_val(&table) / size_of::<usize>());
    // SAFETY: the table is an array of optional pointers, and both have this many.
    unsafe { (&raw mut table).cast::<*mut c_void>().copy_from(slots.as_ptr(), count) };
    TABLE.store(Box::leak(Box::new(table)), SeqCst);
}

pub fn is_layer() -> bool {
    table().is_some()
}

/// The place of `target` among `targets`, which takes a free one if it is new. A C function pointer
/// carries no state, so a function that forwards comes in copies, one for each place.
pub fn claim(targets: &[AtomicPtr<c_void>], target: *mut c_void) -> Option<usize> {
    targets.iter().position(|known| {
        let claimed = known.compare_exchange(null_mut(), target, SeqCst, SeqCst);
        claimed.is_ok() || claimed == Err(target)
    })
}

thread_local!(static IS_QUIET: Cell<bool> = const { Cell::new(false) });

/// Runs calls that may fail, and of which a context's `pfn_notify` must not hear.
pub fn quietly<R>(calls: impl FnOnce() -> R) -> R {
    let was_quiet = IS_QUIET.replace(true);
    let result = calls();
    IS_QUIET.set(was_quiet);
    result
}

pub fn is_quiet() -> bool {
    IS_QUIET.get()
}

/// `next!(clFinish(queue))`, where each argument is cast to its parameter's type.
macro_rules! next {
    ($name:ident($($argument:expr),*)) => {
        $crate::driver::table().and_then(|table| table.$name).unwrap_or(opencl_sys::$name)($($argument as _),*)
    };
}

/// `ask!(clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS))` is a [`Query`].
macro_rules! ask {
    ($name:ident($($argument:expr),*)) => {
        $crate::driver::Query(&|room, target, size| $crate::driver::next!($name($($argument,)* room, target, size)))
    };
}
pub(crate) use {ask, next};

/// Each way of reading it gives `None`, or nothing, if the driver has no answer.
pub struct Query<'a>(pub &'a dyn Fn(usize, *mut c_void, *mut usize) -> cl_int);

impl Query<'_> {
    pub fn one<T: Default>(self) -> Option<T> {
        let mut value = T::default();
        (self.0(size_of::<T>(), (&raw mut value).cast(), null_mut()) == CL_SUCCESS).then_some(value)
    }

    pub fn list<T: Default + Clone>(self) -> Vec<T> {
        let (mut size, mut list) = (0, Vec::new());
        let status = self.0(0, null_mut(), &mut size);
        let length = size.div_ceil(size_of::<T>());
        if status == CL_SUCCESS && size > 0 && list.try_reserve_exact(length).is_ok() {
            list.resize(length, T::default());
            if self.0(size, list.as_mut_ptr().cast(), null_mut()) != CL_SUCCESS {
                list.clear();
            }
        }
        list
    }

    pub fn text(self) -> String {
        String::from_utf8_lossy(&self.list()).trim_end_matches('\0').to_owned()
    }
}

pub unsafe fn platforms() -> Vec<Handle> {
    listed(|room, target, count| next!(clGetPlatformIDs(room, target, count)))
}

/// The whole list of a function such as `clGetDeviceIDs`.
pub fn listed<T: Default + Clone>(list: impl Fn(cl_uint, *mut T, *mut cl_uint) -> cl_int) -> Vec<T> {
    let mut count = 0;
    list(0, null_mut(), &mut count);
    let mut all = vec![T::default(); count as usize];
    if count > 0 && list(count, all.as_mut_ptr(), null_mut()) != CL_SUCCESS {
        all.clear();
    }
    all
}

pub unsafe fn devices_of(context: Handle) -> Vec<Handle> {
    ask!(clGetContextInfo(context, CL_CONTEXT_DEVICES)).list()
}

pub unsafe fn device_of(queue: Handle) -> Option<Handle> {
    ask!(clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE)).one()
}

pub unsafe fn kernel_name(kernel: Handle) -> String {
    ask!(clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME)).text()
}

pub unsafe fn argument_count(kernel: Handle) -> usize {
    ask!(clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS)).one::<cl_uint>().unwrap_or(0) as usize
}

/// Whether it has a `version` such as "1.2". An older driver may have no slot for its functions, and crash.
pub unsafe fn is_at_least(device: Handle, version: &str) -> bool {
    ask!(clGetDeviceInfo(device, CL_DEVICE_VERSION))
        .text()
        .strip_prefix("OpenCL ")
        .is_some_and(|number| number >= version)
}

pub unsafe fn has_version(context: Handle, version: &str) -> bool {
    devices_of(context).into_iter().all(|device| is_at_least(device, version))
}

/// Whether `clGetKernelArgInfo` may be called for it.
pub unsafe fn can_describe(kernel: Handle) -> bool {
    ask!(clGetKernelInfo(kernel, CL_KERNEL_CONTEXT)).one().is_some_and(|context| has_version(context, "1.2"))
}

/// A kernel's parameter, as its source declares it.
pub struct Declaration {
    pub space: cl_kernel_arg_address_qualifier,
    pub c_type: String,
}

pub unsafe fn declaration(kernel: Handle, index: usize) -> Option<Declaration> {
    let space = quietly(|| ask!(clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER)).one())?;
    Some(Declaration { space, c_type: ask!(clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_NAME)).text() })
}

/// The extension's revision on the platform's first device that has it.
pub unsafe fn revision(platform: Handle, extension: &str) -> Option<cl_version> {
    let devices: Vec<Handle> =
        listed(|room, target, count| next!(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, room, target, count)));
    let is_wanted = |record: &cl_name_version| {
        record.name.iter().map(|byte| *byte as u8).take_while(|byte| *byte != 0).eq(extension.bytes())
    };
    let records = |device| ask!(clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS_WITH_VERSION)).list();
    devices.into_iter().flat_map(records).find(is_wanted).map(|record| record.version)
}
