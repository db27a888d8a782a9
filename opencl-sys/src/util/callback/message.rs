//! What a receiver takes.

use super::{Error, Retained};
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
