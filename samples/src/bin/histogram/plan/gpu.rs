//! Large work-groups, which share the widest counters that fit in their local memory.

use super::{Kernel, Limits, MANY_EDGES, Shape};
use crate::data::Kind;
use crate::guide::{Guide, Keys, Search, Slots};

const SOURCE: &[&str] = &[
    include_str!("../kernel/common.cl"),
    include_str!("../kernel/map.cl"),
    include_str!("../kernel/search.cl"),
    include_str!("../kernel/gpu_tally.cl"),
    include_str!("../kernel/gpu_count.cl"),
    include_str!("../kernel/gpu_sort.cl"),
    include_str!("../kernel/gpu.cl"),
];

/// Bytes that a work-item loads at once.
const BATCH_BYTES: usize = 64;
/// Counters in a line, as in gpu_tally.cl.
const LINE: usize = 8;
/// Counters in a word. Up to `FEW_FIELDS` they seldom wrap, however skewed the values.
const FEW_FIELDS: usize = 4;
const MOST_FIELDS: usize = 6;
/// Enough to occupy a large GPU, and prime, so that no stride in the data favours a bucket.
const LEAST_BUCKETS: usize = 131;
/// A software rasteriser cuts a work-item short after 65,535 rounds of all its loops together.
const MOST_TILES_PER_GROUP: usize = 256;

/// Sorting into the most bins needs 20 KiB of local memory. OpenCL's full profile promises 32.
pub fn is_possible(limits: &Limits) -> bool {
    limits.group_size > 1 && limits.local_bytes >= 20 << 10
}

pub fn slots(limits: &Limits, keys: &Keys) -> Slots {
    let cells = (keys.bins * if keys.bins > MANY_EDGES { 2 } else { 4 }).max(1 << 11);
    // 65,536 counters are slower than a few even bins and, unlike a search, slow down on skewed values.
    let has_few_bins = keys.format.bits == 16 && keys.format.kind != Kind::Float && keys.bins <= MANY_EDGES;
    if keys.format.bits > 16 || has_few_bins {
        return Slots::Bins(Search::new(keys, cells.min(limits.buffer_bytes / 8)));
    }
    Slots::Patterns
}

pub fn shape(limits: &Limits, guide: &Guide, kernel: Kernel, chunk: usize) -> Shape {
    let format = guide.keys.format;
    // The counters: a bucket's must fit in local memory, and have numbers of 16 bits.
    let room = limits.local_words().min(16_000);
    let (lines, room_lines) = (guide.slot_count().div_ceil(LINE), room / LINE);
    let needs_sorting = lines > room_lines * MOST_FIELDS;
    let buckets = if needs_sorting { lines.div_ceil(room_lines * FEW_FIELDS).max(LEAST_BUCKETS) | 1 } else { 1 };
    let fields = lines.div_ceil(buckets * room_lines);
    // The buckets' kernel does little but find fields, which is faster without a division.
    let fields = if needs_sorting { fields.next_power_of_two() } else { fields };
    let words = lines.div_ceil(buckets * fields) * LINE;
    let copies = if fields == 1 { 1 << (room / words).min(32).ilog2() } else { 1 };
    let slots = buckets * words * fields;
    let local = !needs_sorting && (kernel == Kernel::Local || (kernel == Kernel::Auto && fields <= FEW_FIELDS));

    // Integrated GPUs seldom have the registers for their nominal largest work-group.
    let group_size: usize = 1 << limits.group_size.min(if limits.shares_host_memory { 256 } else { 1024 }).ilog2();
    let tile = group_size * BATCH_BYTES;
    let tiles = chunk.div_ceil(tile);
    // A bucket gets an eighth more than its share of a tile, in vectors of eight values and after its size.
    let depth = (tile / format.bytes() * 9 / 8).div_ceil(8 * buckets).min((room / buckets - 1) / 4);

    // A second wave of work-groups evens out slices that take longer. In shorter slices the smallest
    // counters wrap less, and sorted values fit in the cache.
    let wave = limits.compute_units * (1024 / group_size).min(4);
    let is_even = guide.search().is_none_or(Search::is_even);
    let least_waves = if is_even && fields <= FEW_FIELDS && slots <= wave * room { 1 } else { 2 };
    let waves = tiles.div_ceil(wave * MOST_TILES_PER_GROUP).max(least_waves);
    let mut launches = vec![(c"clear", wave.min(slots.div_ceil(group_size))), (c"count", tiles.min(wave * waves))];
    launches.extend(needs_sorting.then_some((c"count_buckets", 2 * buckets)));
    Shape {
        source: SOURCE,
        launches,
        group_size,
        slots,
        counter_words: slots + 1,
        local_words: if local { words * copies } else { room },
        sorted_words: if needs_sorting { tiles * buckets * depth * 4 } else { 4 },
        tile,
        local,
        definitions: vec![
            ("BATCH", BATCH_BYTES / 4 / (format.key_bits() as usize / 8)),
            ("LOCAL_WORDS", room),
            ("FIELDS", fields),
            ("COPIES", copies),
            ("BUCKETS", buckets),
            ("DEPTH", depth),
        ],
    }
}
