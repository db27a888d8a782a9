//! What is checked before a call, and noted after it. A function that takes a `&mut Call` forwards it
//! or refuses it.

pub mod arguments;
pub mod builds;
pub mod callbacks;
mod collector;
pub mod commands;
pub mod handles;
pub mod lifetimes;
pub mod memory;
pub mod notifications;
pub mod queues;
pub mod unseen;
