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

/// A word of ours or of clinfo's, in a form that both can have.
fn common_form(query: &str, word: &str) -> Option<String> {
    let word = match (query, word) {
        // PoCL sets a bit that is defined for single precision alone, and clinfo leaves it out.
        (_, "|") | ("CL_DEVICE_DOUBLE_FP_CONFIG", "CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT") => return None,
        ("CL_DEVICE_PARTITION_PROPERTIES", "CL_NONE") => "0",
        // The first is retired, and the second is newer than clinfo.
        (_, "CL_COMMAND_BUFFER_CAPABILITY_OUT_OF_ORDER_KHR") => "0x8",
        (_, "CL_COMMAND_BUFFER_CAPABILITY_MULTIPLE_QUEUE_KHR") => "0x10",
        _ => word,
    };
    // clinfo has hexadecimal for some numbers, and for every version.
    let (name, digits) = word.split_once("0x").unwrap_or_default();
    let is_version = name.ends_with(':') || query.contains("NUMERIC_VERSION") || query.contains("IP_VERSION");
    Some(match u32::from_str_radix(digits, 16) {
        Ok(packed) if is_version => format!("{name}{}.{}.{}", packed >> 22, packed >> 12 & 1023, packed & 4095),
        Ok(number) => format!("{name}{number}"),
        Err(_) => word.to_owned(),
    })
}

/// Whether our value is clinfo's, name for name and number for number.
fn agrees(query: &str, ours: &str, theirs: &str) -> bool {
    let words = |text: &str| {
        let mut words = Vec::from_iter(text.split_whitespace().filter_map(|word| common_form(query, word)));
        if theirs.contains('|') {
            words.sort();
        }
        words
    };
    // It writes nothing for no bits, and an identifier with hyphens.
    words(ours) == words(theirs) || (ours, theirs) == ("0", "") || theirs.replace('-', "") == ours
}

#[test]
fn all_agrees_with_clinfo() {
    if !has_program("clinfo") {
        return;
    }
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
            let ours = ours.get(name);
            if !ours.is_some_and(|ours| agrees(name, ours, theirs)) {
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
    assert_eq!(answers["CL_DEVICE_NUMERIC_VERSION"], "3.1.0");
}

#[test]
fn without_a_platform_it_says_what_to_install() {
    let output = Setup::new().output(binary("devices"), ["--all"]);
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("Install"), "{output:?}");
}
