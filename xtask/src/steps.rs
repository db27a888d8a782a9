//! Runs a list of checks to its end, and sums up.

use anyhow::{Result, ensure};
use std::time::Instant;

/// A check and its name.
pub type Step = (&'static str, fn() -> Result<()>);

#[derive(clap::Args)]
pub struct Filter {
    /// Run only the steps whose name contains this
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    only: String,
}

impl Filter {
    /// Runs every chosen step, also after one has failed, so that one run shows all that is wrong.
    pub fn run(&self, steps: &[Step]) -> Result<()> {
        let mut summary = String::new();
        let mut failed = Vec::new();
        for (name, step) in steps.iter().filter(|(name, _)| name.contains(&self.only)) {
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
        let names: Vec<_> = steps.iter().map(|(name, _)| name).collect();
        ensure!(!summary.is_empty(), "no step matches {:?}; the steps are {names:?}", self.only);
        eprintln!("{summary}");
        ensure!(failed.is_empty(), "failed: {}", failed.join(", "));
        Ok(())
    }
}
