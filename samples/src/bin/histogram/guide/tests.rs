//! The error bound holds on devices whose arithmetic is worse than any that the other tests run on.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::key::{above, below};

/// The position on a device that rounds each operation up or down, and may flush subnormals.
fn position(map: &Map, value: f32, round_up: [bool; 2], flushes: bool) -> i32 {
    let flush = |number: f32| if flushes && number.is_subnormal() { 0.0 } else { f64::from(number) };
    let round = |exact: f64, up: bool| match exact as f32 {
        nearest if up && f64::from(nearest) < exact => above(nearest),
        nearest if !up && f64::from(nearest) > exact => below(nearest),
        nearest => nearest,
    };
    let difference = round(flush(value) - flush(map.origin), round_up[0]);
    let scaled = round(flush(difference) * f64::from(map.scale), round_up[1]);
    scaled.clamp(map.low, map.high) as i32 + map.bias
}

/// The slots that the kernel chooses among at this position.
fn candidates(guide: &Guide, position: i32) -> RangeInclusive<usize> {
    let cell = (position >> guide.map.shift) as usize;
    if guide.even {
        return cell - usize::from(position % (1 << guide.map.shift) < guide.map.doubt)..=cell;
    }
    let first = (guide.cells[cell] >> DEPTH_BITS) as usize;
    first..=first + (1 << depth(guide.cells[cell])) - 1
}

#[test]
fn the_true_slot_is_always_a_candidate() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut guides = [0, 0];
    for case in 0..4000 {
        let width = 2f64.powf(rng.random_range(-110.0..129.0));
        let min = width * (rng.random_range(-1.0..1.0) * 2f64.powf(rng.random_range(-4.0..16.0)) - 0.5);
        let bins = 2f64.powf(rng.random_range(0.0..if case % 100 == 0 { 20.0 } else { 10.0 })) as usize;
        let jitter = [0.0, 0.0, 0.1, 1.0][case % 4];
        let edge = |i| (min + width * (i as f64 + jitter * rng.random::<f64>()) / bins as f64) as f32;
        let edges: Vec<f32> = (0..=bins).map(edge).collect();
        let guide = Guide::new(&edges, 4 * bins);
        if guide.map.by_key != 0 {
            continue;
        }
        guides[usize::from(guide.even)] += 1;
        let finite = edges.iter().filter(|edge| edge.is_finite());
        let near_edges = finite.flat_map(|&edge| [below(edge), edge, above(edge)]);
        for value in near_edges.chain([f32::NEG_INFINITY, f32::MIN, 0.0, f32::MAX, f32::INFINITY]) {
            let slot = edges.partition_point(|&edge| edge <= value);
            let candidates = candidates(&guide, position(&guide.map, value, rng.random(), rng.random()));
            assert!(candidates.contains(&slot), "case {case}: {value:e} is in {slot}, not {candidates:?}");
        }
    }
    assert!(guides.iter().all(|&count| count > 300), "too few of one kind: {guides:?}");
}

#[test]
fn ordinary_edges_need_little_searching() {
    for bins in [1, 100, 1_000_000] {
        let guide = Guide::new(&crate::edges::even(bins, None, None, None).unwrap(), 1024);
        assert!(guide.even, "{bins} bins");
    }
    let log_spaced: Vec<f32> = (0..=1000).map(|i| 10f32.powf(i as f32 / 50.0)).collect();
    assert!(Guide::new(&log_spaced, 4000).cells.iter().all(|&entry| depth(entry) <= 1));
}
