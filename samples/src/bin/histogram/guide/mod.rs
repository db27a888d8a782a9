//! What takes the kernel from a value to its slot, and the host from the slots to the bins.

mod map;
mod search;

pub use search::Search;

use crate::data::{Edge, Format, Value};

/// The edges as keys: signed integers that order as the values do, whatever their type.
pub struct Keys {
    pub format: Format,
    pub bins: usize,
    /// For each edge, the least key at or above it. Edges above every value are left out.
    pub edges: Vec<i64>,
    /// For a type of at most 16 bits, the key of each bit pattern.
    patterns: Vec<i64>,
    zero: i64,
}

impl Keys {
    pub fn new<T: Value>(edges: &[T::Edge]) -> Self {
        let format = T::FORMAT;
        let least = -1 << (format.key_bits() - 1);
        let keys = edges.iter().map(|edge| edge.key(format).max(least));
        let key = |value: T::Edge| value.key(format) as i64;
        Self {
            format,
            bins: edges.len() - 1,
            edges: keys.take_while(|&key| key <= !least).map(|key| key as i64).collect(),
            patterns: if format.bits <= 16 { T::patterns().map(key).collect() } else { Vec::new() },
            zero: key(T::zeroed().into()),
        }
    }

    /// The number of edges at or below a key.
    fn slot(&self, key: i64) -> usize {
        self.edges.partition_point(|&edge| edge <= key)
    }
}

/// What the device's counters stand for.
pub enum Slots {
    /// One for each bin, and one on each side.
    Bins(Search),
    /// One for each bit pattern of a type of at most 16 bits, so that no edge is ever read.
    Patterns,
    /// One for each pair of bytes, which halves the additions.
    Pairs,
}

pub struct Guide {
    pub keys: Keys,
    pub slots: Slots,
}

impl Guide {
    pub fn search(&self) -> Option<&Search> {
        if let Slots::Bins(search) = &self.slots { Some(search) } else { None }
    }

    /// The least key of each slot, in the kernel's type.
    pub fn bounds(&self) -> Vec<u8> {
        let edges = if self.search().is_some() { &self.keys.edges[..] } else { &[] };
        match self.keys.format.key_bits() {
            32 => {
                [i32::MIN].into_iter().chain(edges.iter().map(|&key| key as i32)).flat_map(i32::to_ne_bytes).collect()
            }
            _ => [&i64::MIN].into_iter().chain(edges).flat_map(|key| key.to_ne_bytes()).collect(),
        }
    }

    /// The bits that the kernel takes as one value.
    pub fn value_bits(&self) -> usize {
        if let Slots::Pairs = self.slots { 16 } else { self.keys.format.bits as usize }
    }

    pub fn slot_count(&self) -> usize {
        match self.slots {
            Slots::Bins(_) => self.keys.bins + 2,
            Slots::Patterns | Slots::Pairs => 1 << self.value_bits(),
        }
    }

    /// Adds the device's `counters` to `counts`, less the zeros that filled up the last tile.
    pub fn add(&self, counters: &[u32], padding: u64, counts: &mut [u64]) {
        let mut add = |slot: usize, amount: u64| {
            if let Some(count) = counts.get_mut(slot.wrapping_sub(1)) {
                *count = count.wrapping_add(amount);
            }
        };
        let mut patterns = vec![0; self.keys.patterns.len()];
        for (slot, &counter) in counters[..self.slot_count()].iter().enumerate() {
            match self.slots {
                Slots::Bins(_) => add(slot, counter.into()),
                Slots::Patterns => patterns[slot] = counter.into(),
                Slots::Pairs => {
                    [slot % 256, slot / 256].into_iter().for_each(|byte| patterns[byte] += u64::from(counter))
                }
            }
        }
        for (&key, amount) in self.keys.patterns.iter().zip(patterns).filter(|&(_, amount)| amount != 0) {
            add(self.keys.slot(key), amount);
        }
        add(self.keys.slot(self.keys.zero), padding.wrapping_neg());
    }
}
