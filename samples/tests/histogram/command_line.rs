//! What the options do and what a run prints.

use std::process::Stdio;

use test_support::{Runtime, Setup};

use crate::harness::Bench;

#[test]
fn a_plain_run_prints_the_device_a_chart_and_the_verdict() {
    let Some(bench) = Bench::any_device() else { return };
    let run = bench.run("");
    assert_eq!((run.code, run.stderr.as_str()), (Some(0), ""));
    assert!(run.stdout.starts_with("Device: ") && run.stdout.ends_with("Verification passed.\n"), "{run:?}");
    assert!(run.stdout.lines().count() < 24);
    let bars: Vec<_> = run.stdout.lines().filter(|line| line.starts_with('[')).collect();
    assert!(bars.iter().all(|bar| bar.len() < 80 && bar.ends_with('#')), "{bars:?}");
    let count = |bar: &&str| bar.split_whitespace().nth_back(1).unwrap().parse::<u64>().unwrap();
    assert_eq!(bars.iter().map(count).sum::<u64>(), 1 << 20);
}

#[test]
fn the_summary_has_what_was_left_out_and_the_kernel_time() {
    let Some(bench) = Bench::any_device() else { return };
    bench.write_floats("a.npy", &[-3.0, -2.0, -1.0, f32::NAN]);
    let run = bench.run("--input a.npy --min -2 --max -1 --bins 1 --repeat 3 --no-verify --csv");
    assert_eq!(run.stdout, "lower,upper,count\n-2.0,-1.0,1\n");
    assert!(run.stderr.contains("3 left out") && !run.stderr.contains("Verification"), "{run:?}");
    let time = run.stderr.lines().find_map(|line| line.strip_prefix("kernel time: ")?.strip_suffix(" ms"));
    assert!(time.unwrap().parse::<f64>().unwrap() > 0.0);
}

#[test]
fn random_values_are_uniform_and_follow_the_seed() {
    let Some(bench) = Bench::any_device() else { return };
    let plain = bench.csv("");
    assert_eq!(plain.edges, Vec::from_iter((-50..=50).map(|i| format!("{}.0", 2 * i))));
    // Five standard deviations.
    assert!(plain.counts.iter().all(|count| count.abs_diff(10_486) < 510), "{plain:?}");
    assert_eq!(bench.csv(""), plain);
    assert_ne!(bench.csv("--seed 1"), plain);
}

#[test]
fn verbose_names_the_steps_and_calls_in_order() {
    let Some(bench) = Bench::any_device() else { return };
    let run = bench.run("--verbose --transfer explicit");
    let mut lines = run.stderr.lines();
    let sequence = "Query clGetPlatformIDs clGetDeviceIDs Initialise clCreateContext clCreateCommandQueue \
        clBuildProgram clCreateKernel clCreateBuffer Compute clEnqueueWriteBuffer clEnqueueNDRangeKernel \
        clEnqueueReadBuffer clWaitForEvents Clean clReleaseMemObject clReleaseKernel clReleaseProgram \
        clReleaseCommandQueue clReleaseContext";
    for step in sequence.split_whitespace() {
        assert!(lines.any(|line| line.contains(step)), "{step} is missing or early:\n{}", run.stderr);
    }
}

#[test]
fn a_reader_that_leaves_early_is_no_failure() {
    let Some(bench) = Bench::any_device() else { return };
    let mut command = bench.command("--bins 100000 --csv --quiet");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn mesa_and_oclgrind_do_not_change_the_choice_of_device() {
    let device = |runtimes: &[Runtime]| {
        let run = Bench::on(Setup::together(runtimes)?).run("--length 1");
        Some(run.stdout.lines().next().expect(&run.stderr).to_owned())
    };
    if let Some(among_others) = device(&[Runtime::Oclgrind, Runtime::Clover, Runtime::Rusticl, Runtime::Pocl]) {
        assert_eq!(Some(among_others), device(&[Runtime::Pocl]));
    }
}
