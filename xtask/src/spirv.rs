//! `cargo xtask spirv`: compiles the kernel of the sample `programs` to SPIR-V. The result is
//! checked in, so that the sample builds without clang.

use crate::install::apt;
use anyhow::{Result, ensure};
use xshell::cmd;

const SOURCE: &str = "samples/src/bin/programs/scale.cl";
const MODULE: &str = "samples/src/bin/programs/scale.spv";

#[derive(clap::Args)]
pub struct Options {
    /// Only compare with the checked-in file
    #[arg(long)]
    check: bool,
}

pub fn check() -> Result<()> {
    run(&Options { check: true })
}

pub fn run(options: &Options) -> Result<()> {
    // One release of LLVM, since another would give other bytes.
    apt::install(&["clang-15", "llvm-spirv-15"])?;
    let sh = crate::shell()?;
    let scratch = sh.create_temp_dir()?;
    let [bitcode, module] = ["scale.bc", "scale.spv"].map(|name| scratch.path().join(name));
    cmd!(sh, "clang-15 -c -target spir64 -cl-std=CL1.2 -O2 -emit-llvm {SOURCE} -o {bitcode}").run()?;
    // Every device that takes SPIR-V takes 1.0.
    cmd!(sh, "llvm-spirv-15 --spirv-max-version=1.0 {bitcode} -o {module}").run()?;

    let fresh = sh.read_binary_file(module)?;
    if !options.check {
        return Ok(sh.write_file(MODULE, fresh)?);
    }
    ensure!(fresh == sh.read_binary_file(MODULE)?, "{MODULE} is stale: run `cargo xtask spirv`");
    Ok(())
}
