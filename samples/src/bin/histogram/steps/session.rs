//! All that the second step creates, the third uses and the fourth releases.

use std::ptr::null_mut;

use opencl_sys::*;

/// A handle is null until its object is created, and again once it is released.
pub struct Session {
    pub(super) context: cl_context,
    pub(super) queue: cl_command_queue,
    pub(super) program: cl_program,
    /// One for each of the plan's launches.
    pub(super) kernels: Vec<cl_kernel>,
    pub(super) values: cl_mem,
    pub(super) counters: cl_mem,
    /// The buffers that only kernels need to know.
    pub(super) tables: Vec<cl_mem>,
    /// For an explicit transfer: two buffers, and where each is mapped.
    pub(super) staging: Vec<(cl_mem, *mut u8)>,
    /// The commands of the chunk that is being counted.
    pub(super) events: Vec<cl_event>,
    /// For a lazy transfer: the memory that `values` is made of.
    pub(super) host_values: Vec<u8>,
    /// Where `counters` is read to.
    pub(super) host_counters: Vec<cl_uint>,
}

impl Session {
    pub(super) const fn empty() -> Self {
        Self {
            context: null_mut(),
            queue: null_mut(),
            program: null_mut(),
            kernels: Vec::new(),
            values: null_mut(),
            counters: null_mut(),
            tables: Vec::new(),
            staging: Vec::new(),
            events: Vec::new(),
            host_values: Vec::new(),
            host_counters: Vec::new(),
        }
    }
}

/// # Safety
///
/// The kernel is valid, and `T` is the type of that argument.
pub(super) unsafe fn set_argument<T>(kernel: cl_kernel, index: cl_uint, value: &T) -> Result<(), Error> {
    samples::check!(clSetKernelArg(kernel, index, size_of::<T>(), std::ptr::from_ref(value).cast()))
}
