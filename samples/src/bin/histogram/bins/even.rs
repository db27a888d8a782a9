//! Spreading edges evenly between two exact ends.

use std::fmt;
use std::str::FromStr;

use bigdecimal::num_bigint::BigInt;
use bigdecimal::{BigDecimal, RoundingMode, Signed, ToPrimitive, Zero};
use rayon::prelude::*;

use crate::data::{Edge, Format, Kind, Number};

/// A finite number, with every digit that it was given.
#[derive(Clone, Debug, PartialEq, PartialOrd)]
pub struct Decimal(BigDecimal);

impl Decimal {
    pub fn exactly(number: Number) -> Self {
        Self(match number {
            Number::Integer(integer) => integer.into(),
            Number::Float(float) => float.try_into().expect("the ends of a range are finite"),
        })
    }

    pub fn plus_halves(&self, halves: i8) -> Self {
        Self(&self.0 + BigDecimal::from(halves).half())
    }

    pub fn nearest(&self) -> f64 {
        self.0.to_scientific_notation().parse().expect("a decimal prints as a number")
    }

    /// The edge that this number means. `0.7` is how both an `f32` and an `f64` print that are a
    /// little less, so for floats it means those.
    pub fn edge<E: Edge>(&self, format: Format) -> E {
        let ceiling = saturate(&ceiling(&self.0));
        if format.kind != Kind::Float {
            return E::at_or_above(Number::Integer(ceiling));
        }
        let nearest: E = round(self.nearest(), format);
        let is_printed_as = |text: String| text.parse::<Self>().is_ok_and(|printed| printed == *self);
        if is_printed_as(nearest.text()) {
            return nearest;
        }
        let is_whole =
            self.0.is_integer() && ceiling.unsigned_abs() <= 1 << 64 && !is_printed_as(self.nearest().text());
        E::at_or_above(if is_whole { Number::Integer(ceiling) } else { Number::Float(self.nearest()) })
    }
}

impl FromStr for Decimal {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let nearest = text.parse::<f64>().map_err(|error| error.to_string())?;
        let exact = text.parse::<BigDecimal>().ok().filter(|_| nearest.is_finite()).ok_or("not a finite number")?;
        // An exponent far out of range would take long to work with.
        match nearest {
            _ if exact.is_zero() => Ok(Self(BigDecimal::zero())),
            0.0 => Err("too close to zero".into()),
            _ => Ok(Self(exact)),
        }
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// `min + (max - min) * i / bins` for each `i` up to `bins`.
pub fn spread<E: Edge>(min: &Decimal, max: &Decimal, bins: usize, format: Format) -> Vec<E> {
    let indexes = (0..bins + 1).into_par_iter();
    if format.kind != Kind::Float {
        let (start, width) = (&min.0 * BigDecimal::from(bins as u64), &max.0 - &min.0);
        let edge = |index: usize| {
            let scaled = ceiling(&(&start + &width * BigDecimal::from(index as u64)));
            // Division rounds toward zero.
            let raised = if scaled.is_positive() { scaled + (bins - 1) } else { scaled };
            E::at_or_above(Number::Integer(saturate(&(raised / bins))))
        };
        return indexes.map(edge).collect();
    }

    let (first, last) = (min.edge::<E>(format), max.edge::<E>(format));
    // Near the largest floats the sum needs room, and a power of two changes no digit.
    let room = if ((max.nearest() - min.nearest()) * bins as f64).is_finite() { 1.0 } else { 2f64.powi(32) };
    let (low, high) = (min.nearest() / room, max.nearest() / room);
    let edge = |index: usize| match round((low + (high - low) * index as f64 / bins as f64) * room, format) {
        edge if index == bins || (index > 0 && edge > last) => last,
        edge if index == 0 || edge < first => first,
        edge => edge,
    };
    indexes.map(edge).collect()
}

/// The nearest edge for floats.
fn round<E: Edge>(number: f64, format: Format) -> E {
    E::at_or_above(Number::Float(if format.bits < 64 { (number as f32).into() } else { number }))
}

fn ceiling(number: &BigDecimal) -> BigInt {
    number.with_scale_round(0, RoundingMode::Ceiling).into_bigint_and_exponent().0
}

fn saturate(integer: &BigInt) -> i128 {
    integer.to_i128().unwrap_or(i128::INFINITIES[usize::from(integer.is_positive())])
}
