//! The values to count, made or read a block at a time on every core.

use std::fmt;

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use crate::edges;
use crate::key::{below, from_key, key};
use crate::npy::Array;
use crate::number::Rounding;
use crate::options::Options;

/// Values in one thread's task. Chunks start at multiples of it.
pub const BLOCK: usize = 1 << 16;

pub enum Input {
    /// Uniform over a range that leaves out its upper end.
    Random {
        length: u64,
        seed: u64,
        range: [f32; 2],
    },
    File(Array),
}

impl Input {
    /// Random values span `edges` if there are any, and otherwise the range of the options.
    pub fn new(options: &Options, edges: Option<&[f32]>) -> Result<Self> {
        if let (Some(min), Some(max)) = (options.min, options.max) {
            edges::check_range(min, max)?;
        }
        if let Some(path) = &options.input {
            return Ok(Self::File(Array::open(path)?));
        }
        let [min, max] = edges::DEFAULT_RANGE;
        let (min, max) = (options.min.unwrap_or(min), options.max.unwrap_or(max));
        edges::check_range(min, max)?;
        let range = edges.and_then(finite_extent).unwrap_or([min as f32, max as f32]);
        Ok(Self::Random { length: options.length, seed: options.seed, range })
    }

    pub fn length(&self) -> u64 {
        match self {
            Self::Random { length, .. } => *length,
            Self::File(array) => array.length(),
        }
    }

    /// Fills `buffer` with the values from `start` on, and past the last with NaNs, which are in
    /// no bin. Returns the part that holds values.
    pub fn fill<'a>(&self, start: u64, buffer: &'a mut [f32]) -> Result<&'a [f32]> {
        let present = (self.length() - start).min(buffer.len() as u64);
        let (values, padding) = buffer.split_at_mut(present as usize);
        padding.fill(f32::NAN);
        let fill = |(index, block)| self.fill_block(start + (index * BLOCK) as u64, block);
        values.par_chunks_mut(BLOCK).enumerate().try_for_each(fill)?;
        Ok(values)
    }

    fn fill_block(&self, start: u64, block: &mut [f32]) -> Result<()> {
        match self {
            Self::File(array) => array.read(start, block, Rounding::Down).with_context(|| self.to_string()),
            &Self::Random { seed, range: [min, max], .. } => {
                // A generator for each block makes the sequence the same however it is divided.
                let first = Xoshiro256PlusPlus::seed_from_u64(seed).random::<u64>();
                Xoshiro256PlusPlus::seed_from_u64(first.wrapping_add(start))
                    .fill(bytemuck::cast_slice_mut::<_, u32>(block));
                let (low, high, highest) = (f64::from(min), f64::from(max), below(max).max(min));
                let (middle, step) = ((low + high) / 2.0, (high - low) / 2f64.powi(32));
                for value in block {
                    let random = (middle + step * f64::from(value.to_bits() as i32)) as f32;
                    let random = if random < highest { random } else { highest };
                    *value = if random > min { random } else { min };
                }
                Ok(())
            }
        }
    }

    /// The lowest and highest finite values of a file, which takes a pass over it.
    pub fn extent(&self, progress: &ProgressBar) -> Result<Option<[f32; 2]>> {
        let Self::File(array) = self else {
            return Ok(None);
        };
        let extent_of = |buffer: &mut Vec<f32>, index: u64| {
            let start = index * BLOCK as u64;
            buffer.resize((array.length() - start).min(BLOCK as u64) as usize, 0.0);
            self.fill_block(start, buffer)?;
            progress.inc(buffer.len() as u64);
            Ok(finite_extent(buffer))
        };
        let union = |a: Option<[f32; 2]>, b: Option<[f32; 2]>| {
            Ok(a.into_iter().chain(b).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]))
        };
        let blocks = 0..array.length().div_ceil(BLOCK as u64);
        blocks.into_par_iter().map_init(Vec::new, extent_of).try_reduce(|| None, union)
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Random { seed, .. } => write!(f, "uniform random, seed {seed}"),
            Self::File(array) => array.path().display().fmt(f),
        }
    }
}

/// By keys, because the compiler vectorises the minimum of integers and not that of floats.
fn finite_extent(values: &[f32]) -> Option<[f32; 2]> {
    let (mut lowest, mut highest) = (i32::MAX, i32::MIN);
    for &value in values {
        lowest = lowest.min(if value.is_finite() { key(value) } else { i32::MAX });
        highest = highest.max(if value.is_finite() { key(value) } else { i32::MIN });
    }
    (lowest <= highest).then(|| [from_key(lowest), from_key(highest)])
}
