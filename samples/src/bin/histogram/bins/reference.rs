//! The host's own count, to check the device's against. It compares values with edges as numbers.

use anyhow::{Result, bail};
use rayon::prelude::*;

use crate::data::{Edge, Kind, Value};
use crate::guide::Search;

/// Bytes for the counters of all threads together.
const BUDGET: usize = 1 << 28;

pub trait Reference {
    fn count(&mut self, values: &[u8]);
    /// Fails at the first bin where `counts` differs.
    fn verify(&self, counts: &[u64]) -> Result<()>;
}

pub struct HostCount<'a, T: Value> {
    fences: Vec<T::Edge>,
    /// Where to start looking, which wider types must have. Those of up to 16 bits are tallied first.
    guesses: Option<&'a Search>,
    /// For each thread, a counter for each slot or, without guesses, for each value.
    rows: Vec<Vec<u64>>,
}

impl<'a, T: Value> HostCount<'a, T> {
    pub fn new(edges: &[T::Edge], length: u64, guesses: Option<&'a Search>) -> Self {
        let guesses = guesses.filter(|_| T::FORMAT.bits > 16);
        let counters = if guesses.is_some() { edges.len() + 1 } else { 1 << T::FORMAT.bits };
        // A thread is worth its row only if it has more values than counters.
        let worthwhile = (length / counters.max(1 << 16) as u64).min(rayon::current_num_threads() as u64);
        let threads = (worthwhile as usize).min(BUDGET / size_of::<u64>() / counters).max(1);
        Self { fences: fences(edges), guesses, rows: (0..threads).map(|_| vec![0; counters]).collect() }
    }
}

impl<T: Value> Reference for HostCount<'_, T> {
    fn count(&mut self, values: &[u8]) {
        let share = (values.len() / size_of::<T>()).div_ceil(self.rows.len()).max(1) * size_of::<T>();
        self.rows.par_iter_mut().zip(values.par_chunks(share)).for_each(|(row, bytes)| match &self.guesses {
            None if size_of::<T>() == 1 => bytes.iter().for_each(|&byte| row[usize::from(byte)] += 1),
            None => bytemuck::cast_slice(bytes).iter().for_each(|&bits: &u16| row[usize::from(bits)] += 1),
            Some(search) => {
                let (row, fences, mut guesses) = (&mut row[..], &self.fences[..], [0; 512]);
                for block in bytemuck::cast_slice::<_, T>(bytes).chunks(guesses.len()) {
                    if T::FORMAT.kind == Kind::Float && search.is_even() {
                        interpolate(fences, block, &mut guesses);
                    } else {
                        search.first_slots(block, &mut guesses);
                    }
                    for (&value, &guess) in block.iter().zip(&guesses) {
                        row[slot(fences, guess as usize, value.into())] += 1;
                    }
                }
            }
        });
    }

    fn verify(&self, counts: &[u64]) -> Result<()> {
        let mut totals: Vec<u64> = (0..self.rows[0].len()).map(|i| self.rows.iter().map(|row| row[i]).sum()).collect();
        if self.guesses.is_none() {
            let of_each_value = std::mem::replace(&mut totals, vec![0; counts.len() + 2]);
            T::patterns().zip(of_each_value).for_each(|(value, total)| totals[slot(&self.fences, 0, value)] += total);
        }
        match counts.iter().zip(&totals[1..]).enumerate().find(|(_, (count, expected))| count != expected) {
            Some((bin, (count, expected))) => {
                bail!("verification failed: bin {bin} has {count} on the device and {expected} on the host")
            }
            None => Ok(()),
        }
    }
}

/// The edges, padded so that every slot has a fence below it and two above.
fn fences<E: Edge>(edges: &[E]) -> Vec<E> {
    let [below, above] = E::INFINITIES;
    [&[below], edges, &[above; 2]].concat()
}

/// Guesses for floats between even edges, in a loop that the compiler vectorises.
fn interpolate<T: Value>(fences: &[T::Edge], values: &[T], guesses: &mut [u32]) {
    let float = |edge: T::Edge| edge.number().nearest();
    let bins = fences.len() - 4;
    let (first, end) = (float(fences[1]), bins as f64 + 1.0);
    let scale = bins as f64 / (float(fences[bins + 1]) - first);
    for (guess, &value) in guesses.iter_mut().zip(values) {
        let position = (float(value.into()) - first) * scale;
        let position = if position > 0.0 { position } else { 0.0 };
        // Adding 2^52 leaves the nearest whole number in the last bits.
        *guess = (if position < end { position } else { end } + (1u64 << 52) as f64).to_bits() as u32;
    }
}

/// The number of edges at or below `value`. `guess` only saves time: any guess gives the same
/// answer, so a fault in the guide cannot hide one on the device.
#[inline]
fn slot<E: Edge>(fences: &[E], guess: usize, value: E) -> usize {
    if let Some(&[first, second, third]) = fences.get(guess..guess + 3) {
        if first <= value && third > value {
            return guess + usize::from(second <= value);
        }
    }
    search(fences, guess, value)
}

/// Looks ever further above `guess`, then bisects.
#[cold]
fn search<E: Edge>(fences: &[E], guess: usize, value: E) -> usize {
    let at_or_below = |fence: &E| *fence <= value;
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
    use crate::guide::Keys;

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

    fn accepts_only_1_and_2<T: Value>(edges: [T::Edge; 3], values: [T; 3]) {
        let guesses = Search::new(&Keys::new::<T>(&edges), 64);
        let mut reference = HostCount::<T>::new(&edges, 3, Some(&guesses));
        reference.count(bytemuck::cast_slice(&values));
        assert!(reference.verify(&[1, 2]).is_ok());
        assert!(reference.verify(&[1, 3]).unwrap_err().to_string().contains("bin 1 has 3"));
        assert!(reference.verify(&[0, 3]).is_err());
    }

    #[test]
    fn a_wrong_count_fails_however_close_the_values() {
        accepts_only_1_and_2([0.0, 1.0, 2.0], [0f32, 1.0, 1.5]);
        accepts_only_1_and_2([0.0, 0.1, 0.2], [0.09999999999999999f64, 0.1, 0.1]);
        accepts_only_1_and_2([0, (1 << 64) - 1, 1 << 64], [u64::MAX - 1, u64::MAX, u64::MAX]);
        accepts_only_1_and_2([-128, -127, 128], [-128i8, -127, 127]);
    }
}
