//! The four steps of an OpenCL application.
//!
//! Their calls are safe for the same two reasons: a handle comes from OpenCL and is released only by
//! `clean_up`, and host memory that a command uses belongs to the [`Session`], which waits for the
//! queue before it goes.

#![allow(unsafe_op_in_unsafe_fn, reason = "nearly every line is an OpenCL call")]

mod clean_up;
mod compute;
mod initialise;
mod query;
mod session;

pub use clean_up::clean_up;
pub use compute::compute;
pub use initialise::initialise;
pub use query::query;
use session::Session;
