//! Tests of the trace layer. Those that run the samples under it are in the samples' package.

#![allow(unsafe_op_in_unsafe_fn)]

mod builds;
mod callbacks;
mod dead_handles;
mod device_time;
mod imports;
mod lab;
mod log;
mod other_programs;
mod processes;
mod reasons;
mod reports;

use std::path::PathBuf;
use test_support::{Runtime, Setup, cdylib};

/// A run on the GPU may have CUDA's loader, which has no layers. Intel's runtime tries that way in on a CPU.
fn traced(setup: Setup) -> Setup {
    let preloads = Runtime::Nvidia.is_usable() || setup.has(Runtime::Intel);
    setup.env(if preloads { "LD_PRELOAD" } else { "OPENCL_LAYERS" }, cdylib("trace_layer"))
}

/// A file that a test and its child processes agree on, also on another machine.
fn beside_tests(name: &str) -> PathBuf {
    std::env::current_exe().unwrap().with_file_name(name)
}

/// The calls and the failures that a report gives for `function`.
fn totals(report: &str, function: &str) -> Option<(u64, u64)> {
    report.lines().find_map(|line| match Vec::from_iter(line.split_whitespace())[..] {
        ["trace-layer:", calls, failures, _, name] if name == function => {
            Some((calls.parse().ok()?, failures.parse().ok()?))
        }
        _ => None,
    })
}

/// Every line of the layer's but its table of calls, without the prefix.
fn findings(output: &str) -> Vec<&str> {
    let lines = output.lines().filter_map(|line| Some(line.split_once("trace-layer: ")?.1));
    let is_table =
        |line: &&str| line.split_whitespace().next().is_some_and(|it| it == "calls" || it.parse::<u64>().is_ok());
    lines.filter(|line| !is_table(line)).collect()
}

/// All the findings for a program with no mistake.
const CLEAN: [&str; 1] = ["live objects: 0"];
