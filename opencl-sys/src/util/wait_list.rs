//! Events as the two arguments that every enqueuing function takes.

use core::ptr;

use crate::c::*;

/// The events that a command waits for, from a slice, an array or a `Vec`.
///
/// ```
/// use opencl_sys::*;
///
/// unsafe fn join(queue: cl_command_queue, events: &[cl_event]) -> cl_int {
///     let after = wait_list(events);
///     unsafe { clEnqueueBarrierWithWaitList(queue, after.count(), after.as_ptr(), std::ptr::null_mut()) }
/// }
/// ```
///
/// The events are not retained.
#[inline]
pub const fn wait_list<Events: AsRef<[cl_event]>>(events: Events) -> WaitList<Events> {
    WaitList(events)
}

/// What [`wait_list`] returns. It holds its list, so the pointer is valid as long as it stays in place.
#[derive(Clone, Copy, Debug)]
pub struct WaitList<Events>(Events);

impl<Events: AsRef<[cl_event]>> WaitList<Events> {
    /// The `num_events_in_wait_list` argument.
    #[inline]
    pub fn count(&self) -> cl_uint {
        counted(self.0.as_ref()).0
    }

    /// The `event_wait_list` argument. It is null for no events, where a slice's own pointer would
    /// get `CL_INVALID_EVENT_WAIT_LIST`.
    #[inline]
    pub fn as_ptr(&self) -> *const cl_event {
        counted(self.0.as_ref()).1
    }
}

/// A list as OpenCL wants it: null if empty. One too long to count is null too, so that it is
/// refused and not cut short.
#[inline]
pub(super) fn counted<T>(list: &[T]) -> (cl_uint, *const T) {
    match list.len().try_into() {
        Ok(0) => (0, ptr::null()),
        Ok(count) => (count, list.as_ptr()),
        Err(_) => (cl_uint::MAX, ptr::null()),
    }
}
