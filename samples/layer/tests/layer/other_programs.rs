//! Programs in C and C++ behave the same under the layer.

use crate::{totals, traced};
use test_support::{Runtime, Setup, has_program, test_driver, with_each_loader};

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
    for setup in with_each_loader(pocl.chain(Setup::each(&[Runtime::Oclgrind])).chain([old_and_new])) {
        let [plain, layered, report] = without_and_with(setup.clone(), "clinfo", &[]);
        assert!(plain.contains("Device Name"), "{setup}: {plain}");
        assert_eq!(plain, layered, "{setup}");
        assert!(totals(&report, "clGetDeviceInfo").is_some_and(|(calls, _)| calls > 50), "{setup}: {report}");
        assert_eq!(report.matches("live objects").count(), 1, "{setup}: {report}");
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
        assert!(report.ends_with("live objects: 0\n"), "{setup}: {report}");
    }
}
