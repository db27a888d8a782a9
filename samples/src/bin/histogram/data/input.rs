//! The values to count, made or read a block at a time on every core.

use std::fmt;

use anyhow::Result;
use indicatif::ProgressBar;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use super::{Array, Edge, Format, Value};

/// Bytes in one thread's task. Chunks start at multiples of it.
pub const BLOCK: usize = 1 << 18;

pub enum Input {
    /// `f32` values, uniform over a range that leaves out its upper end.
    Random {
        length: u64,
        seed: u64,
        range: [f32; 2],
    },
    File(Array),
}

impl Input {
    pub fn length(&self) -> u64 {
        match self {
            Self::Random { length, .. } => *length,
            Self::File(array) => array.length,
        }
    }

    pub fn bytes(&self) -> u64 {
        self.length().saturating_mul(self.format().bytes() as u64)
    }

    fn format(&self) -> Format {
        match self {
            Self::Random { .. } => f32::FORMAT,
            Self::File(array) => array.format,
        }
    }

    /// Fills `buffer` with the values from `start` on, and past the last with zeros. Returns the
    /// part that holds values.
    pub fn fill<'a>(&self, start: u64, buffer: &'a mut [u8]) -> Result<&'a [u8]> {
        let size = self.format().bytes();
        let present = (self.length() - start).min((buffer.len() / size) as u64);
        let (values, padding) = buffer.split_at_mut(present as usize * size);
        padding.fill(0);
        values.par_chunks_mut(BLOCK).enumerate().try_for_each(|(index, block)| {
            let start = start + (index * BLOCK / size) as u64;
            match *self {
                Self::File(ref array) => return array.read(start, block),
                Self::Random { seed, range, .. } => generate(seed, start, range, bytemuck::cast_slice_mut(block)),
            }
            Ok(())
        })?;
        Ok(values)
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Random { seed, .. } => write!(f, "uniform random, seed {seed}"),
            Self::File(array) => array.path.display().fmt(f),
        }
    }
}

fn generate(seed: u64, start: u64, [min, max]: [f32; 2], block: &mut [f32]) {
    // A generator for each block makes the sequence the same however it is divided.
    let first = Xoshiro256PlusPlus::seed_from_u64(seed).random::<u64>();
    Xoshiro256PlusPlus::seed_from_u64(first.wrapping_add(start)).fill(bytemuck::cast_slice_mut::<_, u32>(block));
    let (low, high, highest) = (f64::from(min), f64::from(max), (-(-max).above()).max(min));
    let (middle, step) = ((low + high) / 2.0, (high - low) / 2f64.powi(32));
    for value in block {
        let random = (middle + step * f64::from(value.to_bits() as i32)) as f32;
        let random = if random < highest { random } else { highest };
        *value = if random > min { random } else { min };
    }
}

/// The least and the greatest finite value of a file, which takes a pass over it.
pub fn extent<T: Value>(array: &Array, progress: &ProgressBar) -> Result<Option<[T; 2]>> {
    let block = BLOCK / size_of::<T>();
    let extent_of = |buffer: &mut Vec<T>, index: u64| -> Result<_> {
        let start = index * block as u64;
        buffer.resize((array.length - start).min(block as u64) as usize, T::zeroed());
        array.read(start, bytemuck::cast_slice_mut(buffer))?;
        progress.inc(buffer.len() as u64);
        Ok(finite_extent(buffer))
    };
    let union =
        |a: Option<[T; 2]>, b: Option<[T; 2]>| Ok(finite_extent(&Vec::from_iter(a.into_iter().chain(b).flatten())));
    let blocks = 0..array.length.div_ceil(block as u64);
    blocks.into_par_iter().map_init(Vec::new, extent_of).try_reduce(|| None, union)
}

fn finite_extent<T: Value>(values: &[T]) -> Option<[T; 2]> {
    let [min, max] = T::LIMITS;
    let lesser = |least: T, value: T| if (value < least) & (value >= min) { value } else { least };
    let greater = |greatest: T, value: T| if (value > greatest) & (value <= max) { value } else { greatest };
    // Separate lanes, which the compiler vectorises.
    let (mut least, mut greatest) = ([max; 64], [min; 64]);
    for values in values.chunks(64) {
        for ((least, greatest), &value) in least.iter_mut().zip(&mut greatest).zip(values) {
            (*least, *greatest) = (lesser(*least, value), greater(*greatest, value));
        }
    }
    let (least, greatest) = (least.into_iter().fold(max, lesser), greatest.into_iter().fold(min, greater));
    (least <= greatest).then_some([least, greatest])
}
