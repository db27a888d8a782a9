//! Extensions: finding out whether a device has one, loading its functions, and using them.

mod command_buffer;
mod opengl;
mod usm;

use std::process::ExitCode;

use samples::steps::{Options, Step};

const STEPS: &[Step] = &[("command-buffer", command_buffer::run), ("usm", usm::run), ("opengl", opengl::run)];

fn main() -> ExitCode {
    samples::run(|options: Options| options.run(STEPS))
}
