//! Under the trace layer, the samples release everything and in order, also when a call fails.

use std::collections::HashMap;
use std::path::Path;

use tempfile::TempDir;
use test_support::{Runtime, Setup, binary, cdylib, with_each_loader};

const STEPPED_SAMPLES: [&str; 4] = ["programs", "memory", "events", "extensions"];

/// A finished run of a sample.
struct Run {
    code: Option<i32>,
    stdout: String,
    /// The layer's lines, without their prefix.
    trace: Vec<String>,
    /// For a failed assertion.
    description: String,
}

impl Run {
    /// Runs `command`, and checks that it ended by itself and holds no object.
    fn clean(setup: &Setup, command: &[&str]) -> Self {
        let output = setup.output(binary(command[0]), &command[1..]);
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        let description = format!("{command:?} on {setup}: {}\n{stdout}{stderr}", output.status);
        let trace =
            Vec::from_iter(stderr.lines().filter_map(|line| Some(line.split_once("trace-layer: ")?.1.to_owned())));
        assert!(matches!(output.status.code(), Some(0 | 1)), "{description}");
        assert!(!trace.iter().any(|line| line.contains(" refused with ")), "{description}");
        assert!(trace.iter().any(|line| line == "live objects: 0"), "{description}");
        // Nothing can make up for the one unmapping that is made to fail.
        let cannot_unmap = setup.var("TRACE_LAYER_FAIL").is_some_and(|fault| fault.to_string_lossy().contains("Unmap"));
        let mapped = trace.iter().filter_map(|line| line.strip_prefix("never unmapped: ")?.split(' ').next());
        let mapped: u32 = mapped.map(|count| count.parse::<u32>().unwrap()).sum();
        assert!(mapped <= cannot_unmap.into(), "{description}");
        Self { code: output.status.code(), stdout, trace, description }
    }

    fn successful(setup: &Setup, command: &[&str]) -> Self {
        let run = Self::clean(setup, command);
        assert_eq!(run.code, Some(0), "{}", run.description);
        run
    }

    fn calls(&self) -> Vec<&str> {
        self.trace.iter().filter_map(|line| Some(line.split_once('(')?.0)).filter(|name| !name.contains(' ')).collect()
    }

    /// Each call that can be made to fail, as `TRACE_LAYER_FAIL` names it.
    fn faults(&self) -> Vec<String> {
        // Nothing can make up for a release that is refused or not found, or drain a queue behind an
        // event that cannot be set.
        let hopeless = ["clRelease", "Free", "clGetExtensionFunctionAddress", "clSetUserEventStatus"];
        let is_recoverable = |name: &&str| !hopeless.iter().any(|part| name.contains(part));
        let mut counts = HashMap::new();
        let numbered = |name| format!("{name}#{}", counts.entry(name).and_modify(|count| *count += 1).or_insert(1));
        self.calls().into_iter().filter(is_recoverable).map(numbered).collect()
    }
}

/// Saved binaries go to `cache`. PoCL's own go there too, which makes every later build quick.
fn traced(setup: Setup, cache: &Path) -> Setup {
    // CUDA's loader has no layers.
    let variable = if setup.has(Runtime::Nvidia) { "LD_PRELOAD" } else { "OPENCL_LAYERS" };
    setup.env(variable, cdylib("trace_layer")).env("TRACE_LAYER_LOG", "1").env("XDG_CACHE_HOME", cache)
}

/// Runs `command` with one call failing.
fn with_fault(setup: &Setup, command: &[&str], fault: &str) -> Run {
    let run = Run::clean(&setup.clone().env("TRACE_LAYER_FAIL", fault), command);
    let struck = run.trace.iter().any(|line| line.starts_with("  cl") && line.contains("CL_OUT_OF_RESOURCES"));
    // Some calls are made only for an event that is still running.
    let was_reached = run.faults().iter().any(|made| made == fault);
    assert!(struck || !was_reached, "{}", run.description);
    run
}

/// Every sample starts with the same queries, so one test that fails them is enough.
fn chooses_device(fault: &str) -> bool {
    fault.starts_with("clGetPlatform") || fault.starts_with("clGetDevice")
}

/// The histogram's sequence. Each stage starts after the one before it has started.
const SEQUENCE: [&[&str]; 16] = [
    &["clGetPlatformIDs"],
    &["clGetDeviceIDs"],
    &["clCreateContext"],
    &["clCreateCommandQueue", "clCreateCommandQueueWithProperties"],
    &["clCreateProgramWithSource"],
    &["clBuildProgram"],
    &["clCreateKernel"],
    &["clCreateBuffer"],
    &["clEnqueueNDRangeKernel"],
    &["clEnqueueReadBuffer"],
    &["clWaitForEvents"],
    &["clReleaseMemObject"],
    &["clReleaseKernel"],
    &["clReleaseProgram"],
    &["clReleaseCommandQueue"],
    &["clReleaseContext"],
];
const FIRST_RELEASE: usize = 11;

/// Checks the order of the stages that the run reached, and returns how many those are.
fn stages_in_order(run: &Run) -> usize {
    let calls = run.calls();
    let starts = Vec::from_iter(SEQUENCE.iter().filter_map(|stage| calls.iter().position(|call| stage.contains(call))));
    assert!(starts.is_sorted(), "{}", run.description);
    // Clean-up does not go back: all of one kind are released before the next.
    let releases =
        calls.iter().filter_map(|call| SEQUENCE[FIRST_RELEASE..].iter().position(|stage| stage.contains(call)));
    assert!(releases.is_sorted(), "{}", run.description);
    starts.len()
}

fn histogram(transfer: &str) -> [&str; 6] {
    ["histogram", "--quiet", "--length", "1000", "--transfer", transfer]
}

#[test]
fn the_histogram_keeps_its_order_whichever_call_fails() {
    let cache = TempDir::new().unwrap();
    for setup in Setup::any_device().into_iter().map(|setup| traced(setup, cache.path())) {
        for transfer in ["lazy", "explicit"] {
            let whole = Run::successful(&setup, &histogram(transfer));
            assert_eq!(stages_in_order(&whole), SEQUENCE.len(), "{}", whole.description);
            let position = |name| whole.calls().iter().position(|call| *call == name);
            let writes_first =
                position("clEnqueueWriteBuffer").map(|write| Some(write) < position("clEnqueueNDRangeKernel"));
            assert_eq!(writes_first, (transfer == "explicit").then_some(true), "{}", whole.description);

            for fault in whole.faults().iter().filter(|fault| transfer == "lazy" || !chooses_device(fault)) {
                let run = with_fault(&setup, &histogram(transfer), fault);
                stages_in_order(&run);
                assert!(run.code == Some(1) || fault.starts_with("clGet"), "{}", run.description);
            }
        }
    }
}

#[test]
fn every_sample_ends_with_no_live_object() {
    let cache = TempDir::new().unwrap();
    let mut setups = with_each_loader(Setup::each(&[Runtime::Pocl]));
    setups.extend(Setup::each(&[Runtime::Intel, Runtime::Oclgrind, Runtime::Nvidia]));
    for setup in setups.into_iter().map(|setup| traced(setup, cache.path())) {
        Run::successful(&setup, &histogram("auto"));
        Run::successful(&setup, &["devices", "--all"]);
        for sample in STEPPED_SAMPLES {
            Run::successful(&setup, &[sample]);
        }
    }
}

/// Fails each call of each step in turn, on the first driver that can do the step.
fn fail_each_call_of(sample: &str, preferred: Runtime) {
    let cache = TempDir::new().unwrap();
    let mut setups = Setup::each(&[preferred, Runtime::Pocl7, Runtime::Intel]);
    setups.push(Setup::new().driver(cdylib("test_driver")));
    let setups = Vec::from_iter(setups.into_iter().map(|setup| traced(setup, cache.path())));
    let steps = Setup::new().output(binary(sample), ["--list"]).stdout;
    for step in String::from_utf8(steps).unwrap().lines() {
        let command = [sample, step];
        let can_do_it = |setup: &&Setup| Run::clean(setup, &command).stdout.contains("passed:");
        let Some(setup) = setups.iter().find(can_do_it) else { continue };
        // A second run, since the first may have saved a binary.
        for fault in Run::successful(setup, &command).faults().iter().filter(|fault| !chooses_device(fault)) {
            with_fault(setup, &command, fault);
        }
    }
}

#[test]
fn programs_cleans_up_whichever_call_fails() {
    // PoCL does not cache what it compiles and links separately.
    fail_each_call_of("programs", Runtime::Oclgrind);
}

#[test]
fn memory_cleans_up_whichever_call_fails() {
    fail_each_call_of("memory", Runtime::Pocl);
}

#[test]
fn events_cleans_up_whichever_call_fails() {
    fail_each_call_of("events", Runtime::Pocl);
}

#[test]
fn extensions_cleans_up_whichever_call_fails() {
    fail_each_call_of("extensions", Runtime::Pocl);
}
