//! Messages about the errors that a context reports.

use core::ffi::CStr;
use core::slice;
use std::sync::Arc;

use super::dispatcher::{self, Id, Note, Watch};
use super::{Error, Kind, Sender};
use crate::c::*;

impl<T: Clone + Send + Sync + 'static> Sender<T> {
    /// The callback to create contexts with. Each error that they report then sends a
    /// [`Kind::ContextError`] with a clone of `tag`.
    ///
    /// ```
    /// use opencl_sys::{callback::*, *};
    ///
    /// unsafe fn create(
    ///     device: cl_device_id,
    ///     sender: &Sender<()>,
    /// ) -> Result<(cl_context, ContextErrors), Error> {
    ///     let errors = sender.on_context_error(())?;
    ///     let (notify, user_data, mut status) = (errors.pfn_notify(), errors.user_data(), 0);
    ///     let context =
    ///         unsafe { clCreateContext(std::ptr::null(), 1, &device, notify, user_data, &mut status) };
    ///     Error::check("clCreateContext", status)?;
    ///     Ok((context, errors))
    /// }
    /// ```
    pub fn on_context_error(&self, tag: T) -> Result<ContextErrors, Error> {
        dispatcher::add(Arc::new(Errors(self.clone(), tag)), None).map(ContextErrors)
    }
}

/// The callback arguments of `clCreateContext` and `clCreateContextFromType`.
///
/// Keep it as long as errors are wanted. It may be dropped before the context: earlier errors still
/// arrive, and later ones are ignored.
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
        self.0.user_data()
    }
}

impl Drop for ContextErrors {
    fn drop(&mut self) {
        // As a note, so that it comes after the errors that are on their way.
        dispatcher::leave_note(self.0, Note::Cancel);
    }
}

unsafe extern "system" fn note_error(words: *const c_char, data: *const c_void, size: usize, user_data: *mut c_void) {
    let (mut text, mut private_info) = (String::new(), Vec::new());
    if !words.is_null() {
        // SAFETY: the driver passes a C string.
        text = unsafe { CStr::from_ptr(words) }.to_string_lossy().into();
    }
    if !data.is_null() && private_info.try_reserve_exact(size).is_ok() {
        // SAFETY: the driver passes `size` bytes.
        private_info.extend_from_slice(unsafe { slice::from_raw_parts(data.cast(), size) });
    }
    dispatcher::leave_note(Id::of(user_data), Note::Error { text, private_info });
}

struct Errors<T>(Sender<T>, T);

impl<T: Clone + Send + Sync> Watch for Errors<T> {
    fn take(&self, note: Note) -> bool {
        let Note::Error { text, private_info } = note else {
            return true;
        };
        let Self(sender, tag) = self;
        sender.post(tag.clone(), Kind::ContextError { text, private_info });
        false
    }
}
