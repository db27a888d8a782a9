//! `.npy` files as NumPy writes them.

use crate::harness::{Bench, npy, npy_with};

/// 0, 1, 1, 3 in one type, little-endian.
macro_rules! sample {
    ($descr:literal, $type:ty) => {
        ($descr, [0u8, 1, 1, 3].map(|number| (number as $type).to_le_bytes()).concat())
    };
}

#[test]
fn every_type_in_both_byte_orders() {
    let Some(bench) = Bench::any_device() else { return };
    let halves = ("f2", [0u16, 0x3c00, 0x3c00, 0x4200].map(u16::to_le_bytes).concat());
    let types = [
        sample!("i1", i8),
        sample!("i2", i16),
        sample!("i4", i32),
        sample!("i8", i64),
        sample!("u1", u8),
        sample!("u2", u16),
        sample!("u4", u32),
        sample!("u8", u64),
        halves,
        sample!("f4", f32),
        sample!("f8", f64),
    ];
    for (descr, little) in types {
        let big = little.chunks(little.len() / 4).flat_map(|item| item.iter().rev()).copied().collect();
        let orders = if little.len() == 4 { vec![('|', little)] } else { vec![('<', little), ('>', big)] };
        for (order, data) in orders {
            bench.write("a.npy", &npy(&format!("{order}{descr}"), "(4,)", &data));
            assert_eq!(bench.csv("--input a.npy --min 0 --max 4 -b 4").counts, [1, 2, 0, 1], "{order}{descr}");
        }
    }
    bench.write("a.npy", &npy("|b1", "(3,)", &[1, 0, 1]));
    assert_eq!(bench.csv("--input a.npy -b 2").counts, [1, 2]);
}

#[test]
fn every_shape_order_and_format() {
    let Some(bench) = Bench::any_device() else { return };
    for (version, fortran, shape, data, expected) in [
        (1, "True", "(2, 3)", &[0, 1, 1, 1, 0, 1][..], [2, 4]),
        (2, "False", "(1, 2, 1)", &[1, 1], [0, 2]),
        (3, "False", "(2,)", &[1, 0], [1, 1]),
        (1, "False", "()", &[1], [0, 1]),
        (1, "False", "(3, 0)", &[], [0, 0]),
    ] {
        let header = format!("{{'descr': '|u1', 'fortran_order': {fortran}, 'shape': {shape}, }}");
        bench.write("a.npy", &npy_with(version, &header, data));
        assert_eq!(bench.csv("--input a.npy --min 0 --max 2 -b 2").counts, expected, "{header}");
    }
}

#[test]
fn wide_values_just_below_an_edge_stay_below_it() {
    let Some(bench) = Bench::any_device() else { return };
    let check = |descr, edge: f32, data: Vec<u8>, expected: [u64; 2]| {
        bench.write_floats("edges.npy", &[f32::NEG_INFINITY, edge, f32::INFINITY]);
        bench.write("a.npy", &npy(descr, "(2,)", &data));
        assert_eq!(bench.csv("--input a.npy --edges edges.npy").counts, expected, "{descr} at {edge}");
    };
    check("<f8", 1.0, [1.0 - 1e-12, 1.0].map(f64::to_le_bytes).concat(), [1, 1]);
    check("<f8", 0.0, [-1e-300, 1e300].map(f64::to_le_bytes).concat(), [1, 1]);
    check("<i4", 2f32.powi(30), [(1 << 30) - 1, 1 << 30].map(i32::to_le_bytes).concat(), [1, 1]);
    check("<i8", -2f32.powi(60), [-(1 << 60) - 1, -(1 << 60)].map(i64::to_le_bytes).concat(), [1, 1]);
    check("<i8", 2f32.powi(63), [i64::MAX, i64::MIN].map(i64::to_le_bytes).concat(), [2, 0]);
    check("<u8", 2f32.powi(64), [u64::MAX, 0].map(u64::to_le_bytes).concat(), [2, 0]);
    if cfg!(target_arch = "x86_64") {
        // 1 - 2^-64 and 1, with the rubbish that NumPy leaves in the padding.
        let long_doubles = [0xdead_3ffe_ffff_ffff_ffff_ffff, 0xbeef_3fff_8000_0000_0000_0000];
        check("<f16", 1.0, long_doubles.map(u128::to_le_bytes).concat(), [1, 1]);
    }
}

#[test]
fn wide_edges_round_to_nearest() {
    let Some(bench) = Bench::any_device() else { return };
    bench.write("edges.npy", &npy(">f8", "(3, 1)", &[0.1, 0.7, 1e300].map(f64::to_be_bytes).concat()));
    assert_eq!(bench.csv("--edges edges.npy -l 10").edges, [0.1, 0.7, f32::INFINITY]);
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
