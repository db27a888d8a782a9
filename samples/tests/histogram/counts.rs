//! Counts equal the definition, on every runtime, with both kernels and both transfers.

use std::iter::repeat_n;

use rand::rngs::Xoshiro256PlusPlus as Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use test_support::{Runtime, Setup};

use crate::harness::{Bench, even_edges, expected_counts};

const METHODS: [&str; 4] = [
    "--kernel local --transfer lazy",
    "--kernel global --transfer explicit",
    "--kernel local --transfer explicit",
    "--kernel global --transfer lazy",
];
const TINY: f32 = f32::from_bits(1);

#[derive(Clone)]
enum Edges {
    Even(f64, f64, usize),
    Given(Vec<f32>),
}

impl Edges {
    fn list(&self) -> Vec<f32> {
        match self {
            &Self::Even(min, max, bins) => even_edges(min, max, bins),
            Self::Given(edges) => edges.clone(),
        }
    }
}

fn check(bench: &Bench, case: &str, edges: &Edges, values: &[f32], method: &str) {
    bench.write_floats("values.npy", values);
    let edge_options = match edges {
        Edges::Even(min, max, bins) => format!("--min {min:e} --max {max:e} --bins {bins}"),
        Edges::Given(edges) => {
            bench.write_floats("edges.npy", edges);
            "--edges edges.npy".into()
        }
    };
    let context = format!("{}: {case}: {edge_options} {method}", bench.setup);
    let (found, edges) = (bench.csv(&format!("--input values.npy {edge_options} {method}")), edges.list());
    assert!(found.edges == edges, "{context}: other edges");
    let expected = expected_counts(&edges, values);
    if let Some(bin) = (0..expected.len()).find(|&bin| found.counts[bin] != expected[bin]) {
        panic!("{context}: bin {bin} has {}, not {}", found.counts[bin], expected[bin]);
    }
}

/// The special floats, and the values on and next to the edges: all of them, up to `most`.
fn awkward_values(edges: &[f32], most: usize) -> Vec<f32> {
    let special = [0.0, TINY, f32::MIN_POSITIVE, f32::MAX, f32::INFINITY, f32::NAN, f32::from_bits(0x7f80_0001)];
    let near = |edge: &f32| [-1, 0, 1].map(|step| f32::from_bits(edge.to_bits().wrapping_add_signed(step)));
    let near_edges = edges.iter().step_by(edges.len().div_ceil(most)).flat_map(near);
    special.into_iter().flat_map(|value| [value, -value]).chain(near_edges).collect()
}

fn log_spaced(low: f64, high: f64, bins: usize) -> Vec<f32> {
    (0..=bins).map(|i| (low * (high / low).powf(i as f64 / bins as f64)) as f32).collect()
}

fn any_finite(rng: &mut Rng) -> f32 {
    std::iter::repeat_with(|| f32::from_bits(rng.random())).find(|value| value.is_finite()).unwrap()
}

/// From subnormal to nearly overflowing, and from a few floats wide to all of them.
fn random_range(rng: &mut Rng) -> (f64, f64) {
    loop {
        let one = if rng.random() { f64::from(any_finite(rng)) } else { rng.random_range(-1e3..1e3) };
        let other = match rng.random_range(0..3) {
            0 => f64::from(any_finite(rng)),
            1 => one * rng.random_range(-2.0..2.0),
            _ => one * (1.0 + 2f64.powf(rng.random_range(-23.0..0.0))),
        };
        if (other as f32).is_finite() && one as f32 != other as f32 {
            return (one.min(other), one.max(other));
        }
    }
}

fn random_edges(rng: &mut Rng, most_bins: usize) -> Edges {
    let bins = (most_bins as f64).powf(rng.random()) as usize;
    let (min, max) = random_range(rng);
    let mut edges: Vec<f32> = match rng.random_range(0..7) {
        0..3 => return Edges::Even(min, max, bins),
        3 => (0..=bins).map(|_| rng.random_range(min..max) as f32).collect(),
        4 => (0..=bins).map(|_| any_finite(rng)).collect(),
        5 => log_spaced(min.abs().max(1e-44), max.abs().max(1e-44), bins),
        _ => [even_edges(min, max, bins), vec![f32::NEG_INFINITY, f32::INFINITY]].concat(),
    };
    edges.sort_by(f32::total_cmp);
    Edges::Given(edges)
}

fn check_random_cases(bench: &Bench, cases: u64, most_bins: usize) {
    for seed in 0..cases {
        let rng = &mut Rng::seed_from_u64(seed);
        let edges = random_edges(rng, most_bins);
        let list = edges.list();
        let mut values = awkward_values(&list, most_bins);
        for _ in 0..rng.random_range(0..1000) {
            let [low, high] = [(); 2].map(|()| f64::from(*list.choose(rng).unwrap()));
            values.extend([any_finite(rng), (low + (high - low) * rng.random::<f64>()) as f32]);
        }
        let method = if list.len() < 4000 { METHODS[seed as usize % 4] } else { "" };
        check(bench, &format!("seed {seed}"), &edges, &values, method);
    }
}

fn check_runtime(runtime: Runtime) {
    let Some(setup) = Setup::together(&[runtime]) else { return };
    let bench = Bench::on(setup.env("OCLGRIND_DATA_RACES", "1"));
    let ordinary = Edges::Even(-100.0, 100.0, 100);
    for method in METHODS {
        check(&bench, "ordinary", &ordinary, &awkward_values(&ordinary.list(), 101), method);
    }

    let infinity = f32::INFINITY;
    let hard = [
        ("a width that overflows", Edges::Even(-3.4e38, 3.4e38, 77)),
        ("subnormal edges", Edges::Even(-1e-43, 1e-43, 50)),
        ("more bins than floats", Edges::Even(1e6, 1e6 + 1.0, 300)),
        ("only infinite ends", Edges::Given(vec![-infinity, 0.0, infinity])),
        ("log-spaced", Edges::Given(log_spaced(1e-30, 1e30, 500))),
        (
            "infinite and repeated",
            Edges::Given(vec![-infinity, -infinity, -1.0, -0.0, 0.0, TINY, 1.0, 1.0, 2.5, infinity]),
        ),
    ];
    for ((case, edges), method) in hard.iter().zip(METHODS.iter().cycle()) {
        check(&bench, case, edges, &awkward_values(&edges.list(), 1000), method);
    }
    check(&bench, "no values", &ordinary, &[], "");
    check(&bench, "one value", &Edges::Even(0.0, 1.0, 1), &[0.0], "");

    // The simulator runs about 100,000 values a second.
    let scale = if runtime == Runtime::Oclgrind { 1 } else { 100 };
    let many = Edges::Even(-7.0, 13.0, 200_003);
    check(&bench, "too many bins for local memory", &many, &awkward_values(&many.list(), 3000 * scale), "");

    // Long runs, with the nearest value that is outside the run's bin in the midst of each.
    let run = |value, intruder| repeat_n(value, 20_001 * scale).chain([intruder]).chain(repeat_n(value, 9_000 * scale));
    let runs: Vec<f32> = run(1.0, 2.0).chain(run(-0.0, -TINY)).chain(run(100.0, f32::NAN)).collect();
    check(&bench, "runs", &ordinary, &runs, METHODS[0]);
    check(&bench, "runs", &ordinary, &runs, METHODS[1]);

    check_random_cases(&bench, 4, 1000);
}

macro_rules! on_runtimes {
    ($($test:ident: $runtime:ident,)*) => {
        $(#[test]
        fn $test() {
            check_runtime(Runtime::$runtime);
        })*
    };
}

on_runtimes! {
    on_pocl: Pocl,
    on_pocl7: Pocl7,
    on_intel: Intel,
    on_rusticl: Rusticl,
    on_oclgrind_without_races: Oclgrind,
    on_nvidia: Nvidia,
}

#[test]
fn random_ranges_and_edges() {
    let Some(bench) = Bench::any_device() else { return };
    check_random_cases(&bench, 60, 100_000);
}

#[test]
fn the_most_bins() {
    let Some(bench) = Bench::any_device() else { return };
    let run = bench.run("--bins 16777216");
    assert!(
        run.stdout.contains("in 16777216 bins, 0 left out") && run.stdout.contains("Verification passed."),
        "{run:?}"
    );
}

#[test]
fn an_input_of_several_chunks_is_the_same_by_every_method() {
    let Some(bench) = Bench::any_device() else { return };
    let length = (1 << 25) + 12_345;
    let [first, others @ ..] = METHODS.map(|method| bench.csv(&format!("--length {length} --repeat 2 {method}")));
    assert_eq!(first.counts.iter().sum::<u64>(), length);
    assert!(others.iter().all(|other| *other == first));
}

#[test]
#[cfg(target_os = "linux")]
fn one_bin_holds_2_to_the_33_values_in_under_a_gibibyte() {
    use std::{fs, process::Stdio, thread, time::Duration};

    let Some(bench) = Bench::any_device() else { return };
    let mut command = bench.command("--length 8589934592 --bins 1 --no-verify --csv --quiet");
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut peak_kib = 0;
    while child.try_wait().unwrap().is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let sizes = status.lines().filter_map(|line| line.strip_prefix("VmHWM:").or(line.strip_prefix("VmRSS:")));
        peak_kib = sizes.map(|size| size.trim_end_matches("kB").trim().parse().unwrap()).fold(peak_kib, u64::max);
        thread::sleep(Duration::from_millis(20));
    }
    let output = child.wait_with_output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), "lower,upper,count\n-100.0,100.0,8589934592\n");
    assert!((1..1 << 20).contains(&peak_kib), "{peak_kib} KiB");
}
