//! The edges of the bins: read from a file, or spread evenly over a range.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use samples::WrongUsage;

use crate::key::above;
use crate::npy::Array;
use crate::number::Rounding;

pub const MOST_BINS: usize = 1 << 24;
pub const DEFAULT_RANGE: [f64; 2] = [-100.0, 100.0];

/// Reads and checks uneven edges.
pub fn read(path: &Path) -> Result<Vec<f32>> {
    let array = Array::open(path)?;
    checked(&array).with_context(|| path.display().to_string())
}

fn checked(array: &Array) -> Result<Vec<f32>> {
    let length = array.length();
    ensure!(array.is_flat(), "the edges must be an array of one dimension");
    ensure!(length >= 2, "a bin needs two edges, and the file has {length}");
    ensure!(length <= MOST_BINS as u64 + 1, "{} bins are too many: the most is {MOST_BINS}", length - 1);
    let mut edges = vec![0.0; length as usize];
    array.read(0, &mut edges, Rounding::Nearest)?;
    if let Some(index) = edges.iter().position(|edge| edge.is_nan()) {
        bail!("edge {index} is NaN");
    }
    if let Some(index) = edges.windows(2).position(|pair| pair[0] > pair[1]) {
        bail!("the edges are not sorted: edge {} is {:?}, after {:?}", index + 1, edges[index + 1], edges[index]);
    }
    Ok(edges)
}

/// Refuses a range that holds no `f32`.
pub fn check_range(min: f64, max: f64) -> Result<(), WrongUsage> {
    if min >= max {
        Err(WrongUsage(format!("the range is empty: --min ({min:?}) must be below --max ({max:?})")))
    } else if min as f32 == max as f32 {
        Err(WrongUsage(format!("the range is empty: --min ({min:?}) and --max ({max:?}) are the same 32-bit float")))
    } else {
        Ok(())
    }
}

/// Even edges from `min` to `max`. An end that is not given comes from `extent`, the lowest and
/// highest values that the bins must hold, or else is the default.
pub fn even(bins: usize, min: Option<f64>, max: Option<f64>, extent: Option<[f32; 2]>) -> Result<Vec<f32>> {
    let [low, high] = extent.map_or(DEFAULT_RANGE, range_around);
    let (low, high) = (min.unwrap_or(low), max.unwrap_or(high));
    check_range(low, high)?;
    let edge = |index: usize| (low + (high - low) * index as f64 / bins as f64) as f32;
    let mut edges: Vec<f32> = (0..=bins).map(edge).collect();
    if let (None, Some([_, highest])) = (max, extent) {
        // The width of a range from -1e30 to 1 loses the 1, even in `f64`.
        edges[bins] = edges[bins].max(above(highest));
    }
    Ok(edges)
}

fn range_around([lowest, highest]: [f32; 2]) -> [f64; 2] {
    // 2^128 stands in for infinity, to which it rounds.
    let past = f64::from(above(highest)).min(2f64.powi(128));
    // A single value gets a range of width 1, as in NumPy.
    let margin = if lowest == highest { 0.5 } else { 0.0 };
    [f64::from(lowest) - margin, past.max(f64::from(highest) + margin)]
}
