//! Ordering commands with events: across queues, within one, and between devices.

mod callbacks;
mod devices;
mod out_of_order;
mod overlap;
mod profiling;

use std::process::ExitCode;

use samples::steps::{Options, Step};

const STEPS: &[Step] = &[
    ("overlap", overlap::run),
    ("out-of-order", out_of_order::run),
    ("profiling", profiling::run),
    ("callbacks", callbacks::run),
    ("devices", devices::run),
];

fn main() -> ExitCode {
    samples::run(|options: Options| options.run(STEPS))
}
