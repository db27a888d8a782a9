//! None of piglit's API tests gets worse.

use crate::preloaded;
use test_support::piglit::{Run, Verdict, api_tests};
use test_support::{Runtime, Setup};

fn assert_none_gets_worse(runtimes: &[Runtime]) {
    let Some(plain) = Setup::together(runtimes) else { return };
    let guarded = preloaded(plain.clone());
    let runs: Vec<_> =
        api_tests().into_iter().map(|test| (Run::of(&test, &plain), Run::of(&test, &guarded), test)).collect();
    let worse: Vec<_> = runs.iter().filter(|(without, with, _)| with.is_worse_than(without)).collect();
    assert!(worse.is_empty(), "on {plain}, without and with the drop-in library: {worse:#?}");

    for (without, with, test) in runs.iter().filter(|(without, with, _)| without.verdict != with.verdict) {
        println!("{plain}: {} goes from {:?} to {:?}", test.display(), without.verdict, with.verdict);
    }
    let passes = runs.iter().filter(|(without, ..)| without.verdict == Verdict::Pass).count();
    println!("{plain}: {passes} of {} pass without the drop-in library", runs.len());
    assert!(passes * 2 >= runs.len(), "on {plain}, too few pass for the comparison to tell anything");
}

#[test]
fn on_clover() {
    assert_none_gets_worse(&[Runtime::Clover]);
}

#[test]
fn on_pocl() {
    assert_none_gets_worse(&[Runtime::Pocl]);
}

#[test]
fn on_both() {
    assert_none_gets_worse(&[Runtime::Clover, Runtime::Pocl]);
}
