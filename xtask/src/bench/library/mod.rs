//! The crate's own costs, beside C, crates.io's opencl-sys and cl3.

mod callgrind;
mod programs;

use super::table;
use crate::install::{apt, opencl};
use anyhow::{Result, ensure};
use callgrind::Counts;
use programs::Binding::{self, C, Cl3, Linked, Nothing, Ours, OursUtil};
use programs::Profile::{self, Debug, Release};
use test_support::Setup;
use xshell::cmd;

/// Calls in one run under callgrind: enough that the loop's set-up rounds away.
const COUNTED_CALLS: f64 = 100_000.0;
/// Calls by each thread in one timed run.
const TIMED_CALLS: f64 = 50_000_000.0;
/// Timed runs of each binding, taken in turns. The table has the median.
const ROUNDS: usize = 5;

pub fn run() -> Result<()> {
    apt::install(&["ocl-icd-opencl-dev", "valgrind"])?;
    let (sh, pocl) = (crate::shell()?, opencl::on_pocl()?);
    cmd!(sh, "cargo build --quiet -p test-driver --target-dir target").quiet().run()?;
    let old_driver = crate::root().join("target/debug/libtest_driver.so");
    let old_and_new = pocl.clone().driver(old_driver).env("TEST_DRIVER", "version=1.1");

    calls(&pocl, &old_and_new)?;
    threads(&pocl, &old_and_new)?;
    start_size_and_build(&pocl)
}

fn calls(pocl: &Setup, old_and_new: &Setup) -> Result<()> {
    let cases = [
        ("A call, release", pocl, "clRetainDevice", Ours, Release, 1.0),
        ("A call, debug", pocl, "clRetainDevice", Ours, Debug, 60.0),
        ("A guarded call on a device", old_and_new, "clRetainDevice", Ours, Release, 14.0),
        ("A guarded call on a context", old_and_new, "clSVMFree", Ours, Release, 14.0),
        ("A fixed-size `info` query", pocl, "clGetDeviceInfo", OursUtil, Release, 10.0),
    ];
    let mut rows = Vec::new();
    for (name, setup, call, ours, profile, target) in cases {
        let count = |binding| per_call(setup, binding, profile, call);
        let (linked, ours) = (count(Linked)?, count(ours)?);
        let added = ours.instructions - linked.instructions;
        // The peers have no guards.
        let [c, cl3] = match std::ptr::eq(setup, old_and_new) {
            true => [String::new(), String::new()],
            false => {
                [format!("{}", count(C)?.instructions), format!("{:+}", count(Cl3)?.instructions - linked.instructions)]
            }
        };
        rows.push(vec![
            format!("{name} (`{call}`)"),
            c,
            format!("{}", linked.instructions),
            cl3,
            verdict(format!("{added:+}"), added <= target),
            format!("{target:+}"),
            format!("{}, {}", ours.atomics - linked.atomics, ours.writes - linked.writes),
        ]);
    }
    let last = "Atomics, writes that we add";
    table::print(&["Instructions", "C", "opencl-sys", "cl3", "This crate", "Target", last], rows);
    Ok(())
}

fn per_call(setup: &Setup, binding: Binding, profile: Profile, call: &str) -> Result<Counts> {
    let program = binding.build("repeat", profile)?;
    let total = callgrind::count(setup, &program, &[call, &COUNTED_CALLS.to_string(), "1"])?;
    let each = |total: f64| (total / COUNTED_CALLS).round();
    Ok(Counts { instructions: each(total.instructions), writes: each(total.writes), atomics: each(total.atomics) })
}

fn threads(pocl: &Setup, old_and_new: &Setup) -> Result<()> {
    let columns = [(Linked, pocl), (Cl3, pocl), (Ours, pocl), (Ours, old_and_new)];
    let mut rows = Vec::new();
    for threads in [1, std::thread::available_parallelism()?.get()] {
        let seconds = medians(columns, |(binding, setup)| {
            let arguments = ["clRetainDevice", &TIMED_CALLS.to_string(), &threads.to_string()];
            let output = setup.output(binding.build("repeat", Release)?, arguments);
            ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
            Ok(String::from_utf8(output.stdout)?.trim().parse()?)
        })?;
        let cells = seconds.map(|seconds| format!("{:.1}", seconds / TIMED_CALLS * 1e9));
        rows.push([&[format!("Threads: {threads}")], &cells[..]].concat());
    }
    let first = "Nanoseconds a call";
    table::print(&[first, "opencl-sys", "cl3", "This crate", "This crate, guarded"], rows);
    Ok(())
}

fn start_size_and_build(pocl: &Setup) -> Result<()> {
    let start = |binding: Binding| -> Result<f64> {
        Ok(callgrind::count(pocl, &binding.build("first", Release)?, &[])?.instructions)
    };
    let c = start(C)?;
    let (cl3, ours) = (start(Cl3)? - c, start(Ours)? - c);
    let start = vec![
        "Instructions to load and find a device, beyond C's `dlopen`".into(),
        String::new(),
        format!("{cl3}"),
        verdict(format!("{ours}"), ours <= 60_000.0),
        "60000".into(),
    ];

    let [nothing, linked, cl3, ours] = medians([Nothing, Linked, Cl3, Ours], Binding::clean_build_seconds)?;
    let [linked, cl3, ours] = [linked, cl3, ours].map(|seconds| seconds - nothing);
    let target = cl3 / 3.0;
    let build = vec![
        "CPU seconds added to a clean debug build".into(),
        format!("{linked:.2}"),
        format!("{cl3:.2}"),
        verdict(format!("{ours:.2}"), ours <= target),
        format!("{target:.2}"),
    ];

    let mut size = vec!["Bytes added to a stripped release binary".into()];
    let nothing = stripped_bytes(Nothing)?;
    for binding in [Linked, Cl3, Ours] {
        size.push((stripped_bytes(binding)? - nothing).to_string());
    }
    size.push(String::new());

    table::print(&["Once", "opencl-sys", "cl3", "This crate", "Target"], [start, build, size]);
    Ok(())
}

fn stripped_bytes(binding: Binding) -> Result<i64> {
    let (sh, stripped) = (crate::shell()?, tempfile::NamedTempFile::new()?);
    let (program, stripped) = (binding.build("first", Release)?, stripped.path());
    cmd!(sh, "strip -o {stripped} {program}").quiet().run()?;
    Ok(stripped.metadata()?.len().try_into()?)
}

/// Measures the subjects in turns, so that a busy moment hits all alike.
pub fn medians<T: Copy, const N: usize>(subjects: [T; N], measure: impl Fn(T) -> Result<f64>) -> Result<[f64; N]> {
    let mut samples = [[0.0; ROUNDS]; N];
    for round in 0..ROUNDS {
        for (samples, subject) in samples.iter_mut().zip(subjects) {
            samples[round] = measure(subject)?;
        }
    }
    Ok(samples.map(|mut samples| {
        samples.sort_by(f64::total_cmp);
        samples[ROUNDS / 2]
    }))
}

fn verdict(figure: String, meets_target: bool) -> String {
    if meets_target { figure } else { format!("**{figure}, over the target**") }
}
