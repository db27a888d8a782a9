//! Installs what the commands need: system packages with apt, the rest in the cache folder.

pub mod apt;
pub mod conda;
pub mod opencl;
pub mod python;
pub mod rust;

use anyhow::Result;
use std::path::Path;
use xshell::Shell;

/// Fills `folder` with `install`, unless an earlier run finished doing so for the same `packages`.
pub fn once(
    folder: &Path,
    packages: &[&str],
    install: impl FnOnce(&Shell) -> Result<()>,
) -> Result<()> {
    let sh = Shell::new()?;
    let stamp = folder.join("installed.txt");
    let packages = packages.join(" ");
    if sh
        .read_file(&stamp)
        .is_ok_and(|installed| installed == packages)
    {
        return Ok(());
    }
    eprintln!("Installing {packages} in {}", folder.display());
    sh.remove_path(folder)?;
    install(&sh)?;
    Ok(sh.write_file(stamp, packages)?)
}
