//! Messages about contexts and memory objects: errors and destruction.

use core::{ffi::CStr, mem::ManuallyDrop, ptr, slice};
use std::sync::{Arc, Mutex};

use super::dispatcher::{self, Id, Note};
use super::{Error, Kind, Sender, lock};
use crate::{c::*, check, dynamic::table::functions::*};

impl<T: Send + 'static> Sender<T> {
    /// Sends [`Kind::MemoryDestroyed`] when the driver destroys `memory`. Needs OpenCL 1.1.
    ///
    /// The tag is never dropped before then, so it can own the host memory of a
    /// `CL_MEM_USE_HOST_PTR` buffer. After an error nothing can tell when that is, so the tag is
    /// leaked: [`supports`](crate::supports) says beforehand whether a platform has the callback.
    ///
    /// # Safety
    ///
    /// `memory` is live during the call.
    pub unsafe fn on_memory_destroyed(&self, memory: cl_mem, tag: T) -> Result<(), Error> {
        extern "system" fn note(_: cl_mem, user_data: *mut c_void) {
            dispatcher::leave_note(user_data.addr(), Note::Happened(Kind::MemoryDestroyed));
        }
        // SAFETY: the caller's promise; `data` points to nothing.
        self.on_destroyed(tag, |data| unsafe { check!(clSetMemObjectDestructorCallback(memory, Some(note), data)) })
    }

    /// As [`on_memory_destroyed`](Self::on_memory_destroyed), with [`Kind::ContextDestroyed`]. Needs OpenCL 3.0.
    ///
    /// # Safety
    ///
    /// `context` is live during the call.
    pub unsafe fn on_context_destroyed(&self, context: cl_context, tag: T) -> Result<(), Error> {
        extern "system" fn note(_: cl_context, user_data: *mut c_void) {
            dispatcher::leave_note(user_data.addr(), Note::Happened(Kind::ContextDestroyed));
        }
        // SAFETY: the caller's promise; `data` points to nothing.
        self.on_destroyed(tag, |data| unsafe { check!(clSetContextDestructorCallback(context, Some(note), data)) })
    }

    fn on_destroyed(&self, tag: T, register: impl FnOnce(*mut c_void) -> Result<(), Error>) -> Result<(), Error> {
        let pending = Mutex::new(Some((self.clone(), ManuallyDrop::new(tag))));
        let watch = move |note| {
            let pending = lock(&pending).take();
            if let (Some((sender, tag)), Note::Happened(kind)) = (pending, note) {
                sender.post(ManuallyDrop::into_inner(tag), kind);
            }
            true
        };
        let user_data = dispatcher::add(None, Arc::new(watch))?;
        register(user_data).inspect_err(|_| dispatcher::cancel(user_data.addr()))
    }
}

impl<T: Clone + Send + Sync + 'static> Sender<T> {
    /// The callback to create contexts with. Each error that they report then sends a
    /// [`Kind::ContextError`] with a clone of `tag`.
    pub fn on_context_error(&self, tag: T) -> Result<ContextErrors, Error> {
        let sender = self.clone();
        let watch = move |note| {
            let Note::Happened(kind) = note else { return true };
            sender.post(tag.clone(), kind);
            false
        };
        dispatcher::add(None, Arc::new(watch)).map(|user_data| ContextErrors(user_data.addr()))
    }
}

/// The callback arguments of `clCreateContext` and `clCreateContextFromType`. It may be dropped
/// before the context: earlier errors still arrive, and later ones are ignored.
#[derive(Debug)]
#[must_use = "errors are ignored once this is dropped"]
pub struct ContextErrors(Id);

impl ContextErrors {
    /// The `pfn_notify` argument.
    pub fn pfn_notify(&self) -> Option<unsafe extern "system" fn(*const c_char, *const c_void, usize, *mut c_void)> {
        Some(note_error)
    }

    /// The `user_data` argument.
    pub fn user_data(&self) -> *mut c_void {
        ptr::without_provenance_mut(self.0)
    }
}

impl Drop for ContextErrors {
    fn drop(&mut self) {
        // As a note, so that it comes after the errors that are on their way.
        dispatcher::leave_note(self.0, Note::Cancel);
    }
}

unsafe extern "system" fn note_error(words: *const c_char, data: *const c_void, size: usize, user_data: *mut c_void) {
    // SAFETY: the driver passes a C string.
    let text = if words.is_null() { c"" } else { unsafe { CStr::from_ptr(words) } }.to_string_lossy().into();
    let mut private_info = Vec::new();
    if !data.is_null() && private_info.try_reserve_exact(size).is_ok() {
        // SAFETY: the driver passes `size` bytes.
        private_info.extend_from_slice(unsafe { slice::from_raw_parts(data.cast(), size) });
    }
    dispatcher::leave_note(user_data.addr(), Note::Happened(Kind::ContextError { text, private_info }));
}
