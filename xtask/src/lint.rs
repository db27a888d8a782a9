//! `cargo xtask lint`: formatting, clippy, rustdoc, ruff and mypy.

use crate::features;
use crate::install::{conda, opencl, python};
use crate::steps::Step;
use anyhow::Result;
use xshell::cmd;

pub const STEPS: &[Step] = &[
    ("rustfmt", rustfmt),
    ("clippy", clippy),
    ("clippy: each feature set", clippy_on_feature_sets),
    ("rustdoc", rustdoc),
    ("ruff and mypy", ruff_and_mypy),
];

fn rustfmt() -> Result<()> {
    let sh = crate::shell()?;
    cmd!(sh, "cargo fmt --all --check").run()?;
    // These are outside the workspace.
    let files = [
        sh.read_dir("xtask/dependants")?,
        vec!["xtask/peers/callbacks/main.rs".into()],
        sh.read_dir("xtask/peers/calls/src")?,
        sh.read_dir("xtask/peers/calls/src/bin")?,
    ];
    let files = files.iter().flatten().filter(|path| path.is_file());
    Ok(cmd!(sh, "rustfmt --check --edition 2024 {files...}").quiet().run()?)
}

fn clippy() -> Result<()> {
    let sh = crate::shell()?;
    let features = features::qualified(features::MOST) + ",xtask/codegen";
    Ok(cmd!(sh, "cargo clippy --workspace --all-targets --features={features} -- -Dwarnings").run()?)
}

fn clippy_on_feature_sets() -> Result<()> {
    let sh = crate::shell()?;
    for set in [features::SETS, features::MIDDLE_VERSIONS].concat() {
        cmd!(sh, "cargo clippy --quiet -p opencl-sys --no-default-features --features={set} -- -Dwarnings").run()?;
    }
    opencl::libclang()?;
    cmd!(sh, "cargo clippy --quiet -p opencl-sys --features=bindgen -- -Dwarnings")
        .env("OPENCL_HEADERS_DIR", opencl::pinned_headers()?)
        .run()?;
    // In a workspace build the driver would get the features that the other packages ask for.
    Ok(cmd!(sh, "cargo build --quiet -p test-driver --target-dir target/driver-alone").run()?)
}

fn rustdoc() -> Result<()> {
    let sh = crate::shell()?;
    sh.set_var("RUSTDOCFLAGS", "-D warnings");
    let features = features::qualified(features::MOST);
    cmd!(sh, "cargo doc --no-deps --workspace --lib --features={features}").run()?;
    cmd!(sh, "cargo doc --no-deps -p opencl-sys").run()?;
    Ok(cmd!(sh, "cargo doc --no-deps -p opencl-sys --no-default-features").run()?)
}

fn ruff_and_mypy() -> Result<()> {
    let sh = crate::shell()?;
    let bin = python::environment("lint", &["ruff==0.17.8", "mypy==2.5.0", "numpy==2.4.6", conda::INSTALLER])?;
    cmd!(sh, "{bin}/ruff check").run()?;
    cmd!(sh, "{bin}/ruff format --check").run()?;
    Ok(cmd!(sh, "{bin}/mypy --strict --cache-dir target/mypy xtask").run()?)
}
