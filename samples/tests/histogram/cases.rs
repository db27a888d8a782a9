//! Making hard cases of any type, and checking the program on one.

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus as Rng;
use rand::seq::IndexedRandom;

use crate::exact::{Exact, F32, F64, I64, Type, U64};
use crate::harness::{Bench, npy};

#[derive(Clone)]
pub enum Edges {
    /// From one rank of the values' type to another, in this many bins.
    Even(i128, i128, usize),
    /// This many bins over the range of the values.
    OfTheValues(usize),
    /// A file of these ranks.
    Given(Type, Vec<i128>),
}

impl Edges {
    pub fn even(of: Type, min: f64, max: f64, bins: usize) -> Self {
        Self::Even(of.rank_at(Exact::of_float(min)), of.rank_at(Exact::of_float(max)), bins)
    }

    pub fn floats(edges: &[f64]) -> Self {
        let rank = |&edge: &f64| match edge {
            f64::INFINITY => F64.finite_ranks().end() + 1,
            f64::NEG_INFINITY => F64.finite_ranks().start() - 1,
            _ => F64.rank_at(Exact::of_float(edge)),
        };
        Self::Given(F64, edges.iter().map(rank).collect())
    }

    /// The edges that docs/histogram.md defines.
    pub fn list(&self, of: Type, values: &[i128]) -> Vec<Exact> {
        match self {
            &Self::Even(min, max, bins) => spread(of, min, max, bins),
            &Self::OfTheValues(bins) => {
                let finite = values.iter().copied().filter(|rank| of.finite_ranks().contains(rank));
                let (least, greatest) = (finite.clone().min().unwrap(), finite.max().unwrap());
                let mut edges = spread(of, least, greatest, bins);
                edges[bins] = Exact::of_float(f64::MAX).max(of.exact(greatest).unwrap());
                edges
            }
            Self::Given(file, ranks) => ranks.iter().map(|&rank| file.exact(rank).unwrap()).collect(),
        }
    }
}

fn spread(of: Type, min: i128, max: i128, bins: usize) -> Vec<Exact> {
    let edge = |i: usize| {
        if !of.is_float() {
            let above_min = ((max - min) as u128 * i as u128).div_ceil(bins as u128);
            return of.exact(min + above_min as i128).unwrap();
        }
        let (min, max) = (of.to_f64(min), of.to_f64(max));
        let formula = |min: f64, max: f64| min + (max - min) * i as f64 / bins as f64;
        let overflows = ((max - min) * bins as f64).is_infinite();
        let edge = if overflows {
            formula(min / 2f64.powi(32), max / 2f64.powi(32)) * 2f64.powi(32)
        } else {
            formula(min, max)
        };
        let edge = if i == 0 {
            min
        } else if i == bins {
            max
        } else {
            edge.clamp(min, max)
        };
        Exact::of_float(if of.bits < 64 { (edge as f32).into() } else { edge })
    };
    (0..=bins).map(edge).collect()
}

/// The counts must be exact both for the edges that were asked for and for those that are printed.
pub fn check(bench: &Bench, case: &str, of: Type, edges: &Edges, values: &[i128], method: &str) {
    let write = |name, of: Type, ranks: &[i128]| {
        bench.write(name, &npy(&of.descr(), &format!("({},)", ranks.len()), &of.bytes(ranks)));
    };
    let text = |rank: i128| if of.is_float() { format!("{:e}", of.to_f64(rank)) } else { rank.to_string() };
    write("values.npy", of, values);
    let edge_options = match edges {
        &Edges::Even(min, max, bins) => format!("--min {} --max {} --bins {bins}", text(min), text(max)),
        Edges::OfTheValues(bins) => format!("--bins {bins}"),
        Edges::Given(file, ranks) => {
            write("edges.npy", *file, ranks);
            "--edges edges.npy".into()
        }
    };
    let context = format!("{}: {case}: {} {edge_options} {method}", bench.setup, of.descr());
    let found = bench.csv(&format!("--input values.npy {edge_options} {method}"));
    let printed = Vec::from_iter(found.edges.iter().map(|edge| of.parse_edge(edge)));
    let wanted = edges.list(of, values);
    if !matches!(edges, Edges::Given(..)) {
        assert!(printed[..printed.len() - 1] == wanted[..wanted.len() - 1], "{context}: other edges");
    }
    for expected in [wanted, printed].map(|edges| of.counts(&edges, values)) {
        if let Some(bin) = (0..expected.len()).find(|&bin| found.counts[bin] != expected[bin]) {
            panic!("{context}: bin {bin} has {}, not {}", found.counts[bin], expected[bin]);
        }
    }
}

/// The values on and next to up to `most` of the edges, zero, and the ends of the type's range.
pub fn awkward_values(of: Type, edges: &[Exact], most: usize) -> Vec<i128> {
    let ends = [of.ranks(), of.finite_ranks()].into_iter().flat_map(|range| [*range.start(), *range.end()]);
    let at_edges = edges.iter().step_by(edges.len().div_ceil(most)).chain(edges.last()).map(|&edge| of.rank_at(edge));
    let near = ends.chain([0]).chain(at_edges).flat_map(|rank| rank - 2..=rank + 2);
    near.filter(|rank| of.ranks().contains(rank)).collect()
}

/// Two different finite values: from a few apart to the whole type apart, and of any size.
fn random_range(rng: &mut Rng, of: Type) -> (i128, i128) {
    let (least, greatest) = of.finite_ranks().into_inner();
    let of_any_size =
        |rng: &mut Rng| rng.random_range(least - greatest..=greatest - least) >> rng.random_range(0..of.bits);
    loop {
        let one = match rng.random_range(0..4) {
            0 => *[least, greatest].choose(rng).unwrap(),
            1 => of.rank_at(Exact::of_float(rng.random_range(-1e3..1e3))),
            2 => of_any_size(rng),
            _ => rng.random_range(least..=greatest),
        };
        let other = if rng.random() { one } else { -one } + of_any_size(rng);
        let [one, other] = [one, other].map(|rank| rank.clamp(least, greatest));
        if of.exact(one) != of.exact(other) {
            return (one.min(other), one.max(other));
        }
    }
}

/// Even, or in a file of any type.
pub fn random_edges(rng: &mut Rng, of: Type, even: bool, most_bins: usize) -> Edges {
    let bins = (most_bins as f64).powf(rng.random()) as usize;
    let (min, max) = random_range(rng, of);
    if even {
        return Edges::Even(min, max, bins);
    }
    let file = *[of, of, of, F32, F64, I64, U64].choose(rng).unwrap();
    let (low, high) = (of.to_f64(min), of.to_f64(max));
    let at = |number: f64| file.rank_at(Exact::of_float(number));
    let spacing = rng.random_range(0..4);
    let mut edge = |i: usize| {
        let (even, random) = (i as f64 / bins as f64, rng.random::<f64>());
        match spacing {
            0 => at(low * (1.0 - random) + high * random),
            1 => at(low * (1.0 - even) + high * even),
            2 => at(low.abs().max(high.abs()) * 1e-9f64.powf(even)),
            _ => file.rank_at(of.exact(rng.random_range(min..=max)).unwrap()),
        }
    };
    let mut ranks = Vec::from_iter((0..=bins).map(&mut edge));
    if file.is_float() && rng.random_ratio(1, 4) {
        ranks.extend([file.finite_ranks().start() - 1, file.finite_ranks().end() + 1]);
    }
    ranks.sort();
    Edges::Given(file, ranks)
}
