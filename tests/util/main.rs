//! The `util` feature, on the real runtimes and on the test driver.
#![allow(unsafe_op_in_unsafe_fn, reason = "every body is a run of OpenCL calls")]

mod allocations;
mod arguments;
mod builds;
mod events;
#[cfg(unix)]
mod exits;
mod fixture;
mod futures;
mod held_build;
mod lifetimes;
mod lists;
mod mailbox;
mod odd_answers;
mod queries;
mod table;
mod values;
