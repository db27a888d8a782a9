//! Counting as often as the user asks, with verification and timing.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use indicatif::ProgressBar;

use crate::bins::Reference;

/// What the host does with each part of the input, while the device is busy with it.
pub type Meanwhile<'a> = &'a mut dyn FnMut(&[u8]);

/// The counts, and the median times.
pub struct Outcome {
    pub counts: Vec<u64>,
    pub kernel_time: Duration,
    pub total_time: Duration,
}

/// Calls `count`, which gives the counts and the kernel time, `repeat` times. The first counts must
/// equal the reference, if there is one, and the others the first. `progress` is in bytes.
pub fn run(
    repeat: u32,
    mut reference: Option<Box<dyn Reference + '_>>,
    progress: ProgressBar,
    mut count: impl FnMut(Meanwhile) -> Result<(Vec<u64>, Duration)>,
) -> Result<Outcome> {
    let (mut first, mut kernel_times, mut total_times) = (None, Vec::new(), Vec::new());
    for _ in 0..repeat {
        let began = Instant::now();
        let (counts, kernel_time) = count(&mut |values| {
            reference.iter_mut().for_each(|reference| reference.count(values));
            progress.inc(values.len() as u64);
        })?;
        total_times.push(began.elapsed());
        kernel_times.push(kernel_time);
        reference.take().map_or(Ok(()), |reference| reference.verify(&counts))?;
        match &first {
            None => first = Some(counts),
            Some(first) => ensure!(*first == counts, "a repeated count differs from the first"),
        }
    }
    Ok(Outcome {
        counts: first.unwrap_or_default(),
        kernel_time: median(kernel_times),
        total_time: median(total_times),
    })
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    (times[(times.len() - 1) / 2] + times[times.len() / 2]) / 2
}
