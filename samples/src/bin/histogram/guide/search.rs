//! From a position to the few edges that a value must be compared with.

use rayon::prelude::*;

use super::Keys;
use super::map::{Map, Ruler};
use crate::data::{Edge, Format, Kind, Value};

/// A cell keeps the depth of its search in these low bits, and its first slot above them.
const DEPTH_BITS: u32 = 5;
const MOST_CELLS: usize = 1 << 22;

pub struct Search {
    ruler: Ruler,
    /// For each position, where to search. With even edges the position itself tells.
    pub cells: Option<Vec<i32>>,
}

impl Search {
    /// `cells` is the size of table to aim for if the edges are uneven.
    pub fn new(keys: &Keys, cells: usize) -> Self {
        let mut search = Self::even(keys).unwrap_or_else(|| Self::uneven(keys, cells.min(MOST_CELLS)));
        search.ruler.map.last_slot = keys.edges.len() as i32;
        search
    }

    pub fn map(&self) -> Map {
        self.ruler.map
    }

    pub fn is_even(&self) -> bool {
        self.cells.is_none()
    }

    pub fn is_logarithmic(&self) -> bool {
        self.ruler.logarithmic
    }

    /// Where the kernel would start its search for each of `values`.
    pub fn first_slots<T: Value>(&self, values: &[T], slots: &mut [u32]) {
        // With the format a constant, the compiler leaves out the other types.
        let ruler = Ruler { format: T::FORMAT, ..self.ruler };
        for (slot, &value) in slots.iter_mut().zip(values) {
            let position = ruler.position(T::Edge::from(value).key(T::FORMAT) as i64);
            *slot = ((position - i64::from(ruler.map.doubt)) >> ruler.map.shift) as u32;
        }
        if let Some(cells) = &self.cells {
            slots[..values.len()].iter_mut().for_each(|slot| *slot = cells[*slot as usize] as u32 >> DEPTH_BITS);
        }
    }

    fn even(keys: &Keys) -> Option<Self> {
        let [_, .., last] = keys.edges[..] else { return None };
        // The last edge may have been raised to hold the greatest value.
        let rulers = [last, last.saturating_sub(1)].into_par_iter().filter_map(|last| line(keys, last));
        Some(Self { ruler: rulers.min_by_key(|ruler| ruler.map.doubt)?, cells: None })
    }

    /// Of the two kinds of ruler, the one whose searches are shorter for values spread like the edges.
    fn uneven(keys: &Keys, cells: usize) -> Self {
        // The outermost edges are often infinite, huge or zero, unlike the rest.
        let span = match keys.edges[..] {
            [_, first, .., last, _] | [first, .., last] => [first, last],
            _ => [keys.edges.first().copied().unwrap_or(0); 2],
        };
        let tables = [false, true].into_par_iter().map(|logarithmic| {
            // Two more cells on each side, so that most values outside the span need no search.
            let mut ruler = Ruler::new(keys.format, logarithmic, span, 2.0 / cells as f64);
            ruler.map.scale = (((cells as u64) << 32) / u64::from(ruler.fraction(i64::MAX)).max(1 << 31)) as u32;
            (ruler, table(&ruler, &keys.edges))
        });
        let steps = |(ruler, table): &(Ruler, Vec<i32>)| -> u64 {
            keys.edges.iter().map(|&edge| table[ruler.position(edge) as usize] as u64 % (1 << DEPTH_BITS)).sum()
        };
        let (ruler, cells) = tables.min_by_key(steps).expect("there are two");
        Self { ruler, cells: Some(cells) }
    }
}

/// The positions just below an edge and at it. No key is below the least of all.
fn around(ruler: &Ruler, edge: i64) -> (Option<i64>, i64) {
    let has_below = edge > i64::MIN >> (64 - ruler.format.key_bits());
    (has_below.then(|| ruler.position(edge - 1)), ruler.position(edge))
}

/// A ruler whose whole positions are the slots, if the edges lie evenly on the way to `last`.
fn line(keys: &Keys, last: i64) -> Option<Ruler> {
    let (edges, bins) = (&keys.edges, keys.edges.len() - 1);
    let mut ruler = Ruler::new(keys.format, false, [edges[0], edges[bins]], 0.375 / bins as f64);
    let shift = 30 - (bins + 2).next_power_of_two().ilog2();
    let width = ruler.fraction(last).saturating_sub(ruler.fraction(edges[0]));
    ruler.map.scale = ((bins as u64) << (shift + 32)).checked_div(width.into())?.try_into().ok()?;

    // Raise the positions until each edge reaches its slot. Keys below an edge may then reach it too,
    // and if those take up half a bin the edges are not even.
    let (mut bias, mut overshoot) = (i64::MIN, i64::from(i32::MIN));
    for (&edge, slot) in edges.iter().zip(1..) {
        let (below, at) = around(&ruler, edge);
        bias = bias.max((slot << shift) - at);
        overshoot = below.map_or(overshoot, |below| overshoot.max(below + 1 - (slot << shift)));
        if bias + overshoot >= 1 << shift >> 1 {
            return None;
        }
    }
    let doubt = (bias + overshoot).max(0);
    let [low, high] = [i64::MIN, i64::MAX].map(|key| ruler.position(key) + bias);
    let slots = [low - doubt, low, high - doubt, high].map(|position| position >> shift);
    let last_slot = edges.len() as i64;
    let fits = match keys.format {
        // These are clamped as floats, which can put a NaN at the wrong end for a search.
        Format { kind: Kind::Float, bits: 32 } => slots == [0, 0, last_slot, last_slot],
        _ => slots[0] >= 0 && slots[3] <= last_slot,
    };
    (ruler.map.bias, ruler.map.shift, ruler.map.doubt) = (bias as i32, shift as i32, doubt as i32);
    fits.then_some(ruler)
}

/// For each cell, the edges that are surely below it and the search that covers the doubtful.
fn table(ruler: &Ruler, edges: &[i64]) -> Vec<i32> {
    let cells = ruler.position(i64::MAX) as usize + 1;
    let mut counts = vec![[0u32; 2]; cells + 1];
    for &edge in edges {
        let (below, at) = around(ruler, edge);
        counts[below.map_or(0, |below| below as usize + 1)][0] += 1;
        counts[at as usize][1] += 1;
    }
    let (mut passed, mut reached) = (0_u32, 0_u32);
    let entry = |[passing, reaching]: &[u32; 2]| {
        passed += passing;
        reached += reaching;
        // More have passed than reached only in a cell between two neighbouring keys, where no value is.
        (passed << DEPTH_BITS | (u32::BITS - reached.saturating_sub(passed).leading_zeros())) as i32
    };
    counts[..cells].iter().map(entry).collect()
}
