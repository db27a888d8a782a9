//! The table and the chart of one device.

use super::Tools;
use super::measure::Outcome;
use crate::bench::table;
use anyhow::Result;
use std::path::{self, Path};

pub fn print(outcomes: &[Outcome]) {
    let mut header = vec!["Cases", "Median time", "Speed against the peer", "Target", "Meet it", "The worst case"];
    let has_read = outcomes.iter().any(|case| case.read.is_some());
    if has_read {
        header.insert(3, "Against reading");
    }
    let row = |cases: &[Outcome]| {
        let target = cases[0].row.target;
        let goals = [target.peer.map(|times| format!("{times}×")), target.read.map(percent)];
        let goal = Vec::from_iter(goals.into_iter().flatten()).join(" or ");
        let met = cases.iter().filter(|case| score(case) >= 1.0).count();
        let worst = cases.iter().min_by(|a, b| score(a).total_cmp(&score(b))).filter(|_| cases.len() > 1);
        let mut row = vec![
            cases[0].row.title.to_owned(),
            format!("{} ms", figure(sorted(cases, |case| Some(case.ours))[cases.len() / 2])),
            spread(&sorted(cases, Outcome::times_peer), |times| figure(times) + "×"),
            goal.clone(),
            if goal.is_empty() { goal } else { format!("{met} of {}", cases.len()) },
            worst.map(Outcome::name).unwrap_or_default(),
        ];
        if has_read {
            row.insert(3, spread(&sorted(cases, Outcome::part_of_read), percent));
        }
        row
    };
    table::print(&header, outcomes.chunk_by(|a, b| a.row.title == b.row.title).map(row));
}

/// A case's speed, where 1 is its target or else its peer.
fn score(case: &Outcome) -> f64 {
    let target = case.row.target;
    let pairs = [case.times_peer().zip(target.peer), case.part_of_read().zip(target.read)];
    let scores = pairs.into_iter().flatten().map(|(found, wanted)| found / wanted);
    scores.reduce(f64::max).or(case.times_peer()).unwrap_or(0.0)
}

fn sorted(cases: &[Outcome], figure: impl Fn(&Outcome) -> Option<f64>) -> Vec<f64> {
    let mut figures = Vec::from_iter(cases.iter().filter_map(figure));
    figures.sort_by(f64::total_cmp);
    figures
}

/// The least and the median.
fn spread(sorted: &[f64], text: impl Fn(f64) -> String) -> String {
    match sorted {
        [] => String::new(),
        &[only] => text(only),
        &[least, ..] => format!("{}, median {}", text(least), text(sorted[(sorted.len() - 1) / 2])),
    }
}

fn percent(part: f64) -> String {
    format!("{:.0}%", (part * 100.0).floor())
}

/// About three digits.
fn figure(number: f64) -> String {
    format!("{number:.*}", usize::from(number < 100.0) + usize::from(number < 10.0))
}

pub fn draw(tools: &Tools, outcomes: &[Outcome], file: &Path, title: &str) -> Result<()> {
    let lines: String = outcomes.iter().map(|case| case.to_string() + "\n").collect();
    Ok(tools.python("chart.py").arg(path::absolute(file)?).arg(title).stdin(lines).run()?)
}
