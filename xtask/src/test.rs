//! `cargo xtask test`: the tests on the system's PoCL, or with `--all` everything that CI checks.

use crate::install::{apt, opencl};
use crate::{lint, regen, steps};
use anyhow::Result;
use xshell::cmd;

#[derive(clap::Args)]
pub struct Options {
    /// Add the lints, the other runtimes, each feature set, other targets and the package
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    filter: steps::Filter,
}

pub fn run(options: &Options) -> Result<()> {
    opencl::pocl()?;
    apt::install(&[
        "ocl-icd-opencl-dev",
        "opencl-c-headers",
        "pkg-config",
        "clinfo",
    ])?;
    if options.all {
        opencl::all_runtimes()?;
        return options
            .filter
            .run(&[lint::STEPS, &[("bindings", regen::check), ("tests", tests)]].concat());
    }
    tests()
}

fn tests() -> Result<()> {
    let sh = crate::shell()?;
    Ok(cmd!(sh, "cargo test --workspace --no-fail-fast").run()?)
}
