//! Tests of the trace layer. Those that run the samples under it are in the samples' package.

#![allow(unsafe_op_in_unsafe_fn)]

mod other_programs;
mod reports;

use test_support::{Setup, cdylib};

fn traced(setup: Setup) -> Setup {
    setup.env("OPENCL_LAYERS", cdylib("trace_layer"))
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
