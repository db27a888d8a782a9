//! From the numbers that NumPy stores to `f32`.

use half::f16;
use npyz::{Endianness, TypeChar, TypeStr};

use crate::key::below;

/// What becomes of a number that lies between two floats.
#[derive(Clone, Copy, PartialEq)]
pub enum Rounding {
    /// For values: an `f32` edge is at or below the result just when it is at or below the number.
    Down,
    /// For edges.
    Nearest,
}

/// Converts packed numbers of one type, whose bytes it may reorder in place.
pub type Decoder = fn(&mut [u8], &mut [f32], Rounding);

/// The decoder for a NumPy type, if it is a boolean, an integer or a float.
pub fn decoder(dtype: &TypeStr) -> Option<Decoder> {
    macro_rules! decode {
        ($size:literal, $parse:expr) => {
            if dtype.endianness() == Endianness::Big {
                |bytes, values, rounding| {
                    bytes.chunks_exact_mut($size).for_each(<[u8]>::reverse);
                    convert::<$size>(bytes, values, rounding, $parse)
                }
            } else {
                |bytes, values, rounding| convert::<$size>(bytes, values, rounding, $parse)
            }
        };
    }
    Some(match (dtype.type_char(), dtype.size_field()) {
        (TypeChar::Bool, 1) => decode!(1, |[byte]| exact(u8::from(byte != 0))),
        (TypeChar::Int, 1) => decode!(1, |bytes| exact(i8::from_le_bytes(bytes))),
        (TypeChar::Int, 2) => decode!(2, |bytes| exact(i16::from_le_bytes(bytes))),
        (TypeChar::Int, 4) => decode!(4, |bytes| double(i32::from_le_bytes(bytes))),
        (TypeChar::Int, 8) => decode!(8, |bytes| signed(i64::from_le_bytes(bytes))),
        (TypeChar::Uint, 1) => decode!(1, |[byte]| exact(byte)),
        (TypeChar::Uint, 2) => decode!(2, |bytes| exact(u16::from_le_bytes(bytes))),
        (TypeChar::Uint, 4) => decode!(4, |bytes| double(u32::from_le_bytes(bytes))),
        (TypeChar::Uint, 8) => decode!(8, |bytes| unsigned(u64::from_le_bytes(bytes))),
        (TypeChar::Float, 2) => decode!(2, |bytes| exact(f16::from_le_bytes(bytes))),
        (TypeChar::Float, 4) => decode!(4, |bytes| exact(f32::from_le_bytes(bytes))),
        (TypeChar::Float, 8) => decode!(8, |bytes| double(f64::from_le_bytes(bytes))),
        (TypeChar::Float, 16) => {
            decode!(16, |bytes| double(long_double(u128::from_le_bytes(bytes))))
        }
        _ => return None,
    })
}

/// The `f32` nearest to a number, and whether that is above the number.
type Nearest = (f32, bool);

fn convert<const SIZE: usize>(
    bytes: &[u8],
    values: &mut [f32],
    rounding: Rounding,
    parse: impl Fn([u8; SIZE]) -> Nearest,
) {
    let down = rounding == Rounding::Down;
    for (value, bytes) in values.iter_mut().zip(bytes.chunks_exact(SIZE)) {
        let (nearest, too_high) = parse(bytes.try_into().expect("chunks have this size"));
        *value = if down & too_high { below(nearest) } else { nearest };
    }
}

fn exact(number: impl Into<f32>) -> Nearest {
    (number.into(), false)
}

fn double(number: impl Into<f64>) -> Nearest {
    let number = number.into();
    (number as f32, f64::from(number as f32) > number)
}

fn signed(number: i64) -> Nearest {
    let nearest = number as f32;
    // The cast back saturates, and so hides that the largest integers round up.
    (nearest, nearest as i64 > number || nearest == i64::MAX as f32)
}

fn unsigned(number: u64) -> Nearest {
    let nearest = number as f32;
    (nearest, nearest as u64 > number || nearest == u64::MAX as f32)
}

/// A `longdouble`, whose format the file does not name. As in NumPy it is this machine's: 80 bits
/// on x86, IEEE quadruple elsewhere. The result's last bit is set if any were lost, so it rounds
/// to the same `f32` as the number does.
fn long_double(bits: u128) -> f64 {
    // The fraction has its first bit at the top.
    let (head, fraction) = if cfg!(any(target_arch = "x86", target_arch = "x86_64")) {
        ((bits >> 64) as u16, bits << 65)
    } else {
        ((bits >> 112) as u16, bits << 16)
    };
    let exponent = match head & 0x7fff {
        0 if fraction == 0 => 0,
        0x7fff => 0x7ff,
        biased => (i32::from(biased) - 16383 + 1023).clamp(1, 0x7fe) as u64,
    };
    let kept = (fraction >> 76) as u64 | u64::from(fraction << 52 != 0);
    f64::from_bits(u64::from(head >> 15) << 63 | exponent << 52 | kept)
}
