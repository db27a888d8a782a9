//! The types that values have.

use bytemuck::Pod;
use half::f16;

use super::Edge;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Signed,
    Unsigned,
    Float,
}

/// A value's type, as data.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Format {
    pub kind: Kind,
    pub bits: u32,
}

impl Format {
    pub fn bytes(self) -> usize {
        self.bits as usize / 8
    }

    /// The bits of a key, which is a signed integer that orders as the values do.
    pub fn key_bits(self) -> u32 {
        self.bits.max(32)
    }

    /// What an integer loses on becoming its key. The device does that by flipping the top bit.
    pub fn key_offset(self) -> i128 {
        match (self.kind, self.bits) {
            (Kind::Signed, ..32) => -1 << (self.bits - 1),
            (Kind::Unsigned, 32..) => 1 << (self.bits - 1),
            _ => 0,
        }
    }
}

pub trait Value: Pod + PartialOrd + Send + Sync {
    /// The type of the edges, which holds every value exactly.
    type Edge: Edge + From<Self>;
    const FORMAT: Format;
    /// The least and the greatest finite value.
    const LIMITS: [Self; 2];

    /// Every value of a type of at most 16 bits, in the order of their bit patterns.
    fn patterns() -> impl Iterator<Item = Self::Edge> {
        let bytes = (0..=u16::MAX >> (16 - Self::FORMAT.bits)).map(|pattern| match size_of::<Self>() {
            1 => [pattern as u8, 0],
            _ => pattern.to_ne_bytes(),
        });
        bytes.map(|bytes| bytemuck::pod_read_unaligned::<Self>(&bytes[..size_of::<Self>()]).into())
    }
}

macro_rules! values {
    ($($kind:ident: $($value:ty),* => $edge:ty;)*) => {$($(
        impl Value for $value {
            type Edge = $edge;
            const FORMAT: Format = Format { kind: Kind::$kind, bits: 8 * size_of::<Self>() as u32 };
            const LIMITS: [Self; 2] = [Self::MIN, Self::MAX];
        }
    )*)*};
}

values! {
    Signed: i8, i16, i32, i64 => i128;
    Unsigned: u8, u16, u32, u64 => i128;
    Float: f16, f32 => f32;
    Float: f64 => f64;
}

/// Calls a function that is generic over [`Value`] with the type that a [`Format`] names.
macro_rules! with_type {
    ($format:expr, $function:ident $arguments:tt) => {
        match ($format.kind, $format.bits) {
            ($crate::data::Kind::Signed, 8) => $function::<i8> $arguments,
            ($crate::data::Kind::Signed, 16) => $function::<i16> $arguments,
            ($crate::data::Kind::Signed, 32) => $function::<i32> $arguments,
            ($crate::data::Kind::Signed, _) => $function::<i64> $arguments,
            ($crate::data::Kind::Unsigned, 8) => $function::<u8> $arguments,
            ($crate::data::Kind::Unsigned, 16) => $function::<u16> $arguments,
            ($crate::data::Kind::Unsigned, 32) => $function::<u32> $arguments,
            ($crate::data::Kind::Unsigned, _) => $function::<u64> $arguments,
            ($crate::data::Kind::Float, 16) => $function::<half::f16> $arguments,
            ($crate::data::Kind::Float, 32) => $function::<f32> $arguments,
            ($crate::data::Kind::Float, _) => $function::<f64> $arguments,
        }
    };
}
pub(crate) use with_type;
