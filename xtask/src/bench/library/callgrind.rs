//! Counts what a program executes inside its function `measured`.

use anyhow::{Context, Result, ensure};
use std::fs;
use std::path::Path;
use test_support::Setup;

/// Events counted by callgrind.
#[derive(Clone, Copy)]
pub struct Counts {
    pub instructions: f64,
    /// Writes to memory, the stack included.
    pub writes: f64,
    /// Atomic read-modify-write instructions, which any lock needs.
    pub atomics: f64,
}

pub fn count(setup: &Setup, program: &Path, arguments: &[&str]) -> Result<Counts> {
    let report = tempfile::NamedTempFile::new()?;
    let setup = setup.clone().wrapper([
        "valgrind",
        "--tool=callgrind",
        "--toggle-collect=measured",
        "--cache-sim=yes",
        "--collect-bus=yes",
        &format!("--callgrind-out-file={}", report.path().display()),
    ]);
    let output = setup.command(program).args(arguments).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    let report = fs::read_to_string(report.path())?;
    let words = |key| -> Result<Vec<_>> {
        let line = report.lines().find_map(|line| line.strip_prefix(key));
        Ok(line.context("callgrind's report is incomplete")?.split_whitespace().collect())
    };
    let (events, totals) = (words("events:")?, words("totals:")?);
    let total = |event| -> Result<f64> {
        let column = events.iter().position(|name| *name == event);
        // Callgrind leaves out the zeros at the end of the line.
        Ok(totals.get(column.context("callgrind lacks an event")?).unwrap_or(&"0").parse()?)
    };
    let counts = Counts { instructions: total("Ir")?, writes: total("Dw")?, atomics: total("Ge")? };
    ensure!(counts.instructions > 0.0, "{} never ran `measured`", program.display());
    Ok(counts)
}
