//! conda-forge environments in the cache folder, made by the conda project's installer library.

use super::{once, python};
use anyhow::Result;
use std::path::Path;
use xshell::cmd;

/// The installer, from PyPI, so that no conda has to be set up first.
pub const INSTALLER: &str = "py-rattler==0.30.0";

/// Makes an environment with `packages` in `folder`.
pub fn environment(folder: &Path, packages: &[&str]) -> Result<()> {
    once(folder, packages, |sh| {
        let bin = python::environment("conda-installer", &[INSTALLER])?;
        let script = crate::root().join("xtask/src/install/conda_install.py");
        Ok(cmd!(sh, "{bin}/python {script} {folder} {packages...}").run()?)
    })
}
