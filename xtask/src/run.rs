//! `cargo xtask run`: starts a sample, on a machine that may have no OpenCL yet.

use crate::install::{apt, opencl};
use anyhow::{Result, ensure};
use std::ffi::OsString;
use std::process::{self, Command};

/// The probe's exit code when it finds no device. Cargo's own failures give 101.
const NO_DEVICE: i32 = 3;

#[derive(clap::Args)]
pub struct Options {
    /// The sample's name, such as histogram, and its arguments
    #[arg(value_name = "SAMPLE", required = true, trailing_var_arg = true)]
    words: Vec<OsString>,
}

pub fn run(options: &Options) -> Result<()> {
    let (sample, arguments) = options.words.split_first().expect("clap requires one");
    // Built first, so that a mistyped name installs nothing.
    let built = cargo("build", "samples").arg("--bin").arg(sample).status()?;
    ensure!(built.success(), "cannot build the sample {sample:?}");

    if cargo("run", "device-probe").status()?.code() == Some(NO_DEVICE) {
        if apt::is_present() {
            eprintln!("No OpenCL device was found. PoCL provides one that runs on the CPU.");
            opencl::pocl()?;
        } else {
            eprintln!(
                "No OpenCL device was found. Install your GPU's driver, or PoCL and an ICD loader \
                 (pocl and ocl-icd in most package managers). docs/loading.md has more."
            );
        }
    }

    let status = cargo("run", "samples").arg("--bin").arg(sample).arg("--").args(arguments).status()?;
    match status.code() {
        Some(code) => process::exit(code),
        None => anyhow::bail!("the sample ended with {status}"),
    }
}

/// Cargo in the user's working directory, which the sample's arguments may be relative to.
fn cargo(action: &str, package: &str) -> Command {
    let mut cargo = Command::new("cargo");
    cargo.args([action, "--quiet", "--package", package, "--manifest-path"]);
    cargo.arg(crate::root().join("Cargo.toml"));
    cargo
}
