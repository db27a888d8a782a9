//! Which step of `programs`, `memory`, `events` and `extensions` runs where.

use std::fs;
use std::path::Path;

use tempfile::TempDir;
use test_support::{Runtime, Setup, binary, cdylib, test_driver};

/// `x`: the step passes. `-`: it is skipped. `?`: either, by how the machine is equipped.
/// `.`: not tried, since the test driver is no whole OpenCL.
const TABLE: &str = "\
sample      step            pocl  pocl7  intel  oclgrind  clover  rusticl  nvidia  test-driver
programs    source          x     x      x      x         x       x        x       -
programs    binary          x     x      x      x         x       x        x       -
programs    spirv           -     x      x      -         x       -        -       -
programs    link            x     x      x      x         -       x        x       -
programs    built-in        -     -      -      -         -       -        -       x
programs    async           x     x      x      x         x       x        x       -
programs    log             x     x      x      x         x       x        x       -
programs    arguments       x     x      x      x         -       x        x       -
memory      buffers         x     x      x      x         x       x        x       .
memory      sub-buffers     x     x      x      x         x       x        x       .
memory      map             x     x      x      x         x       x        x       .
memory      fill            x     x      x      x         -       x        x       .
memory      rectangles      x     x      x      x         x       x        x       .
memory      images          x     x      x      x         -       x        x       .
memory      pipes           -     -      x      -         -       -        -       .
memory      svm-coarse      x     x      x      -         -       -        x       .
memory      svm-fine        x     x      x      -         -       -        -       .
events      overlap         x     x      x      x         x       x        x       .
events      out-of-order    x     x      x      x         -       -        x       .
events      profiling       x     x      x      x         x       -        x       .
events      callbacks       x     x      x      x         x       x        x       .
events      devices         x     x      x      -         -       -        ?       .
extensions  command-buffer  -     x      x      -         -       -        -       .
extensions  usm             -     x      x      -         -       -        -       .
extensions  opengl          x     x      x      x         x       x        ?       .";

const SAMPLES: [&str; 4] = ["programs", "memory", "events", "extensions"];

/// The steps of `sample`, each with its mark in `column`.
fn column(sample: &str, column: &str) -> Vec<(&'static str, &'static str)> {
    let mut rows = TABLE.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
    let index = rows.next().unwrap().iter().position(|name| *name == column).unwrap();
    rows.filter(|row| row[0] == sample).map(|row| (row[1], row[index])).collect()
}

/// What a run that must succeed wrote to standard output and to standard error.
fn run(setup: &Setup, sample: &str, arguments: &[&str]) -> (String, String) {
    let output = setup.output(binary(sample), arguments);
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert!(output.status.success(), "{sample} on {setup}: {}\n{stdout}{stderr}", output.status);
    (stdout, stderr)
}

/// Keeps saved binaries out of the user's own cache.
fn with_cache(setup: Setup, cache: &Path) -> Setup {
    setup.env("XDG_CACHE_HOME", cache)
}

fn assert_column(setup: &Setup, name: &str, samples: &[&str]) {
    let mut wrong = Vec::new();
    for sample in samples {
        let (stdout, stderr) = run(setup, sample, &[]);
        print!("{stdout}");
        let (lines, expected): (Vec<_>, _) = (stdout.lines().skip(1).collect(), column(sample, name));
        assert_eq!(lines.len(), expected.len(), "{stdout}");
        for (line, (step, mark)) in lines.into_iter().zip(expected) {
            match (&line.split_whitespace().collect::<Vec<_>>()[..], mark) {
                ([found, "passed:", _, ..], "x" | "?") | ([found, "skipped:", _, ..], "-" | "?") if *found == step => {}
                _ => wrong.push(format!("{sample} {step} is marked {mark}, but printed: {line}")),
            }
        }
        // Oclgrind reports races and bad accesses there. The compiler's line is the step `log`'s.
        if setup.has(Runtime::Oclgrind) {
            assert_eq!(stderr.replace("1 error generated.", "").trim(), "", "{sample}");
        }
    }
    assert!(wrong.is_empty(), "on {setup}:\n{}", wrong.join("\n"));
}

/// Follows the binary that a first run of `programs` saved in `cache`.
fn assert_binary_is_reused_until_damaged(setup: &Setup, cache: &Path) {
    let assert_says = |words: &str| {
        let (stdout, _) = run(setup, "programs", &["binary"]);
        assert!(stdout.contains(words), "on {setup}, no {words:?} in:\n{stdout}");
    };
    assert_says("passed: built from the saved binary");

    let files: Vec<_> = fs::read_dir(cache.join("opencl-sys-samples")).unwrap().map(Result::unwrap).collect();
    let [file] = &files[..] else { panic!("one file, not {files:?}") };
    let bytes = fs::read(file.path()).unwrap();
    fs::write(file.path(), &bytes[..bytes.len() / 2]).unwrap();
    assert_says("passed: built from source (the saved binary is damaged), and saved");
    assert_says("passed: built from the saved binary");
}

macro_rules! runtimes {
    ($($test:ident: $runtime:ident,)*) => {$(
        #[test]
        fn $test() {
            for setup in Setup::each(&[Runtime::$runtime]) {
                let cache = TempDir::new().unwrap();
                let setup = with_cache(setup, cache.path()).env("OCLGRIND_DATA_RACES", "1");
                assert_column(&setup, Runtime::$runtime.name(), &SAMPLES);
                assert_binary_is_reused_until_damaged(&setup, cache.path());
            }
        }
    )*};
}

runtimes! {
    on_pocl: Pocl,
    on_pocl7: Pocl7,
    on_intel: Intel,
    on_oclgrind: Oclgrind,
    on_clover: Clover,
    on_rusticl: Rusticl,
    on_nvidia: Nvidia,
}

#[test]
fn on_the_test_driver() {
    assert_column(&Setup::new().driver(cdylib("test_driver")), "test-driver", &["programs"]);
}

#[test]
fn every_step_is_in_the_table_and_runs_on_a_runtime_of_ci() {
    for sample in SAMPLES {
        let columns = ["pocl", "pocl7", "intel", "oclgrind", "test-driver"].map(|name| column(sample, name));
        let steps: Vec<_> = columns[0].iter().map(|(step, _)| *step).collect();
        assert_eq!(run(&Setup::new(), sample, &["--list"]).0.lines().collect::<Vec<_>>(), steps);
        for (index, step) in steps.iter().enumerate() {
            assert!(columns.iter().any(|column| column[index].1 == "x"), "{sample} {step} runs nowhere");
        }
    }
}

#[test]
fn the_docs_name_every_step() {
    let docs = include_str!("../../docs/samples.md");
    for sample in SAMPLES {
        for (step, _) in column(sample, "pocl") {
            assert!(docs.contains(&format!("| `{sample} {step}` |")), "docs/samples.md lacks {sample} {step}");
        }
    }
}

#[test]
fn a_buffer_moves_between_whole_devices_where_there_are_two() {
    for setup in Setup::each(&[Runtime::Pocl]) {
        let (stdout, _) = run(&setup.env("POCL_DEVICES", "pthread pthread"), "events", &["devices"]);
        assert!(stdout.contains("passed: moved a buffer between two devices"), "{stdout}");
    }
}

#[test]
fn a_new_driver_version_makes_the_saved_binary_stale() {
    for setup in Setup::each(&[Runtime::Clover]) {
        let cache = TempDir::new().unwrap();
        let setup = with_cache(setup, cache.path());
        run(&setup, "programs", &["binary"]);
        let (stdout, _) = run(&setup.env("CLOVER_PLATFORM_VERSION_OVERRIDE", "1.0"), "programs", &["binary"]);
        assert!(stdout.contains("passed: built from source (the saved binary is stale), and saved"), "{stdout}");
    }
}

#[test]
fn a_failed_call_is_no_skip() {
    let setup = test_driver("fail=clCreateKernel");
    let output = setup.output(binary("programs"), ["built-in"]);
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert_eq!(stderr, "error: built-in: clCreateKernel: CL_OUT_OF_RESOURCES (-5)\n");
    assert_eq!(output.status.code(), Some(1));
}

#[test]
fn a_cache_that_cannot_be_written_only_costs_the_saving() {
    for setup in Setup::each(&[Runtime::Oclgrind]) {
        let cache = TempDir::new().unwrap();
        fs::write(cache.path().join("opencl-sys-samples"), "a file in the folder's place").unwrap();
        let (stdout, _) = run(&with_cache(setup, cache.path()), "programs", &["binary"]);
        assert!(stdout.contains("passed: built from source") && stdout.contains("not saved (cannot write"), "{stdout}");
    }
}

#[test]
fn an_unknown_step_is_wrong_usage_and_no_device_is_a_failure() {
    for (arguments, code, words) in
        [(["pipe"], 2, "there is no step \"pipe\": the steps are buffers,"), (["pipes"], 1, "there is no OpenCL")]
    {
        let output = Setup::new().output(binary("memory"), arguments);
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(code) && stderr.contains(words), "{}: {stderr}", output.status);
    }
}
