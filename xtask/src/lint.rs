//! `cargo xtask lint`: formatting, clippy, rustdoc, ruff and mypy.

use crate::install::{conda, python};
use crate::steps::Step;
use anyhow::Result;
use xshell::cmd;

pub const STEPS: &[Step] = &[
    ("rustfmt", rustfmt),
    ("clippy", clippy),
    ("rustdoc", rustdoc),
    ("ruff and mypy", ruff_and_mypy),
];

fn rustfmt() -> Result<()> {
    let sh = crate::shell()?;
    Ok(cmd!(sh, "cargo fmt --all --check").run()?)
}

fn clippy() -> Result<()> {
    let sh = crate::shell()?;
    Ok(cmd!(sh, "cargo clippy --workspace --all-targets -- -D warnings").run()?)
}

fn rustdoc() -> Result<()> {
    let sh = crate::shell()?;
    sh.set_var("RUSTDOCFLAGS", "-D warnings");
    Ok(cmd!(sh, "cargo doc --workspace --lib --no-deps").run()?)
}

fn ruff_and_mypy() -> Result<()> {
    let sh = crate::shell()?;
    let bin = python::environment("lint", &["ruff==0.17.8", "mypy==2.5.0", conda::INSTALLER])?;
    cmd!(sh, "{bin}/ruff check").run()?;
    cmd!(sh, "{bin}/ruff format --check").run()?;
    Ok(cmd!(sh, "{bin}/mypy --strict --cache-dir target/mypy xtask").run()?)
}
