//! Every way to get a program, and what it can tell about itself.

mod arguments;
mod asynchronous;
mod binary;
mod built_in;
mod link;
mod log;
mod saved;
mod scale;
mod source;
mod spirv;

use std::process::ExitCode;

use samples::steps::{Options, Step};

const STEPS: &[Step] = &[
    ("source", source::run),
    ("binary", binary::run),
    ("spirv", spirv::run),
    ("link", link::run),
    ("built-in", built_in::run),
    ("async", asynchronous::run),
    ("log", log::run),
    ("arguments", arguments::run),
];

fn main() -> ExitCode {
    samples::run(|options: Options| options.run(STEPS))
}
