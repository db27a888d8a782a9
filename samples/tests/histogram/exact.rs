//! Numbers of every type and their exact order, sharing no code and no method with the program.

use std::ops::RangeInclusive;

/// A real number or an infinity, as its signed exponent and its signed significand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Exact(i32, i128);

impl Exact {
    /// `significand * 2^exponent`.
    fn new(significand: i128, exponent: i32) -> Self {
        let length = 128 - significand.unsigned_abs().leading_zeros() as i32;
        let top = if length > 120 { significand >> (length - 120) } else { significand << (120 - length) };
        Self(significand.signum() as i32 * (5000 + exponent + length), top)
    }

    pub fn of_float(float: f64) -> Self {
        F64.exact(F64.rank_of_bits(float.to_bits())).expect("not NaN")
    }
}

/// A NumPy type. Its values go by rank: an integer is its own, and neighbouring floats have
/// neighbouring ranks, with -0 at -1 and the NaNs beyond the infinities.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Type {
    kind: char,
    pub bits: u32,
}

pub const F32: Type = Type { kind: 'f', bits: 32 };
pub const F64: Type = Type { kind: 'f', bits: 64 };
pub const I32: Type = Type { kind: 'i', bits: 32 };
pub const I64: Type = Type { kind: 'i', bits: 64 };
pub const U8: Type = Type { kind: 'u', bits: 8 };
pub const U16: Type = Type { kind: 'u', bits: 16 };
pub const U64: Type = Type { kind: 'u', bits: 64 };

impl Type {
    pub fn all() -> impl Iterator<Item = Self> {
        let of_kind = |kind| [8, 16, 32, 64].map(|bits| Self { kind, bits });
        ['i', 'u', 'f'].into_iter().flat_map(of_kind).filter(|it| (it.kind, it.bits) != ('f', 8))
    }

    pub fn is_float(self) -> bool {
        self.kind == 'f'
    }

    pub fn descr(self) -> String {
        format!("{}{}{}", if self.bits == 8 { '|' } else { '<' }, self.kind, self.bits / 8)
    }

    pub fn ranks(self) -> RangeInclusive<i128> {
        let least = if self.kind == 'u' { 0 } else { -1 << (self.bits - 1) };
        least..=least + (1 << self.bits) - 1
    }

    pub fn finite_ranks(self) -> RangeInclusive<i128> {
        let infinity = (1 << (self.bits - 1)) - (1 << self.fraction_bits());
        if self.is_float() { -infinity..=infinity - 1 } else { self.ranks() }
    }

    fn fraction_bits(self) -> u32 {
        match self.bits {
            64 => 52,
            32 => 23,
            16 => 10,
            _ => 0,
        }
    }

    fn rank_of_bits(self, bits: u64) -> i128 {
        let magnitude = i128::from(bits) % (1 << (self.bits - 1));
        if i128::from(bits) == magnitude { magnitude } else { -1 - magnitude }
    }

    pub fn bytes(self, ranks: &[i128]) -> Vec<u8> {
        let bits = |rank: i128| if self.is_float() && rank < 0 { (1 << (self.bits - 1)) + (-1 - rank) } else { rank };
        ranks.iter().flat_map(|&rank| bits(rank).to_le_bytes().into_iter().take(self.bits as usize / 8)).collect()
    }

    /// The significand and the exponent. An infinity is a power of two beyond every type.
    fn parts(self, rank: i128) -> Option<(i128, i32)> {
        if !self.is_float() {
            return Some((rank, 0));
        }
        let (sign, magnitude) = if rank < 0 { (-1, -1 - rank) } else { (1, rank) };
        let (one, infinity) = (1 << self.fraction_bits(), self.finite_ranks().end() + 1);
        let lowest_exponent = 1 - (infinity / one / 2) as i32 - self.fraction_bits() as i32;
        match magnitude {
            _ if magnitude > infinity => None,
            _ if magnitude == infinity => Some((sign, 2000)),
            _ if magnitude < one => Some((sign * magnitude, lowest_exponent)),
            _ => Some((sign * (one + magnitude % one), lowest_exponent + (magnitude / one) as i32 - 1)),
        }
    }

    /// `None` for a NaN.
    pub fn exact(self, rank: i128) -> Option<Exact> {
        self.parts(rank).map(|(significand, exponent)| Exact::new(significand, exponent))
    }

    /// Exact for floats, and the nearest for integers.
    pub fn to_f64(self, rank: i128) -> f64 {
        let (significand, exponent) = self.parts(rank).expect("not NaN");
        significand as f64 * 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2)
    }

    /// The first finite rank at or above a number, or else the last.
    pub fn rank_at(self, number: Exact) -> i128 {
        let (mut low, mut high) = self.finite_ranks().into_inner();
        while low < high {
            let middle = (low + high) >> 1;
            if self.exact(middle) < Some(number) { low = middle + 1 } else { high = middle }
        }
        low
    }

    /// An edge as the program prints it for values of this type.
    pub fn parse_edge(self, text: &str) -> Exact {
        match text.parse::<i128>() {
            Ok(integer) if !self.is_float() => Exact::new(integer, 0),
            _ if self.is_float() && self.bits < 64 => Exact::of_float(text.parse::<f32>().unwrap().into()),
            _ => Exact::of_float(text.parse().unwrap()),
        }
    }

    /// The definition of the counts: sort, then walk along the edges.
    pub fn counts(self, edges: &[Exact], values: &[i128]) -> Vec<u64> {
        let mut sorted = values.to_vec();
        sorted.sort_unstable();
        let mut rest = sorted.into_iter().filter_map(|rank| self.exact(rank)).peekable();
        let take_below = |&edge: &Exact| std::iter::from_fn(|| rest.next_if(|&value| value < edge)).count() as u64;
        edges.iter().map(take_below).collect::<Vec<_>>().split_off(1)
    }
}
