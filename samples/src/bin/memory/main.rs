//! Every kind of memory object, and the ways to get data in and out.

mod buffers;
mod fill;
mod images;
mod map;
mod pipes;
mod rectangles;
mod sub_buffers;
mod svm;

use std::process::ExitCode;

use samples::steps::{Options, Step};

const STEPS: &[Step] = &[
    ("buffers", buffers::run),
    ("sub-buffers", sub_buffers::run),
    ("map", map::run),
    ("fill", fill::run),
    ("rectangles", rectangles::run),
    ("images", images::run),
    ("pipes", pipes::run),
    ("svm-coarse", svm::coarse),
    ("svm-fine", svm::fine),
];

fn main() -> ExitCode {
    samples::run(|options: Options| options.run(STEPS))
}
