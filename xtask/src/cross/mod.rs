//! `cargo xtask cross`: other targets, with the oldest supported Rust.

mod linux;
mod wine;

use crate::install::{opencl, rust};
use crate::steps::Step;
use crate::{abi, features};
use anyhow::Result;
use xshell::{Shell, cmd};

pub const STEPS: &[Step] = &[
    ("cross: each feature set", feature_sets),
    ("cross: comparison with clang", comparison_with_clang),
    ("cross: tests on i686 Linux", linux::i686),
    ("cross: tests on aarch64 Linux", linux::aarch64),
    ("cross: Windows loader under Wine", wine::run),
];

const TARGETS: &[&str] = &[
    "x86_64-unknown-linux-gnu",
    "i686-unknown-linux-gnu",
    "aarch64-unknown-linux-gnu",
    "x86_64-pc-windows-msvc",
    "i686-pc-windows-msvc",
    "aarch64-apple-darwin",
    "aarch64-linux-android",
];

fn shell() -> Result<Shell> {
    let sh = rust::oldest()?;
    sh.set_var("CARGO_TARGET_DIR", crate::root().join("target/cross"));
    sh.set_var("CARGO_INCREMENTAL", "0");
    sh.set_var("CARGO_PROFILE_DEV_DEBUG", "false");
    Ok(sh)
}

fn feature_sets() -> Result<()> {
    let sh = shell()?;
    let targets: &Vec<_> = &TARGETS.iter().map(|target| format!("--target={target}")).collect();
    for set in features::SETS {
        eprintln!("features: {set}");
        cmd!(sh, "cargo check --quiet -p opencl-sys --no-default-features --features={set} {targets...}")
            .env("RUSTFLAGS", "-Dwarnings")
            .quiet()
            .run()?;
    }
    Ok(())
}

fn comparison_with_clang() -> Result<()> {
    let (sh, headers) = (shell()?, opencl::pinned_headers()?);
    for target in TARGETS {
        let manifest = abi::write_assertions(target, &headers, true)?;
        cmd!(sh, "cargo check --quiet --target {target} --manifest-path {manifest}").run()?;
    }
    Ok(())
}
