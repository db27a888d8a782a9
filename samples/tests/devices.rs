//! The `devices` sample, against `clinfo` and the test driver.

use std::collections::HashMap;

use opencl_sys::*;
use test_support::{Runtime, Setup, binary, has_program, test_driver};

const MARK: &str = "the samples pick this one";

fn devices(setup: &Setup, arguments: &[&str]) -> String {
    let output = setup.output(binary("devices"), arguments);
    assert!(output.status.success(), "{setup}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// The first value of each query, from lines that may start with clinfo's `[POCL/0]`.
fn answers(text: &str) -> HashMap<&str, &str> {
    let lines = text.lines().rev().map(|line| match line.strip_prefix('[') {
        Some(rest) => rest.split_once(']').unwrap().1.trim(),
        None => line.trim(),
    });
    let queries = lines.filter(|line| line.starts_with("CL_"));
    queries.map(|line| line.split_once(' ').map_or((line, ""), |(name, value)| (name, value.trim()))).collect()
}

/// The value of each constant in the bindings, to read the names that clinfo prints.
fn constants() -> HashMap<&'static str, u64> {
    let files = [
        include_str!("../../opencl-sys/src/generated/constants.rs"),
        include_str!("../../opencl-sys/src/generated/khronos.rs"),
        include_str!("../../opencl-sys/src/generated/vendor.rs"),
    ];
    let constant = |line: &'static str| {
        let (name, rest) = line.strip_prefix("pub const ")?.split_once(':')?;
        Some((name, number(rest.split_once("= ")?.1.trim_end_matches(';'))?))
    };
    // PoCL 3.1 has a revision of command buffers from before this bit was retired.
    let retired = [("CL_COMMAND_BUFFER_CAPABILITY_OUT_OF_ORDER_KHR", 1 << 3)];
    files.into_iter().flat_map(str::lines).filter_map(constant).chain(retired).collect()
}

fn number(word: &str) -> Option<u64> {
    match word.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(&digits.replace('_', ""), 16).ok(),
        None => word.parse().ok(),
    }
}

/// Whether our value is clinfo's, which has hexadecimal, packed versions and the names of constants.
fn agrees(ours: &str, theirs: &str, constants: &HashMap<&str, u64>) -> bool {
    let respell = |word: &str| match word.split_once(":0x").map(|(name, hex)| (name, u32::from_str_radix(hex, 16))) {
        Some((name, Ok(v))) => {
            format!("{name}:{}.{}.{}", CL_VERSION_MAJOR(v), CL_VERSION_MINOR(v), CL_VERSION_PATCH(v))
        }
        _ => word.to_owned(),
    };
    let numbers = |text: &str| -> Option<Vec<u64>> {
        let words = text.split_whitespace().filter(|word| *word != "|");
        words.map(|word| number(word).or(constants.get(word).copied())).collect()
    };
    let same_words = theirs.split_whitespace().map(respell).eq(ours.split_whitespace());
    let same_identifier = theirs.replace('-', "") == ours;
    let same_numbers = numbers(ours)
        .zip(numbers(theirs))
        .is_some_and(|(ours, theirs)| ours == theirs || ours == [theirs.iter().fold(0, |bits, bit| bits | bit)]);
    same_words || same_identifier || same_numbers
}

#[test]
fn all_agrees_with_clinfo() {
    if !has_program("clinfo") {
        return;
    }
    let constants = constants();
    let platform = info::Platform::QUERIES.iter().map(|query| query.name());
    let table: Vec<_> = platform.chain(info::Device::QUERIES.iter().map(|query| query.name())).collect();
    let mut differences = Vec::new();
    for setup in Setup::each(Runtime::ALL) {
        // Otherwise PoCL derives its sizes from the memory that is free just then.
        let setup = setup.env("POCL_MEMORY_LIMIT", "1");
        let ours = devices(&setup, &["--all"]);
        let theirs = String::from_utf8(setup.output("clinfo", ["--raw"]).stdout).unwrap();
        let (ours, mut theirs) = (answers(&ours), answers(&theirs));
        // clinfo prints its own failures in angle brackets.
        theirs.retain(|name, value| table.contains(name) && !value.starts_with('<'));
        // It writes a PCI address in its own form, and a LUID that is not valid is whatever was in memory.
        theirs.remove("CL_DEVICE_PCI_BUS_INFO_KHR");
        if theirs.get("CL_DEVICE_LUID_VALID_KHR") == Some(&"CL_FALSE") {
            theirs.remove("CL_DEVICE_LUID_KHR");
        }
        assert!(theirs.len() >= 60, "{setup}: clinfo gave only {} answers", theirs.len());
        println!("{setup}: {} compared, of our {}", theirs.len(), ours.len());
        for (name, theirs) in theirs {
            let mut ours = ours.get(name).map(|value| value.to_string());
            if name == "CL_DEVICE_DOUBLE_FP_CONFIG" {
                // PoCL sets a bit that is defined for single precision alone, and clinfo leaves it out.
                let bits = ours.and_then(|bits| number(&bits));
                ours = bits.map(|bits| (bits & !CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT).to_string());
            }
            if !ours.as_ref().is_some_and(|ours| agrees(ours, theirs, &constants)) {
                differences.push(format!("{setup}: {name} is {ours:?}, and {theirs:?} in clinfo"));
            }
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn the_summary_marks_the_device_that_the_options_pick() {
    let setup = test_driver("devices=2; version=1.1");
    let text = devices(&setup, &[]);
    let count = |text: &str, part| text.matches(part).count();
    assert_eq!([count(&text, "Platform "), count(&text, "  Device "), count(&text, MARK)], [2, 3, 1], "{text}");
    assert!(!text.contains("CL_"), "{text}");
    // The newer platform wins, whichever the loader lists first.
    let after_mark = text.split_once(MARK).unwrap().1;
    assert!(after_mark.trim_start().starts_with("OpenCL 3.1"), "{text}");

    let text = devices(&setup, &["--device", "1"]);
    assert!(text.lines().any(|line| line.starts_with("  Device 1") && line.ends_with(MARK)), "{text}");
}

#[test]
fn an_odd_answer_hides_nothing_else() {
    let text = devices(&test_driver("odd=short-uuid,long-string,invalid-utf8,absurd-size"), &["--all"]);
    let answers = answers(&text);
    assert!(answers["CL_DEVICE_UUID"].contains("8 bytes"), "{text}");
    assert!(answers["CL_DRIVER_VERSION"].contains("CL_OUT_OF_HOST_MEMORY"), "{text}");
    assert_eq!(answers["CL_DEVICE_NAME"].len(), 5000);
    assert_eq!(answers["CL_DEVICE_VENDOR"], "bad \u{FFFD} byte");
    assert_eq!(answers["CL_DEVICE_AVAILABLE"], "CL_TRUE");
}

#[test]
fn without_a_platform_it_says_what_to_install() {
    let output = Setup::new().output(binary("devices"), ["--all"]);
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("Install"), "{output:?}");
}
