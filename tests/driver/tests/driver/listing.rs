//! What `clinfo` makes of the driver.

use crate::harness::test_driver;
use test_support::{Setup, has_program, with_each_loader};

fn clinfo(setup: &Setup) -> (String, String) {
    let output = setup.output("clinfo", ["--human"]);
    assert!(output.status.success(), "{setup}: {}", output.status);
    (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn clinfo_lists_each_version_without_an_error() {
    if !has_program("clinfo") {
        return;
    }
    let extensions = "cl_khr_il_program,cl_khr_subgroups,cl_khr_device_uuid,cl_khr_extended_versioning";
    for version in ["1.0", "1.1", "1.2", "2.0", "2.1", "2.2", "3.0", "3.1"] {
        let options = format!("version={version} devices=2; icd2 extensions={extensions}");
        for setup in with_each_loader([test_driver(&options)]) {
            let (listing, _) = clinfo(&setup);
            let platform = format!("OpenCL {version} test driver");
            for words in [&platform, "Test platform 0", "Test platform 1", "Test device 1", "add_constant"] {
                assert!(listing.contains(words), "{setup}: no {words:?} in\n{listing}");
            }
            // clinfo asks even a 1.0 device for the native widths, which came with 1.1.
            let is_expected = |line: &str| version == "1.0" && line.contains("VECTOR_WIDTH");
            let errors = listing.lines().filter(|line| line.contains("error -") || line.contains("mismatch"));
            assert_eq!(Vec::from_iter(errors.filter(|line| !is_expected(line))), [""; 0], "{setup}");
        }
    }
}

#[test]
fn a_mistake_in_the_options_is_named_and_leaves_no_platform() {
    if !has_program("clinfo") {
        return;
    }
    for mistake in ["version=1.3", "null=clFinnish", "fail=clFinish#x", "extensions=a@1", "odd=even", "recrod"] {
        let (listing, errors) = clinfo(&test_driver(mistake));
        assert!(errors.contains(&format!("cannot understand `{mistake}`")), "{errors}");
        assert!(!listing.contains("Test platform"), "{listing}");
    }
}
