//! Runs a list of checks to its end, and sums up.

use anyhow::{Result, ensure};
use std::time::Instant;

/// A check and its name.
pub type Step = (&'static str, fn() -> Result<()>);

/// Runs every step, also after one has failed, so that one run shows all that is wrong.
pub fn run(steps: &[Step]) -> Result<()> {
    let mut summary = String::new();
    let mut failed = Vec::new();
    for (name, step) in steps {
        eprintln!("\n== {name}");
        let start = Instant::now();
        let verdict = match step() {
            Ok(()) => "ok",
            Err(error) => {
                eprintln!("error: {error:#}");
                failed.push(*name);
                "FAILED"
            }
        };
        summary += &format!("\n{verdict:<6} {:4} s  {name}", start.elapsed().as_secs());
    }
    eprintln!("{summary}");
    ensure!(failed.is_empty(), "failed: {}", failed.join(", "));
    Ok(())
}
