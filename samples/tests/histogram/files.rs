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
