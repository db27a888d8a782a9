//! The host's own count, to check the device's against.

use anyhow::{Result, bail};
use rayon::prelude::*;

use crate::guide::Guide;

/// Bytes for the counters of all threads together.
const BUDGET: usize = 1 << 28;

pub struct Reference<'a> {
    fences: Vec<f32>,
    guide: &'a Guide,
    /// For each thread, a counter for each bin and one on each side.
    rows: Vec<Vec<u64>>,
}

impl<'a> Reference<'a> {
    pub fn new(edges: &[f32], guide: &'a Guide, length: u64) -> Self {
        let slots = edges.len() + 1;
        // A thread is worth its row only if it has more values than counters.
        let worthwhile = (length / slots.max(1 << 16) as u64).min(rayon::current_num_threads() as u64);
        let threads = (worthwhile as usize).min(BUDGET / size_of::<u64>() / slots).max(1);
        Self { fences: fences(edges), guide, rows: (0..threads).map(|_| vec![0; slots]).collect() }
    }

    pub fn count(&mut self, values: &[f32]) {
        let share = values.len().div_ceil(self.rows.len()).max(1);
        self.rows.par_iter_mut().zip(values.par_chunks(share)).for_each(|(row, values)| {
            let (row, fences, mut guesses) = (&mut row[..], &self.fences[..], [0; 512]);
            for block in values.chunks(guesses.len()) {
                self.guide.first_slots(block, &mut guesses);
                for (&value, &guess) in block.iter().zip(&guesses) {
                    row[slot(fences, guess as u32 as usize, value)] += 1;
                }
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

/// The edges, padded so that every slot has a fence below it and two above.
fn fences(edges: &[f32]) -> Vec<f32> {
    [&[f32::NEG_INFINITY], edges, &[f32::INFINITY; 2]].concat()
}

/// The number of edges at or below `value`, by IEEE comparison. `guess` only saves time: any guess
/// gives the same answer, so a fault in the guide cannot hide one on the device.
#[inline]
fn slot(fences: &[f32], guess: usize, value: f32) -> usize {
    if let Some(&[first, second, third]) = fences.get(guess..guess + 3) {
        if first <= value && third > value {
            return guess + usize::from(second <= value);
        }
    }
    search(fences, guess, value)
}

/// Looks ever further above `guess`, then bisects.
#[cold]
fn search(fences: &[f32], guess: usize, value: f32) -> usize {
    let at_or_below = |fence: &f32| *fence <= value;
    let start = if fences.get(guess).is_some_and(at_or_below) { guess } else { 0 };
    let mut reach = 4;
    while fences.get(start + reach).is_some_and(at_or_below) {
        reach *= 2;
    }
    let slot = start + fences[start + 1..fences.len().min(start + reach)].partition_point(at_or_below);
    slot.min(fences.len() - 3)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_guess_gives_the_same_slot() {
        let edges = [f32::NEG_INFINITY, -1.0, 0.0, 0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, f32::INFINITY];
        for value in edges.into_iter().chain([f32::NAN, -0.0, -5.0, 0.5, 9.0]) {
            let expected = edges.iter().filter(|&&edge| edge <= value).count();
            for guess in 0..20 {
                assert_eq!(slot(&fences(&edges), guess, value), expected, "{value} from {guess}");
            }
        }
    }

    #[test]
    fn a_wrong_count_fails() {
        let edges = [0.0, 1.0, 2.0];
        let guide = Guide::new(&edges, 16);
        let mut reference = Reference::new(&edges, &guide, 3);
        reference.count(&[0.0, 1.0, 1.5]);
        assert!(reference.verify(&[1, 2]).is_ok());
        assert!(reference.verify(&[1, 3]).unwrap_err().to_string().contains("bin 1 has 3"));
    }
}
