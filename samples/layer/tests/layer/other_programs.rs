//! Programs in C and C++ behave the same under the layer.

use crate::{CLEAN, findings, totals, traced};
use test_support::piglit::{self, Run, Verdict};
use test_support::{Runtime, Setup, cdylib, has_program, test_driver, with_each_loader};

/// What the program prints without the layer and with it, and the layer's report.
fn without_and_with(setup: Setup, program: &str, arguments: &[&str]) -> [String; 3] {
    let [plain, layered] = [setup.clone(), traced(setup)].map(|setup| {
        let output = setup.output(program, arguments);
        assert!(output.status.success(), "{program} on {setup}: {}", output.status);
        output
    });
    [plain.stdout, layered.stdout, layered.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
}

#[test]
fn clinfo_gives_the_same_answers() {
    if !has_program("clinfo") {
        return;
    }
    // PoCL would otherwise derive its sizes from the memory that is free at that moment.
    let pocl =
        Setup::each(&[Runtime::Pocl, Runtime::Pocl7]).into_iter().map(|setup| setup.env("POCL_MEMORY_LIMIT", "1"));
    let old_and_new = test_driver("version=1.1; icd2");
    for setup in with_each_loader(
        pocl.chain(Setup::each(&[Runtime::Oclgrind, Runtime::Clover, Runtime::Rusticl])).chain([old_and_new]),
    ) {
        let [plain, layered, report] = without_and_with(setup.clone(), "clinfo", &[]);
        assert!(plain.contains("Device Name"), "{setup}: {plain}");
        assert_eq!(plain, layered, "{setup}");
        assert!(totals(&report, "clGetDeviceInfo").is_some_and(|(calls, _)| calls > 50), "{setup}: {report}");
        assert_eq!(findings(&report), CLEAN, "{setup}: {report}");
    }
}

#[test]
fn clinfo_is_not_accused_with_the_library_preloaded() {
    for setup in Setup::each(Runtime::ALL).into_iter().filter(|_| has_program("clinfo")) {
        let output = setup.clone().env("LD_PRELOAD", cdylib("trace_layer")).output("clinfo", [""; 0]);
        let report = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && totals(&report, "clCreateKernel").is_some(), "{setup}: {report}");
        assert_eq!(findings(&report), CLEAN, "{setup}: {report}");
    }
}

#[test]
fn clpeak_gives_the_same_answers() {
    if !has_program("clpeak") {
        return;
    }
    for setup in with_each_loader(Setup::each(&[Runtime::Pocl])) {
        let [plain, layered, report] = without_and_with(setup.clone(), "clpeak", &["--kernel-latency"]);
        // The time itself differs from run to run.
        let [plain, layered] = [&plain, &layered].map(|text| {
            let (facts, time) = text.split_once("Kernel launch latency :").expect(text);
            assert!(time.trim().trim_end_matches(" us").parse::<f64>().expect(text) > 0.0);
            facts
        });
        assert_eq!(plain, layered, "{setup}");
        assert!(
            totals(&report, "clEnqueueNDRangeKernel").is_some_and(|(calls, failures)| calls > 100 && failures == 0),
            "{report}"
        );
        assert_eq!(findings(&report), CLEAN, "{setup}: {report}");
    }
}

/// These tests make bad calls on purpose, and check each status. None uses a dead handle.
#[test]
fn piglit_s_tests_still_pass() {
    for setup in Setup::each(&[Runtime::Pocl]) {
        let mut passed = 0;
        for test in piglit::api_tests() {
            let plain = Run::of(&test, &setup);
            if plain.verdict == Verdict::Pass {
                let layered = Run::of(&test, &traced(setup.clone()));
                assert!(!layered.is_worse_than(&plain), "{test:?}: {}", layered.stderr);
                let findings = findings(&layered.stderr);
                let mut refusals = findings.iter().filter(|line| line.contains(" refused with "));
                assert!(refusals.all(|line| line.contains("but event_wait_list is null")), "{test:?}: {findings:?}");
                assert!(findings.iter().any(|line| line.starts_with("live objects: ")), "{test:?}: {findings:?}");
                passed += 1;
            }
        }
        assert!(passed > 20 || piglit::api_tests().is_empty());
    }
}
