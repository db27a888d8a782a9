//! `cargo xtask regen-bindings`: prepares and starts the generator. That is a binary of its own,
//! so that no other command has to compile bindgen.

use crate::install::opencl;
use anyhow::Result;
use std::path::{self, PathBuf};
use xshell::cmd;

#[derive(clap::Args)]
pub struct Options {
    /// Only compare with the checked-in files
    #[arg(long)]
    check: bool,
    /// The folder that holds CL/, to take another release than the pinned one
    #[arg(long, value_name = "DIR")]
    headers: Option<PathBuf>,
}

pub fn check() -> Result<()> {
    run(&Options { check: true, headers: None })
}

pub fn run(options: &Options) -> Result<()> {
    opencl::libclang()?;
    let sh = crate::shell()?;
    let generator = cmd!(sh, "cargo run --quiet -p xtask --features codegen --bin regen-bindings --")
        .args(options.check.then_some("--check"));
    let generator = match &options.headers {
        Some(folder) => generator.arg("--headers").arg(path::absolute(folder)?),
        None => generator.env("OPENCL_HEADERS_DIR", opencl::pinned_headers()?),
    };
    Ok(generator.run()?)
}
