//! The host's own count, to check the device's against.

use anyhow::{Result, bail};
use rayon::prelude::*;

use crate::guide::Guide;

/// Bytes for the counters of all threads together.
const BUDGET: usize = 1 << 28;

pub struct Reference<'a> {
    edges: &'a [f32],
    guide: &'a Guide,
    /// For each thread, a counter for each bin and one on each side.
    rows: Vec<Vec<u64>>,
}

impl<'a> Reference<'a> {
    pub fn new(edges: &'a [f32], guide: &'a Guide, length: u64) -> Self {
        let slots = edges.len() + 1;
        // A thread is worth its row only if it has more values than counters.
        let worthwhile = (length / slots.max(1 << 16) as u64).min(rayon::current_num_threads() as u64);
        let threads = (worthwhile as usize).min(BUDGET / size_of::<u64>() / slots).max(1);
        Self { edges, guide, rows: (0..threads).map(|_| vec![0; slots]).collect() }
    }

    pub fn count(&mut self, values: &[f32]) {
        let share = values.len().div_ceil(self.rows.len()).max(1);
        self.rows.par_iter_mut().zip(values.par_chunks(share)).for_each(|(row, values)| {
            for &value in values {
                row[slot(self.edges, self.guide, value)] += 1;
            }
        });
    }

    /// Fails at the first bin where `counts` differs.
    pub fn verify(&self, counts: &[u64]) -> Result<()> {
        for (bin, &count) in counts.iter().enumerate() {
            let expected: u64 = self.rows.iter().map(|row| row[bin + 1]).sum();
            if count != expected {
                bail!("verification failed: bin {bin} has {count} on the device and {expected} on the host");
            }
        }
        Ok(())
    }
}

/// The number of edges at or below `value`. The guide only saves time: its answer counts when the
/// definition confirms it, so a fault in the guide cannot hide one on the device.
#[inline]
fn slot(edges: &[f32], guide: &Guide, value: f32) -> usize {
    let at_or_below = |edge: &f32| *edge <= value;
    let (first, last) = guide.candidates(value).into_inner();
    let slot = first + edges[first..last].partition_point(at_or_below);
    let confirmed = edges[..slot].last().is_none_or(at_or_below) && !edges.get(slot).is_some_and(at_or_below);
    if confirmed { slot } else { edges.partition_point(at_or_below) }
}
