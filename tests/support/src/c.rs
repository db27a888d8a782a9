//! Builds small C programs and libraries.

use crate::has_program;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Compiles `source` to the file `name` in `folder`, if there is a [compiler](has_program).
/// Paths in `flags` are relative to `folder`.
#[track_caller]
pub fn compile_c(folder: impl AsRef<Path>, name: &str, source: &str, flags: &[&str]) -> Option<PathBuf> {
    if !has_program("cc") {
        return None;
    }
    let (folder, file) = (folder.as_ref(), format!("{name}.c"));
    fs::write(folder.join(&file), source).expect("writing the source");
    let status = Command::new("cc").current_dir(folder).args([&file, "-fPIC", "-o", name]).args(flags).status();
    assert!(status.is_ok_and(|status| status.success()), "cannot compile {name}");
    Some(folder.join(name))
}
