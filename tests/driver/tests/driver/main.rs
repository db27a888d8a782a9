//! Tests of the test driver itself.

#![allow(unsafe_op_in_unsafe_fn)]

mod commands;
mod contexts;
mod harness;
mod listing;
mod misbehaviour;
