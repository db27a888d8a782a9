//! The bins, and all that depends on the type of the values, behind one interface.

mod edges;
mod even;
mod reference;

use anyhow::Result;
use indicatif::ProgressBar;

pub use edges::Wanted;
pub use reference::Reference;

use crate::data::{Array, Edge, Value, with_type};
use crate::guide::{Keys, Search};

pub trait Bins {
    /// The lower edge of a bin, or the upper edge of the bin before.
    fn edge(&self, index: usize) -> String;
    /// A range for random values: the finite edges, or the default.
    fn range(&self) -> [f32; 2];
    /// The edges as the device sees them.
    fn keys(&self) -> Keys;
    /// An empty count on the host, for about `length` values. `guesses` only make it faster.
    fn reference<'a>(&self, length: u64, guesses: Option<&'a Search>) -> Box<dyn Reference + 'a>;
}

/// Bins for the values of `array`, or for random ones. Finding their range moves `progress`.
pub fn new(wanted: &Wanted, array: Option<&Array>, progress: &ProgressBar) -> Result<Box<dyn Bins>> {
    fn typed<T: Value>(wanted: &Wanted, array: Option<&Array>, progress: &ProgressBar) -> Result<Box<dyn Bins>> {
        Ok(Box::new(Edges::<T>(wanted.edges::<T>(array, progress)?)))
    }
    with_type!(array.map_or(f32::FORMAT, |array| array.format), typed(wanted, array, progress))
}

struct Edges<T: Value>(Vec<T::Edge>);

impl<T: Value> Bins for Edges<T> {
    fn edge(&self, index: usize) -> String {
        self.0[index].text()
    }

    fn range(&self) -> [f32; 2] {
        let finite = self.0.iter().map(|edge| edge.number().nearest() as f32).filter(|edge| edge.is_finite());
        let [low, high] = edges::DEFAULT_RANGE.map(f32::from);
        [finite.clone().next().unwrap_or(low), { finite }.next_back().unwrap_or(high)]
    }

    fn keys(&self) -> Keys {
        Keys::new::<T>(&self.0)
    }

    fn reference<'a>(&self, length: u64, guesses: Option<&'a Search>) -> Box<dyn Reference + 'a> {
        Box::new(reference::HostCount::<T>::new(&self.0, length, guesses))
    }
}
