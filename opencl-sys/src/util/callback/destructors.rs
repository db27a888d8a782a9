//! Messages about objects that are gone.

use std::sync::{Arc, Mutex};

use super::dispatcher::{self, Id, Note, Watch};
use super::{Error, Kind, Sender, lock};
use crate::c::*;
use crate::dynamic::table::functions::*;

impl<T: Send + 'static> Sender<T> {
    /// Sends [`Kind::MemoryDestroyed`] when the driver destroys `memory`. Needs OpenCL 1.1.
    ///
    /// After `Ok`, the tag lives until then even if the receiver does not, so it can own the host
    /// memory of a `CL_MEM_USE_HOST_PTR` buffer.
    ///
    /// # Safety
    ///
    /// `memory` is live during the call.
    pub unsafe fn on_memory_destroyed(&self, memory: cl_mem, tag: T) -> Result<(), Error> {
        self.on_destroyed(tag, Kind::MemoryDestroyed, |user_data| {
            // SAFETY: the caller's promise; `user_data` points to nothing.
            let status = unsafe { clSetMemObjectDestructorCallback(memory, Some(note_gone), user_data) };
            Error::check("clSetMemObjectDestructorCallback", status)
        })
    }

    /// Sends [`Kind::ContextDestroyed`] when the driver destroys `context`. Needs OpenCL 3.0.
    ///
    /// After `Ok`, the tag lives until then even if the receiver does not.
    ///
    /// # Safety
    ///
    /// `context` is live during the call.
    pub unsafe fn on_context_destroyed(&self, context: cl_context, tag: T) -> Result<(), Error> {
        self.on_destroyed(tag, Kind::ContextDestroyed, |user_data| {
            // SAFETY: the caller's promise; `user_data` points to nothing.
            let status = unsafe { clSetContextDestructorCallback(context, Some(note_gone), user_data) };
            Error::check("clSetContextDestructorCallback", status)
        })
    }

    fn on_destroyed(
        &self,
        tag: T,
        kind: Kind,
        register: impl FnOnce(*mut c_void) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let watch = Destruction(Mutex::new(Some((self.clone(), tag, kind))));
        let id = dispatcher::add(Arc::new(watch), None)?;
        register(id.user_data()).inspect_err(|_| dispatcher::cancel(id))
    }
}

extern "system" fn note_gone<H>(_: *mut H, user_data: *mut c_void) {
    dispatcher::leave_note(Id::of(user_data), Note::Destroyed);
}

struct Destruction<T>(Mutex<Option<(Sender<T>, T, Kind)>>);

impl<T: Send> Watch for Destruction<T> {
    fn take(&self, note: Note) -> bool {
        let pending = lock(&self.0).take();
        if let (Some((sender, tag, kind)), Note::Destroyed) = (pending, note) {
            sender.post(tag, kind);
        }
        true
    }
}
