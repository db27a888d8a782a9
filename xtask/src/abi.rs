//! Has clang judge builds that the tests cannot make themselves: other targets and `bindgen`.

use crate::features;
use crate::install::{apt, opencl};
use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};
use xshell::cmd;

const HOST: &str = "x86_64-unknown-linux-gnu";

/// Has tests/c_abi write a crate that compiles for `target` only if the library agrees with clang
/// on `headers`, and returns its manifest. Unless they are `pinned`, only the core API is compared.
pub fn write_assertions(target: &str, headers: &Path, pinned: bool) -> Result<PathBuf> {
    apt::install(&["clang"])?;
    let (sh, features) = (crate::shell()?, features::qualified(features::TESTED));
    let folder = crate::root().join("target/assertions").join(target);
    // The packages and features of `cargo xtask test`, so that its build is reused.
    let output = cmd!(sh, "cargo test --quiet --workspace --features={features} --test c_abi")
        .args(["--", "--ignored", "write_assertions_for_target"])
        .env("ABI_TARGET", target)
        .env("ABI_CRATE", &folder)
        .env("OPENCL_HEADERS_DIR", headers)
        .env("OPENCL_TEST_STRICT", pinned.to_string())
        .ignore_status()
        .output()?;
    let printed = [output.stderr, output.stdout].concat();
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&printed));
    Ok(folder.join("Cargo.toml"))
}

pub fn bindgen_on_pinned_headers() -> Result<()> {
    bindgen(&opencl::pinned_headers()?, true)
}

pub fn bindgen_on_system_headers() -> Result<()> {
    bindgen(Path::new("/usr/include"), false)
}

fn bindgen(headers: &Path, pinned: bool) -> Result<()> {
    opencl::libclang()?;
    let (sh, manifest) = (crate::shell()?, write_assertions(HOST, headers, pinned)?);
    let features = features::qualified("bindgen,util,facts");
    Ok(cmd!(sh, "cargo check --manifest-path {manifest} --features={features} --target-dir target")
        .env("OPENCL_HEADERS_DIR", headers)
        .run()?)
}
