//! The minimal histogram, which checks its own counts.

use test_support::{Runtime, Setup, binary};

#[test]
fn both_kernels_count_right_on_every_runtime() {
    // Clover's compiler aborts on atomics.
    let runtimes = Vec::from_iter(Runtime::ALL.iter().copied().filter(|&runtime| runtime != Runtime::Clover));
    for setup in Setup::each(&runtimes).into_iter().map(|setup| setup.env("OCLGRIND_DATA_RACES", "1")) {
        for (bins, kernel) in [("100", "local"), ("3000000", "global")] {
            let output = setup.output(binary("histogram-basic"), [bins, "10007"]);
            let stdout = String::from_utf8_lossy(&output.stdout);
            assert!(output.status.success() && output.stderr.is_empty(), "{setup}: {output:?}");
            assert!(
                stdout.contains(&format!("10007 values in {bins} bins, with {kernel} atomics")),
                "{setup}: {stdout}"
            );
            assert!(stdout.ends_with("Verification passed.\n"), "{setup}: {stdout}");
        }
    }
}

#[test]
fn it_says_what_went_wrong() {
    for (arguments, cause) in [(&["0"][..], "usage"), (&["1", "x"], "usage"), (&[], "clGetPlatformIDs")] {
        let output = Setup::new().output(binary("histogram-basic"), arguments);
        assert!(
            output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains(cause),
            "{output:?}"
        );
    }
}

#[test]
fn it_is_read_in_one_sitting() {
    assert!(include_str!("../../src/bin/histogram-basic.rs").lines().count() <= 200);
}
