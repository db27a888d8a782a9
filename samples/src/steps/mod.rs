//! What `programs`, `memory`, `events` and `extensions` share. Each is a list of independent steps.

mod setup;
mod skip;

use std::fmt::Debug;
use std::io::{self, Write};

use anyhow::{Context, Result, bail, ensure};

use crate::{Device, DeviceOptions, WrongUsage, narrate, set_verbose};
pub use setup::*;
pub use skip::*;

/// A step's name, and the function that runs it and says what it found.
pub type Step = (&'static str, fn(&Device) -> Result<String>);

/// Runs the steps of this sample, and checks each result against the host.
#[derive(clap::Parser)]
pub struct Options {
    /// The steps to run [default: all]
    #[arg(value_name = "STEP")]
    steps: Vec<String>,
    /// Name the steps, and run none
    #[arg(long)]
    list: bool,
    /// Name the calls that `check!` makes, on standard error
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    device: DeviceOptions,
}

impl Options {
    /// Prints one line for each chosen step, and stops at the first that fails.
    pub fn run(&self, steps: &[Step]) -> Result<()> {
        let names: Vec<_> = steps.iter().map(|(name, _)| *name).collect();
        if let Some(unknown) = self.steps.iter().find(|name| !names.contains(&name.as_str())) {
            bail!(WrongUsage(format!("there is no step {unknown:?}: the steps are {}", names.join(", "))));
        }
        if self.list {
            return Ok(writeln!(io::stdout(), "{}", names.join("\n"))?);
        }
        set_verbose(self.verbose);
        let devices = self.device.best_first(self.device.candidates()?)?;
        writeln!(io::stdout(), "Device: {}", devices[0].name)?;
        let is_chosen = |name| self.steps.is_empty() || self.steps.iter().any(|chosen| chosen == name);
        for (name, step) in steps.iter().filter(|(name, _)| is_chosen(name)) {
            narrate(name);
            let verdict = on_the_best_that_can(*step, &devices).context(*name)?;
            writeln!(io::stdout(), "{name:<15} {verdict}")?;
        }
        Ok(())
    }
}

/// Runs `step` on the first of `devices` that does not skip it, and words the outcome.
fn on_the_best_that_can(step: fn(&Device) -> Result<String>, devices: &[Device]) -> Result<String> {
    let why_not = match step(&devices[0]) {
        Ok(finding) => return Ok(format!("passed: {finding}")),
        Err(error) => error.downcast::<Skipped>()?,
    };
    for device in &devices[1..] {
        match step(device) {
            Ok(finding) => return Ok(format!("passed: {finding}, on {}", device.name)),
            Err(error) if error.is::<Skipped>() => {}
            Err(error) => return Err(error.context(format!("on {}", device.name))),
        }
    }
    Ok(format!("skipped: {why_not}"))
}

/// Fails, naming the first difference, unless the device's result equals the host's.
pub fn verify<T: PartialEq + Debug>(found: &[T], expected: impl IntoIterator<Item = T>) -> Result<()> {
    let expected: Vec<T> = expected.into_iter().collect();
    ensure!(found.len() == expected.len(), "the device gave {} values, the host {}", found.len(), expected.len());
    for (index, (found, expected)) in found.iter().zip(&expected).enumerate() {
        ensure!(found == expected, "value {index} is {found:?} on the device, but {expected:?} on the host");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::verify;

    #[test]
    fn verify_names_what_differs() {
        let complaint = |found: &[u32]| verify(found, 1..4).err().map(|error| error.to_string());
        assert_eq!(complaint(&[1, 2, 3]), None);
        assert_eq!(complaint(&[1, 2, 4]).unwrap(), "value 2 is 4 on the device, but 3 on the host");
        assert_eq!(complaint(&[1, 2]).unwrap(), "the device gave 2 values, the host 3");
    }
}
