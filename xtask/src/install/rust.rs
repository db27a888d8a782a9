//! The oldest supported Rust, with a standard library for every target of `cargo xtask cross`.

use super::{apt, conda, once};
use anyhow::Result;
use std::env;
use std::path::{Path, PathBuf};
use test_support::paths;
use xshell::{Shell, cmd};

const PACKAGES: &[&str] = &[
    concat!("rust=", env!("CARGO_PKG_RUST_VERSION"), ".0"),
    concat!("rust-src=", env!("CARGO_PKG_RUST_VERSION"), ".0"),
    concat!("rust-std-x86_64-pc-windows-msvc=", env!("CARGO_PKG_RUST_VERSION"), ".0"),
    concat!("rust-std-aarch64-apple-darwin=", env!("CARGO_PKG_RUST_VERSION"), ".0"),
    concat!("rust-std-aarch64-linux-android=", env!("CARGO_PKG_RUST_VERSION"), ".0"),
    concat!("rust-std-aarch64-unknown-linux-gnu=", env!("CARGO_PKG_RUST_VERSION"), ".0"),
];

/// conda-forge has no standard library for these.
const BUILT_FROM_SOURCE: &[&str] = &["i686-pc-windows-msvc", "i686-unknown-linux-gnu", "x86_64-pc-windows-gnu"];

/// A shell at the top of the checkout, whose `cargo` and `rustc` are the oldest supported.
pub fn oldest() -> Result<Shell> {
    let folder = paths::cache().join("rust");
    conda::environment(&folder, PACKAGES)?;
    // The standard library for `windows-gnu` is built with its `dlltool`.
    apt::install(&["binutils-mingw-w64-x86-64"])?;
    for target in BUILT_FROM_SOURCE {
        let libraries = folder.join("lib/rustlib").join(target).join("lib");
        once(&libraries, &["std", target], |_| build_std(&folder, target, &libraries))?;
    }
    shell(&folder)
}

fn shell(toolchain: &Path) -> Result<Shell> {
    let sh = crate::shell()?;
    let inherited = env::var_os("PATH").unwrap_or_default();
    let folders = [toolchain.join("bin")].into_iter().chain(env::split_paths(&inherited));
    sh.set_var("PATH", env::join_paths(folders)?);
    Ok(sh)
}

/// Adds a target to the toolchain, so that later builds need no unstable option.
fn build_std(toolchain: &Path, target: &str, libraries: &Path) -> Result<()> {
    let sh = shell(toolchain)?;
    let scratch = tempfile::tempdir()?;
    sh.change_dir(scratch.path());
    sh.set_var("RUSTC_BOOTSTRAP", "1");
    sh.set_var("CARGO_PROFILE_DEV_DEBUG", "false");
    sh.set_var("CARGO_INCREMENTAL", "0");
    cmd!(sh, "cargo init --quiet --lib --vcs none --name empty").run()?;
    let std = "-Zbuild-std=std,panic_unwind,test";
    cmd!(sh, "cargo build --quiet {std} --target {target} --target-dir built").run()?;

    sh.create_dir(libraries)?;
    let is_library = |file: &PathBuf| file.extension().is_some_and(|extension| extension == "rlib");
    for file in sh.read_dir(format!("built/{target}/debug/deps"))?.into_iter().filter(is_library) {
        sh.copy_file(file, libraries)?;
    }
    if target.ends_with("windows-gnu") {
        let sources = toolchain.join("lib/rustlib/src/rust/library/rtstartup");
        for name in ["rsbegin", "rsend"] {
            cmd!(sh, "rustc --emit=obj --target {target} --out-dir {libraries} {sources}/{name}.rs").run()?;
        }
    }
    Ok(())
}
