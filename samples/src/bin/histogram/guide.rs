//! What takes the kernel from a value to the few edges that it must be compared with.
//!
//! The device's arithmetic only guesses. Everything here allows for its worst error, so the
//! comparisons that follow give the same slot as a search of all the edges.

use std::ops::{Range, RangeInclusive};

use crate::key::kernel_key;

/// A table entry keeps the depth of its search in these low bits, and its first slot above them.
const DEPTH_BITS: u32 = 5;
const MOST_CELLS: usize = 1 << 22;

/// From a value to a cell, along a straight line or, for edges that spread over many powers of
/// two, by its key. The same as `Map` in the kernel.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Map {
    origin: f32,
    scale: f32,
    low: f32,
    high: f32,
    bias: i32,
    shift: i32,
    /// With even edges, a position whose fraction is below this may lie on either side of one.
    doubt: i32,
    by_key: i32,
    low_key: i32,
    high_key: i32,
    last_slot: i32,
}

/// The edges in the form that the kernel reads.
pub struct Guide {
    pub map: Map,
    /// Whether the cells are the slots themselves, so that no table is needed.
    pub even: bool,
    /// The key of each edge, between the lowest and the highest integer.
    pub bounds: Vec<i32>,
    /// For each cell, where to search.
    pub cells: Vec<i32>,
}

impl Guide {
    /// `cells` is the size of table to aim for if the edges are uneven.
    pub fn new(edges: &[f32], cells: usize) -> Self {
        let keys = edges.iter().map(|&edge| kernel_key(edge));
        let bounds = [i32::MIN].into_iter().chain(keys).chain([i32::MAX]).collect();
        let (map, even, cells) = match Map::even(edges) {
            Some(map) => (map, true, vec![0]),
            None => {
                let (map, cells) = best_table(edges, cells.min(MOST_CELLS));
                (map, false, cells)
            }
        };
        let map = Map { last_slot: edges.len() as i32, ..map };
        Self { map, even, bounds, cells }
    }

    /// Where the kernel would start its search for each of `values`.
    pub fn first_slots(&self, values: &[f32], slots: &mut [i32]) {
        let map = self.map;
        let pairs = slots.iter_mut().zip(values);
        if self.even {
            pairs.for_each(|(slot, &value)| *slot = (map.position(value) - map.doubt) >> map.shift);
        } else {
            // Two loops, so that the first is vectorised.
            pairs.for_each(|(slot, &value)| *slot = map.cell(value) as i32);
            slots[..values.len()].iter_mut().for_each(|slot| *slot = self.cells[*slot as usize] >> DEPTH_BITS);
        }
    }
}

impl Map {
    /// A line that cuts `span` into cells 1 to `divisions`, with one more cell on each side.
    /// Positions are in fixed point, and use all of 30 bits.
    fn line(span: Range<f32>, divisions: usize) -> Option<Self> {
        let shift = 30 - (divisions + 2).next_power_of_two().ilog2();
        let unit = f64::from(1 << shift);
        let (start, end) = (f64::from(span.start), f64::from(span.end));
        // Rounding errors grow with the distance from the origin, so it is in the middle.
        let origin = ((start + end) / 2.0) as f32;
        let scale = (unit * divisions as f64 / (end - start)) as f32;
        if !scale.is_normal() || !(span.start - origin).is_finite() || !(span.end - origin).is_finite() {
            return None;
        }
        let bias = (unit + (f64::from(origin) - start) * f64::from(scale)).round();
        Some(Self {
            origin,
            scale,
            low: (0.625 * unit - bias) as f32,
            high: ((divisions as f64 + 1.625) * unit - bias) as f32,
            bias: bias as i32,
            shift: shift as i32,
            ..Self::default()
        })
    }

    /// A line whose cells are the bins, if every edge is close to its place on it.
    fn even(edges: &[f32]) -> Option<Self> {
        let bins = edges.len() - 1;
        let line = Self::line(edges[0]..edges[bins], bins)?;
        let unit = f64::from(1 << line.shift);
        let misplacement = |(index, &edge)| (line.exact_position(edge) - (index + 1) as f64 * unit).abs();
        let worst = edges.iter().enumerate().map(misplacement).fold(0.0, f64::max);
        let error = (worst + line.error()).ceil();
        // Shifted up by the error, an edge can only land in the first `2 * error` of its cell,
        // and the clamped ends, at 5/8 of a cell, stay clear of that and of the next cell.
        (error < unit / 4.0).then(|| Self { bias: line.bias + error as i32, doubt: 2 * error as i32 + 1, ..line })
    }

    /// At most `cells` cells that each hold the same number of floats.
    fn keyed(span: Range<f32>, cells: usize) -> Self {
        let (low_key, high_key) = (kernel_key(span.start) - 1, kernel_key(span.end));
        let shift = (low_key.abs_diff(high_key) as usize).div_ceil(cells).next_power_of_two().ilog2().min(30) as i32;
        // One more cell on each side, so that most values outside the span need no search.
        let low_key = low_key.saturating_sub(1 << shift);
        // The table ends with infinity's cell, so the keys of NaNs are clamped into that.
        let high_key = high_key.saturating_add(1 << shift).min(kernel_key(f32::INFINITY));
        Self { by_key: 1, low_key, high_key, shift, bias: -(low_key >> shift), ..Self::default() }
    }

    /// The kernel's `positions_of`.
    #[inline]
    fn position(&self, value: f32) -> i32 {
        let scaled = (value - self.origin) * self.scale;
        let scaled = if scaled > self.low { scaled } else { self.low };
        let scaled = if scaled < self.high { scaled } else { self.high };
        // SAFETY: it lies between `low` and `high`, which fit in 31 bits. `as` is not vectorised.
        self.bias + unsafe { scaled.to_int_unchecked::<i32>() }
    }

    #[inline]
    fn cell(&self, value: f32) -> usize {
        match self.by_key {
            0 => (self.position(value) >> self.shift) as usize,
            _ => ((kernel_key(value).clamp(self.low_key, self.high_key) >> self.shift) + self.bias) as usize,
        }
    }

    fn exact_position(&self, value: f32) -> f64 {
        (f64::from(value) - f64::from(self.origin)) * f64::from(self.scale) + f64::from(self.bias)
    }

    /// The furthest that a device's position can be from the exact one, on any rounding mode.
    fn error(&self) -> f64 {
        // The subtraction and the product are each off by less than one part in 2^23.
        let rounding = f64::from(self.high.max(-self.low)) * 2.001 * f64::from(f32::EPSILON);
        // The value, the origin and their difference may each be flushed to zero.
        let flushing = 3.0 * f64::from(f32::MIN_POSITIVE) * f64::from(self.scale);
        // The conversion truncates, and one more unit covers this module's own `f64` arithmetic.
        rounding + flushing + 2.0
    }

    /// The cells in which values on both sides of `edge` may land.
    fn cells_around(&self, edge: f32) -> RangeInclusive<usize> {
        if self.by_key != 0 {
            return self.cell(edge)..=self.cell(edge);
        }
        let [low, high] = [self.low, self.high].map(|end| f64::from(end as i32 + self.bias));
        let cell = |position: f64| position.clamp(low, high) as usize >> self.shift;
        let (position, error) = (self.exact_position(edge), self.error());
        // Further out than this, the device's subtraction may overflow.
        let reach = f64::from(f32::MAX);
        let [least, most] = [-reach, reach].map(|end| end * f64::from(self.scale) + f64::from(self.bias));
        let first = if position <= least { low } else { position.min(most) - error };
        let last = if position >= most { high } else { position.max(least) + error };
        cell(first)..=cell(last)
    }

    /// For each cell, the edges that are surely below it and the search that covers the doubtful.
    fn table(&self, edges: &[f32]) -> Vec<i32> {
        let cells = self.cell(f32::INFINITY) + 1;
        let mut counts = vec![[0u32; 2]; cells + 1];
        for &edge in edges {
            let around = self.cells_around(edge);
            counts[around.end() + 1][0] += 1;
            counts[*around.start()][1] += 1;
        }
        let (mut passed, mut reached) = (0, 0);
        let entry = |[passing, reaching]: &[u32; 2]| {
            passed += passing;
            reached += reaching;
            (passed << DEPTH_BITS | (u32::BITS - (reached - passed).leading_zeros())) as i32
        };
        counts[..cells].iter().map(entry).collect()
    }
}

fn depth(entry: i32) -> u32 {
    entry as u32 % (1 << DEPTH_BITS)
}

/// Of the two maps, the one whose searches are shorter for values spread like the edges.
fn best_table(edges: &[f32], cells: usize) -> (Map, Vec<i32>) {
    // The outermost edges are often infinite, huge or zero, unlike the rest.
    let inset = usize::from(edges.len() > 3);
    let span = edges[inset]..edges[edges.len() - 1 - inset];
    let maps = Map::line(span.clone(), cells).into_iter().chain([Map::keyed(span, cells)]);
    let tables = maps.map(|map| (map, map.table(edges)));
    let steps = |(map, table): &(Map, Vec<i32>)| -> u64 {
        edges.iter().map(|&edge| u64::from(depth(table[map.cell(edge)]))).sum()
    };
    tables.min_by_key(steps).expect("there is always a keyed map")
}

#[cfg(test)]
mod tests;
