//! Installs what the commands need: system packages with apt, the rest in the cache folder.

pub mod apt;
pub mod conda;
pub mod opencl;
pub mod python;
pub mod rust;

use anyhow::{Result, ensure};
use std::path::Path;
use xshell::Shell;

/// Fills `folder` with `install`, unless an earlier run finished doing so for the same `packages`.
pub fn once(folder: &Path, packages: &[&str], install: impl FnOnce(&Shell) -> Result<()>) -> Result<()> {
    let sh = Shell::new()?;
    let stamp = folder.join("installed.txt");
    let packages = packages.join(" ");
    if sh.read_file(&stamp).is_ok_and(|installed| installed == packages) {
        return Ok(());
    }
    // OPENCL_SYS_CACHE may name a folder that holds the user's own files too.
    ensure!(stamp.exists() || !folder.exists(), "{} is in the way: move it, or set OPENCL_SYS_CACHE", folder.display());
    eprintln!("Installing {packages} in {}", folder.display());
    sh.remove_path(folder)?;
    sh.write_file(&stamp, "unfinished")?;
    install(&sh)?;
    Ok(sh.write_file(stamp, packages)?)
}

#[cfg(test)]
mod tests {
    use super::once;
    use anyhow::{Ok, bail};
    use std::fs;

    #[test]
    fn installs_again_only_after_a_failure_or_a_change() {
        let cache = tempfile::tempdir().unwrap();
        let (folder, file) = (cache.path().join("tool"), cache.path().join("tool/file"));
        once(&folder, &["1"], |_| bail!("interrupted")).unwrap_err();
        once(&folder, &["1"], |sh| Ok(sh.write_file(&file, "")?)).unwrap();
        once(&folder, &["1"], |_| bail!("installed twice")).unwrap();
        assert!(file.exists());
        once(&folder, &["2"], |_| Ok(())).unwrap();
        assert!(!file.exists());
    }

    #[test]
    fn spares_a_folder_that_it_did_not_make() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("thesis");
        fs::write(&file, "").unwrap();
        once(folder.path(), &["1"], |_| Ok(())).unwrap_err();
        assert!(file.exists());
    }
}
