//! What a receiver takes.

use super::Error;
use crate::c::*;

/// Something that a driver would have called back about.
#[derive(Debug)]
pub struct Message<T> {
    /// The value given at registration.
    pub tag: T,
    /// What happened.
    pub kind: Kind,
}

/// What happened. A handle in here is live, even if the program has released its own reference.
#[derive(Debug)]
#[non_exhaustive]
pub enum Kind {
    /// An event reached the awaited status, or failed.
    Status {
        /// The event.
        event: Retained<cl_event>,
        /// The awaited status, or the negative one of a failure.
        status: cl_int,
    },
    /// A [build](super::Sender::build) ended.
    Built(Build),
    /// A [compilation](super::Sender::compile) ended.
    Compiled(Build),
    /// A [link](super::Sender::link) ended.
    Linked(Build),
    /// A context reported an error.
    ContextError {
        /// The driver's words.
        text: String,
        /// The driver's binary data, often none.
        private_info: Vec<u8>,
    },
    /// A memory object is gone, and the driver no longer uses its host memory.
    MemoryDestroyed,
    /// A context is gone.
    ContextDestroyed,
}

/// How a build, compilation or link ended.
#[derive(Debug)]
#[non_exhaustive]
pub struct Build {
    /// The program. `None` after a link that made none, or if the process began to exit first.
    pub program: Option<Retained<cl_program>>,
    /// Whether it succeeded.
    pub result: Result<(), Error>,
    /// The log. With several devices, each one's part follows a line with its name.
    pub log: String,
}

/// One reference to an OpenCL object, released on drop.
#[derive(Debug)]
pub struct Retained<H: Copy> {
    pub(super) handle: H,
    pub(super) release: unsafe extern "system" fn(H) -> cl_int,
}

// SAFETY: `H` is a handle, and any thread may release one.
unsafe impl<H: Copy> Send for Retained<H> {}
// SAFETY: a shared reference only gives out the handle.
unsafe impl<H: Copy> Sync for Retained<H> {}

impl<H: Copy> Retained<H> {
    /// The handle, which is live as long as `self` is.
    pub fn get(&self) -> H {
        self.handle
    }

    /// The handle, which the caller now has to release.
    pub fn into_raw(self) -> H {
        core::mem::ManuallyDrop::new(self).handle
    }
}

impl<H: Copy> Drop for Retained<H> {
    fn drop(&mut self) {
        // SAFETY: this reference is ours.
        unsafe { (self.release)(self.handle) };
    }
}

/// Adds a reference to a live object, in an `unsafe` block.
macro_rules! retain {
    ($handle:ident, $retain:ident, $release:ident) => {
        $crate::check!($retain($handle)).map(|()| Retained { handle: $handle, release: $release })
    };
}
pub(super) use retain;
