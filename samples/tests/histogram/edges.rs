//! Which edges a file and a command line give, on cases that can be checked by hand.

use bytemuck::{Pod, cast_slice};

use crate::harness::{Bench, npy};

fn write<T: Pod>(bench: &Bench, name: &str, descr: &str, values: &[T]) {
    bench.write(name, &npy(descr, &format!("({},)", values.len()), cast_slice(values)));
}

#[track_caller]
fn gives(bench: &Bench, arguments: &str, edges: &str, counts: &[u64]) {
    let found = bench.csv(&format!("--input a.npy {arguments}"));
    assert_eq!((found.edges.join(" ").as_str(), &found.counts[..]), (edges, counts), "{arguments}");
}

#[test]
fn doubles_are_not_narrowed() {
    let Some(bench) = Bench::any_device() else { return };
    write(&bench, "a.npy", "<f8", &[0.1, 0.2, 0.3, 0.4]);
    write(&bench, "e.npy", "<f8", &[0.1, 0.2, 0.3, 0.4, 0.5]);
    gives(&bench, "--edges e.npy", "0.1 0.2 0.3 0.4 0.5", &[1; 4]);
    gives(&bench, "--min 0.3 --max 1e300 -b 1", "0.3 1e300", &[2]);
    write(&bench, "a.npy", "<f8", &Vec::from_iter((0..100).map(|i| f64::from(i) / 100.0)));
    gives(&bench, "--min 0 --max 1 -b 10", "0.0 0.1 0.2 0.3 0.4 0.5 0.6 0.7 0.8 0.9 1.0", &[10; 10]);
}

#[test]
fn integers_are_exact_over_64_bits() {
    let Some(bench) = Bench::any_device() else { return };
    write(&bench, "a.npy", "<i8", &Vec::from_iter(1_700_000_000i64..1_700_000_600));
    assert_eq!(bench.csv("--input a.npy -b 10").counts, [60; 10]);
    write(&bench, "a.npy", "<i8", &[0, 1, 2, 3].map(|i| (1i64 << 40) + i));
    write(&bench, "e.npy", "<i8", &[0, 1, 2, 3, 4].map(|i| (1i64 << 40) + i));
    assert_eq!(bench.csv("--input a.npy --edges e.npy").counts, [1; 4]);

    write(&bench, "a.npy", "<u8", &[0, u64::MAX - 1, u64::MAX]);
    gives(&bench, "-b 2", "0 9223372036854775808 18446744073709551616", &[1, 2]);
    let top = "18446744073709551614 18446744073709551615 18446744073709551616";
    gives(&bench, "--min 18446744073709551613.5 --max 1.8446744073709551616e19 -b 2", top, &[1, 1]);
    gives(&bench, "--min -1e300 --max 1e300 -b 2", "-inf 0 inf", &[0, 3]);
}

#[test]
fn only_the_last_edge_of_a_range_from_the_values_is_raised() {
    let Some(bench) = Bench::any_device() else { return };
    write(&bench, "a.npy", "<i8", &[1i64, 2, 3, 4, 5]);
    gives(&bench, "-b 4", "1 2 3 4 6", &[1, 1, 1, 2]);
    gives(&bench, "-b 4 --max 5", "1 2 3 4 5", &[1, 1, 1, 1]);
    gives(&bench, "-b 1 --min 5", "5 6", &[1]);
    write(&bench, "a.npy", "<f4", &[1f32, 2.0, 3.0, 4.0, 5.0]);
    gives(&bench, "-b 4", "1.0 2.0 3.0 4.0 5.0000005", &[1, 1, 1, 2]);
    write(&bench, "a.npy", "<f8", &[1f64, 2.0, 3.0, 4.0, 5.0]);
    gives(&bench, "-b 4", "1.0 2.0 3.0 4.0 5.000000000000001", &[1, 1, 1, 2]);
}

#[test]
fn an_edge_between_two_values_is_raised_to_the_greater() {
    let Some(bench) = Bench::any_device() else { return };
    write(&bench, "e.npy", ">f8", &[-0.5f64, 0.7, 1e300].map(f64::to_be_bytes));
    write(&bench, "a.npy", "|i1", &[-1i8, 0, 1]);
    gives(&bench, "--edges e.npy", "0 1 inf", &[1, 1]);
    gives(&bench, "--min -1.5 --max 1.5 -b 3", "-1 0 1 2", &[1, 1, 1]);
    // The nearest `f32` to 0.7 is below it. On the command line, 0.7 is the name of that float.
    write(&bench, "a.npy", "<f4", &[0.7f32, 16_777_216.0]);
    gives(&bench, "--edges e.npy", "-0.5 0.70000005 inf", &[1, 1]);
    gives(&bench, "--min 0.7 --max 16777217 -b 1", "0.7 16777218.0", &[2]);
    gives(&bench, "--min 0.700000001 --max 1 -b 1", "0.70000005 1.0", &[0]);
    write(&bench, "a.npy", "<f8", &[2f64.powi(53)]);
    gives(&bench, "--min 0 --max 9007199254740993 -b 1", "0.0 9007199254740994.0", &[1]);
}

#[test]
#[cfg(target_arch = "x86_64")]
fn long_doubles_keep_their_side_of_an_edge() {
    let Some(bench) = Bench::any_device() else { return };
    // With the rubbish that NumPy leaves in the padding.
    let long_double = |head: u16, significand: u64| 0xdead << 80 | u128::from(head) << 64 | u128::from(significand);
    let (minus_tiny, below_one, one) =
        (long_double(0x8001, 1 << 63), long_double(0x3ffe, u64::MAX), long_double(0x3fff, 1 << 63));
    let (above_2_to_63, huge) = (long_double(0x403e, (1 << 63) + 1), long_double(0x7ffe, 1 << 63));
    write(&bench, "a.npy", "<f16", &[minus_tiny, below_one, one, huge, long_double(0x7fff, 3 << 62)]);
    write(&bench, "e.npy", "<f8", &[-1.0, 0.0, 1.0, 2.0, f64::INFINITY]);
    gives(&bench, "--edges e.npy", "-1.0 0.0 1.0 2.0 inf", &[1; 4]);

    write(&bench, "e.npy", "<f16", &[below_one, above_2_to_63, huge]);
    assert_eq!(bench.csv("--input a.npy --edges e.npy").counts, [2, 0]);
    write(&bench, "a.npy", "<u8", &[0, 1, 1 << 63, (1u64 << 63) + 1]);
    gives(&bench, "--edges e.npy", "1 9223372036854775809 inf", &[2, 1]);
}

#[test]
fn the_default_range_holds_every_finite_value() {
    let Some(bench) = Bench::any_device() else { return };
    let cases: [&[f32]; 7] = [
        &[3.0, -2.0, f32::NAN, f32::INFINITY, f32::NEG_INFINITY],
        &[f32::MIN, f32::MAX],
        &[-1e30, 1.0],
        &[5.0; 3],
        &[f32::MAX],
        &[f32::NAN],
        &[],
    ];
    for values in cases {
        bench.write_floats("a.npy", values);
        let finite = values.iter().filter(|value| value.is_finite()).count();
        assert_eq!(bench.csv("--input a.npy").counts.iter().sum::<u64>(), finite as u64, "{values:?}");
    }
    bench.write_floats("a.npy", &[-5.0, 1.0, 9.0]);
    assert_eq!(bench.csv("--input a.npy --min 0 -b 2").counts, [1, 1]);
    assert_eq!(bench.csv("--input a.npy --max 5 -b 2").counts, [1, 1]);
}
