//! Recognises the release of the headers that the checked-in bindings come from.

use std::fs;
use std::path::Path;

use sha2::{Digest, Sha256};

const VERSION: &str = include_str!("pinned.version");
const CHECKSUMS: &str = include_str!("pinned.sha256");

/// Fails unless `folder` holds `CL/` of the pinned release.
pub fn verify(folder: &Path) -> Result<(), String> {
    for (expected, name) in CHECKSUMS.lines().filter_map(|line| line.split_once("  ")) {
        let path = folder.join(name);
        let contents = fs::read(&path).map_err(|error| format!("{}: {error}", path.display()))?;
        if format!("{:x}", Sha256::digest(contents)) != expected {
            let (path, version) = (path.display(), VERSION.trim());
            return Err(format!("{path} is not from the pinned release, {version}"));
        }
    }
    Ok(())
}
