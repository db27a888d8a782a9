//! What the trace layer adds to a call, beside Intel's intercept layer.

use super::library::medians;
use super::table;
use crate::install::{apt, opencl};
use anyhow::{Context, Result, ensure};
use std::path::{self, Path, PathBuf};
use test_support::Setup;
use xshell::cmd;

#[derive(clap::Args, Default)]
pub struct Options {
    /// The libOpenCL.so of a release build of github.com/intel/opencl-intercept-layer
    #[arg(long, value_name = "FILE")]
    intercept: Option<PathBuf>,
}

/// By each thread, in one timed run.
const CALLS: u32 = 500_000;

pub fn run(options: &Options) -> Result<()> {
    apt::install(&["ocl-icd-opencl-dev"])?;
    let (pocl, sh, target) = (opencl::on_pocl()?, crate::shell()?, crate::root().join("target"));
    cmd!(sh, "cargo build --quiet --release --target-dir {target} -p trace-layer -p test-driver").quiet().run()?;
    let [layer, driver, program] =
        ["libtrace_layer.so", "libtest_driver.so", "layer-calls"].map(|file| target.join("release").join(file));
    cmd!(sh, "cc -O2 -pthread xtask/peers/layer/calls.c -o {program} -lOpenCL").quiet().run()?;

    let (intercept, dumps) = (options.intercept.as_ref().map(path::absolute).transpose()?, tempfile::tempdir()?);
    let ways = |plain: &Setup| {
        let ours = ["OPENCL_LAYERS", "LD_PRELOAD"].map(|variable| Some(plain.clone().env(variable, &layer)));
        let [as_layer, preloaded] = ours;
        let intel = intercept.as_ref().map(|library| under_intercept(plain, library, dumps.path()));
        [Some(plain.clone()), intel, as_layer, preloaded]
    };
    // A real launch takes microseconds, which would drown the difference.
    let test_driver = Setup::new().driver(driver);
    let cases = [
        ("`clGetDeviceInfo`", "query", &pocl),
        ("`clSetKernelArg` with a buffer", "argument", &pocl),
        ("Retaining and releasing a buffer", "retain", &pocl),
        ("Making and releasing a buffer", "buffer", &pocl),
        ("Replacing one of 100,000 events", "held", &pocl),
        ("Launching, and releasing the event", "launch", &test_driver),
    ];
    let mut rows = Vec::new();
    for threads in [1, std::thread::available_parallelism()?.get()] {
        for (name, work, setup) in cases {
            let [plain, intel, as_layer, preloaded] = medians(ways(setup).each_ref(), |way| match way {
                Some(setup) => Ok(repeat(setup, &program, work, CALLS, threads)?.0),
                None => Ok(f64::NAN),
            })?;
            let added = |time: f64| match intel.is_nan() {
                true => format!("{:+.0}", time - plain),
                false => format!("{:+.0} ({:.2}×)", time - plain, (time - plain) / (intel - plain)),
            };
            let intel = if intel.is_nan() { "not given".into() } else { format!("{:+.0}", intel - plain) };
            rows.push(vec![
                name.into(),
                threads.to_string(),
                format!("{plain:.0}"),
                intel,
                added(as_layer),
                added(preloaded),
            ]);
        }
    }
    table::print(&["Nanoseconds a call", "Threads", "No layer", "Intel's", "`OPENCL_LAYERS`", "`LD_PRELOAD`"], rows);

    let [Some(plain), _, Some(traced), _] = ways(&pocl) else { unreachable!("only Intel's may be missing") };
    let mut row = vec!["Added by the layer".to_owned()];
    for buffers in [10_000, 1_000_000] {
        let [plain, traced] =
            medians([&plain, &traced], |setup| Ok(repeat(setup, &program, "buffer", 2 * buffers, 1)?.1))?;
        row.push(format!("{:+.1}", (traced - plain) / 1024.0));
    }
    table::print(&["Peak MiB, after making and releasing buffers", "10,000", "1,000,000"], [row]);
    Ok(())
}

/// With what it has of the trace layer's defaults: leak checks, and each function's time on the host.
fn under_intercept(setup: &Setup, library: &Path, dumps: &Path) -> Setup {
    let controls = ["CLI_LeakChecking", "CLI_HostPerformanceTiming"];
    let setup = controls.iter().fold(setup.clone(), |setup, control| setup.env(control, "1"));
    setup.env("LD_PRELOAD", library).env("CLI_DumpDir", dumps)
}

/// The nanoseconds for each call, and the peak memory in KiB.
fn repeat(setup: &Setup, program: &Path, work: &str, calls: u32, threads: usize) -> Result<(f64, f64)> {
    let output = setup.output(program, [work, &calls.to_string(), &threads.to_string()]);
    let (stdout, stderr) = (String::from_utf8(output.stdout)?, String::from_utf8_lossy(&output.stderr));
    ensure!(output.status.success(), "{work} on {setup}: {stderr}");
    // A library that cannot be loaded is passed over, and would seem free.
    let has_layer = ["OPENCL_LAYERS", "LD_PRELOAD"].iter().any(|variable| setup.var(variable).is_some());
    let has_spoken = ["trace-layer: ", "CLIntercept"].iter().any(|name| stderr.contains(name));
    ensure!(has_layer == has_spoken, "the layer did not load on {setup}: {stderr}");
    let (time, memory) = stdout.trim().split_once(' ').context("two numbers were expected")?;
    Ok((time.parse()?, memory.parse()?))
}
