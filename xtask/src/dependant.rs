//! A new crate outside the checkout, for the programs of xtask/dependants.

use crate::install::opencl;
use anyhow::{Result, ensure};
use std::path::PathBuf;
use tempfile::TempDir;
use xshell::{Shell, cmd};

pub struct Dependant {
    /// A shell in the crate's folder.
    pub sh: Shell,
    _folder: TempDir,
}

impl Dependant {
    pub fn new(sh: Shell) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        sh.change_dir(folder.path());
        cmd!(sh, "cargo init --quiet --vcs none --name dependant").run()?;
        // With the workspace's versions and target folder, bindgen need not be compiled again.
        sh.copy_file(crate::root().join("Cargo.lock"), ".")?;
        sh.set_var("CARGO_TARGET_DIR", crate::root().join("target"));
        Ok(Self { sh, _folder: folder })
    }

    /// Builds `program` offline, and returns the folder that holds the executable `dependant`.
    pub fn build(&self, program: &str, target: Option<&str>) -> Result<PathBuf> {
        let sh = &self.sh;
        let source = crate::root().join("xtask/dependants").join(program);
        sh.write_file("src/main.rs", sh.read_file(source)?)?;
        cmd!(sh, "cargo fetch --quiet").run()?;
        let flag = target.map(|target| format!("--target={target}"));
        cmd!(sh, "cargo build --quiet --offline {flag...}").run()?;
        Ok(crate::root().join("target").join(target.unwrap_or("")).join("debug"))
    }

    /// Builds `program` for this machine, and runs it on PoCL.
    pub fn run(&self, program: &str) -> Result<()> {
        let executable = self.build(program, None)?.join("dependant");
        let status = opencl::on_pocl()?.command(executable).status()?;
        ensure!(status.success(), "{program} ended with {status}");
        Ok(())
    }
}
