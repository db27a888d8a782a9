//! The project's commands. Each installs what it needs.

mod abi;
mod bench;
mod cross;
mod dependant;
mod features;
mod install;
mod lint;
mod package;
mod regen;
mod run;
mod spirv;
mod steps;
mod test;

use anyhow::Result;
use clap::Parser;
use std::path::Path;
use std::process::ExitCode;
use xshell::Shell;

/// Runs, tests and measures opencl-sys. Each command installs what it needs.
#[derive(Parser)]
#[command(name = "cargo xtask", bin_name = "cargo xtask")]
enum Command {
    /// Run a sample, after installing PoCL if there is no OpenCL device
    Run(run::Options),
    /// Run the tests
    Test(test::Options),
    /// Check formatting, clippy, rustdoc, ruff and mypy
    Lint(steps::Filter),
    /// Check other targets, with the oldest supported Rust
    Cross(steps::Filter),
    /// Use the packaged crate from outside the checkout
    Package(steps::Filter),
    /// Write the checked-in bindings from the Khronos headers
    RegenBindings(regen::Options),
    /// Compile the kernel of the sample `programs` to its checked-in SPIR-V
    Spirv(spirv::Options),
    /// Measure this project beside its peers, and print the tables of docs/performance.md
    Bench(bench::Options),
}

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Run(options) => run::run(&options),
        Command::Test(options) => test::run(&options),
        Command::Lint(filter) => filter.run(lint::STEPS),
        Command::Cross(filter) => filter.run(cross::STEPS),
        Command::Package(filter) => filter.run(package::STEPS),
        Command::RegenBindings(options) => regen::run(&options),
        Command::Spirv(options) => spirv::run(&options),
        Command::Bench(options) => bench::run(&options),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

/// The top of the checkout.
fn root() -> &'static Path {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.parent().expect("xtask lies in the workspace")
}

/// A shell at the top of the checkout.
fn shell() -> Result<Shell> {
    let sh = Shell::new()?;
    sh.change_dir(root());
    Ok(sh)
}
