//! Python environments in the cache folder.

use super::{apt, once};
use anyhow::Result;
use std::path::{Path, PathBuf};
use test_support::paths;
use xshell::{Shell, cmd};

/// Makes the environment `name` with `packages` from PyPI, and returns its `bin` folder.
pub fn environment(name: &str, packages: &[&str]) -> Result<PathBuf> {
    let folder = paths::cache().join(name);
    once(&folder, packages, |sh| create(sh, &folder, packages))?;
    Ok(folder.join("bin"))
}

pub(super) fn create(sh: &Shell, folder: &Path, packages: &[&str]) -> Result<()> {
    apt::install(&["python3-venv", "ca-certificates"])?;
    cmd!(sh, "python3 -m venv {folder}").run()?;
    Ok(cmd!(sh, "{folder}/bin/pip install --quiet {packages...}").run()?)
}
