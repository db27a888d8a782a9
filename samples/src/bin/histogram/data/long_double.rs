//! NumPy's `longdouble`, whose format a file does not name. As in NumPy it is this machine's: 80
//! bits on x86, IEEE quadruple elsewhere.

use super::{Edge, Number};

pub struct LongDouble {
    negative: bool,
    /// As stored, with a bias of 16,383.
    exponent: i32,
    /// With the bit before the point at the top.
    significand: u128,
}

impl LongDouble {
    pub fn from_bits(bits: u128) -> Self {
        let (head, fraction) = if cfg!(any(target_arch = "x86", target_arch = "x86_64")) {
            ((bits >> 64) as u16, bits << 65)
        } else {
            ((bits >> 112) as u16, bits << 16)
        };
        let exponent = i32::from(head & 0x7fff);
        Self { negative: head >> 15 != 0, exponent, significand: u128::from(exponent != 0) << 127 | fraction >> 1 }
    }

    /// The greatest `f64` at or below it, which is on the same side of every `f64` edge.
    pub fn rounded_down(&self) -> f64 {
        let exponent = self.exponent - 16383 + 1023;
        let (bits, lost) = match exponent {
            _ if self.exponent == 0x7fff => return self.infinity_or_nan(),
            0x7ff.. => (f64::MAX.to_bits(), true),
            _ => {
                let (kept, lost) = self.without_bits(75 + (1 - exponent).max(0) as u32);
                (((exponent - 1).max(0) as u64) * (1 << 52) + kept as u64, lost)
            }
        };
        if self.negative { -f64::from_bits(bits + u64::from(lost)) } else { f64::from_bits(bits) }
    }

    /// A number at or above it, with no value of another type between the two.
    pub fn rounded_up(&self) -> Number {
        let power = self.exponent - 16383;
        if (53..=64).contains(&power) {
            let (whole, lost) = self.without_bits(127 - power as u32);
            return Number::Integer(if self.negative { -(whole as i128) } else { whole as i128 + i128::from(lost) });
        }
        (0.0 - Self { negative: !self.negative, ..*self }.rounded_down()).number()
    }

    fn infinity_or_nan(&self) -> f64 {
        if self.significand << 1 == 0 { f64::INFINITIES[usize::from(!self.negative)] } else { f64::NAN }
    }

    /// The significand without its last bits, and whether any of those was set.
    fn without_bits(&self, dropped: u32) -> (u128, bool) {
        let kept = self.significand.checked_shr(dropped).unwrap_or(0);
        (kept, kept.count_ones() != self.significand.count_ones())
    }
}
