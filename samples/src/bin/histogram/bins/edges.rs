//! The edges that the user asks for: from a file, or even over a range.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::builder::RangedU64ValueParser;
use indicatif::ProgressBar;
use samples::WrongUsage;

use super::even::{Decimal, spread};
use crate::data::{Array, Edge, Kind, Number, Value, extent};

const MOST_BINS: usize = 1 << 24;
pub const DEFAULT_RANGE: [i8; 2] = [-100, 100];

/// The options that choose the edges.
#[derive(clap::Args, Debug)]
#[command(about = None, long_about = None)]
pub struct Wanted {
    /// Number of even bins
    #[arg(short, long, default_value_t = 100, value_parser = RangedU64ValueParser::<usize>::new().range(1..=MOST_BINS as u64))]
    bins: usize,
    /// Lowest edge [default: -100, or a file's least finite value]
    #[arg(long, allow_hyphen_values = true)]
    min: Option<Decimal>,
    /// Highest edge [default: 100, or just above a file's greatest finite value]
    #[arg(long, allow_hyphen_values = true)]
    max: Option<Decimal>,
    /// Take the edges from a NumPy array instead
    #[arg(long, value_name = "FILE.npy", conflicts_with_all = ["bins", "min", "max"])]
    edges: Option<PathBuf>,
}

impl Wanted {
    pub(super) fn edges<T: Value>(&self, array: Option<&Array>, progress: &ProgressBar) -> Result<Vec<T::Edge>> {
        if let Some(path) = &self.edges {
            // A `longdouble` value is rounded down, and must stay on an edge that it equals.
            let numbers = read(path, !array.is_some_and(Array::is_long_double))?;
            return Ok(numbers.into_iter().map(Edge::at_or_above).collect());
        }
        for (option, end) in [("--min", &self.min), ("--max", &self.max)] {
            let is_single = T::FORMAT.kind == Kind::Float && T::FORMAT.bits < 64;
            if is_single && end.as_ref().is_some_and(|end| (end.nearest() as f32).is_infinite()) {
                bail!(WrongUsage(format!("{option} is not a finite 32-bit float, as edges for these values are")));
            }
        }
        match array.filter(|_| self.min.is_none() || self.max.is_none()) {
            Some(array) => match extent::<T>(array, progress)? {
                Some(extent) => self.around::<T>(extent.map(Into::into), &array.path),
                None => self.between::<T>(),
            },
            None => self.between::<T>(),
        }
    }

    /// Even edges between the ends that are given, or the default ones.
    fn between<T: Value>(&self) -> Result<Vec<T::Edge>> {
        let [low, high] = DEFAULT_RANGE.map(|end| Decimal::exactly(Number::Integer(end.into())));
        let (min, max) = (self.min.as_ref().unwrap_or(&low), self.max.as_ref().unwrap_or(&high));
        ensure!(min < max, WrongUsage(format!("the range is empty: --min ({min}) must be below --max ({max})")));
        Ok(spread(min, max, self.bins, T::FORMAT))
    }

    /// Even edges where the values supply one end or both.
    fn around<T: Value>(&self, [least, greatest]: [T::Edge; 2], path: &Path) -> Result<Vec<T::Edge>> {
        let refusal =
            |end: String, value: T::Edge| WrongUsage(format!("{end} of {}, {}", path.display(), value.text()));
        if let Some(min) = self.min.as_ref().filter(|min| min.edge::<T::Edge>(T::FORMAT) > greatest) {
            bail!(refusal(format!("no value would be counted: --min ({min}) is above the greatest value"), greatest));
        }
        if let Some(max) = self.max.as_ref().filter(|max| max.edge::<T::Edge>(T::FORMAT) <= least) {
            bail!(refusal(format!("no value would be counted: --max ({max}) is not above the least value"), least));
        }
        // A single value gets a range of width 1, as in NumPy.
        let halves = i8::from(least == greatest);
        let min = self.min.clone().unwrap_or(Decimal::exactly(least.number()).plus_halves(-halves));
        let max = self.max.clone().unwrap_or(Decimal::exactly(greatest.number()).plus_halves(halves));
        let mut edges = spread(&min, &max, self.bins, T::FORMAT);
        if self.max.is_none() && edges[self.bins] <= greatest {
            edges[self.bins] = greatest.above();
        }
        Ok(edges)
    }
}

fn read(path: &Path, round_up: bool) -> Result<Vec<Number>> {
    let array = Array::open(path)?;
    let name = || path.display().to_string();
    check_shape(&array).with_context(name)?;
    let edges = array.numbers(round_up)?;
    check_order(&edges).with_context(name)?;
    Ok(edges)
}

fn check_shape(array: &Array) -> Result<()> {
    let length = array.length;
    ensure!(array.is_flat(), "the edges must be an array of one dimension");
    ensure!(length >= 2, "a bin needs two edges, and the file has {length}");
    ensure!(length <= MOST_BINS as u64 + 1, "{} bins are too many: the most is {MOST_BINS}", length - 1);
    Ok(())
}

fn check_order(edges: &[Number]) -> Result<()> {
    if let Some(index) = edges.iter().position(|edge| edge.nearest().is_nan()) {
        bail!("edge {index} is NaN");
    }
    if let Some(index) = edges.windows(2).position(|pair| pair[0] > pair[1]) {
        bail!("the edges are not sorted: edge {} is {}, after {}", index + 1, edges[index + 1], edges[index]);
    }
    Ok(())
}
