//! What the user sees: progress, the chart or CSV, and the summary.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::time::Duration;

use console::Term;
use indicatif::{ProgressBar, ProgressFinish, ProgressState, ProgressStyle};

use crate::bins::Bins;
use crate::data::Input;
use crate::options::Options;
use crate::rounds::Outcome;

/// A bar over `length` values. It shows on a terminal, once the work has taken half a second.
pub fn progress(options: &Options, task: &'static str, length: u64) -> ProgressBar {
    if options.quiet || options.verbose {
        return ProgressBar::hidden();
    }
    let draw = move |state: &ProgressState, line: &mut dyn std::fmt::Write| {
        if state.elapsed() > Duration::from_millis(500) {
            let (done, left) = (state.fraction(), state.eta().as_secs());
            let bar = "#".repeat((done * 30.0) as usize);
            let _ = write!(line, "{task} [{bar:30}] {:3.0}%, {left} s left", done * 100.0);
        }
    };
    let style = ProgressStyle::with_template("{line}").expect("the template is valid").with_key("line", draw);
    ProgressBar::new(length).with_style(style).with_finish(ProgressFinish::AndClear)
}

/// Prints a line of the summary, which gives way to CSV on standard output.
pub fn say(options: &Options, line: impl Display) -> io::Result<()> {
    match (options.quiet, options.csv) {
        (true, _) => Ok(()),
        (false, true) => writeln!(io::stderr(), "{line}"),
        (false, false) => writeln!(io::stdout(), "{line}"),
    }
}

/// Prints the histogram and its summary.
pub fn outcome(
    options: &Options,
    input: &Input,
    bins: &dyn Bins,
    method: impl Display,
    outcome: &Outcome,
) -> io::Result<()> {
    let (length, counts) = (input.length(), &outcome.counts);
    let left_out = length.saturating_sub(counts.iter().sum());
    histogram(options, bins, counts)?;
    say(options, format_args!("{length} values ({input}) in {} bins, {left_out} left out", counts.len()))?;
    say(options, format_args!("method: {method}"))?;
    say(options, format_args!("kernel time: {:.4} ms", outcome.kernel_time.as_secs_f64() * 1e3))?;
    say(options, format_args!("total time: {:.4} ms", outcome.total_time.as_secs_f64() * 1e3))?;
    if options.no_verify { Ok(()) } else { say(options, "Verification passed.") }
}

/// Prints the counts, as CSV or as a chart that fits the terminal.
fn histogram(options: &Options, bins: &dyn Bins, counts: &[u64]) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    if options.csv {
        writeln!(out, "lower,upper,count")?;
        let mut lower = bins.edge(0);
        for (index, count) in counts.iter().enumerate() {
            let upper = bins.edge(index + 1);
            writeln!(out, "{lower},{upper},{count}")?;
            lower = upper;
        }
    } else {
        let (height, width) = Term::stdout().size();
        // The summary and the prompt take eight lines.
        let rows = usize::from(height).saturating_sub(8).max(4);
        chart(&mut out, bins, counts, rows, width.into())?;
    }
    out.flush()
}

/// Neighbouring bins share a row where there are too many. A bar shows the mean of its bins, so
/// a row with fewer of them looks no emptier.
fn chart(out: &mut impl Write, bins: &dyn Bins, counts: &[u64], most_rows: usize, width: usize) -> io::Result<()> {
    let least = counts.len().div_ceil(most_rows);
    let per_row = (least..2 * least).find(|bins| counts.len() % bins == 0).unwrap_or(least);
    let row = |(index, counts): (usize, &[u64])| {
        let (first, count) = (index * per_row, counts.iter().sum::<u64>());
        ([bins.edge(first), bins.edge(first + counts.len()), count.to_string()], count as f64 / counts.len() as f64)
    };
    let rows: Vec<_> = counts.chunks(per_row).enumerate().map(row).collect();
    let widths = [0, 1, 2].map(|column| rows.iter().map(|(texts, _)| texts[column].len()).max().unwrap_or(0));
    let [lower_width, upper_width, count_width] = widths;
    let room = width.saturating_sub(widths.iter().sum::<usize>() + "[, )  ".len() + 1);
    let tallest = rows.iter().map(|&(_, mean)| mean).fold(f64::MIN_POSITIVE, f64::max);
    for ([lower, upper, count], mean) in rows {
        let bar = "#".repeat((mean / tallest * room as f64).ceil() as usize);
        let line = format!("[{lower:>lower_width$}, {upper:>upper_width$}) {count:>count_width$} {bar}");
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}
