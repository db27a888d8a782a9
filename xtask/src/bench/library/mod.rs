//! The crate's own costs, beside C, crates.io's opencl-sys and cl3.

use super::table;
use anyhow::Result;
use xshell::cmd;

pub fn run() -> Result<()> {
    let sh = crate::shell()?;
    let row = vec![cmd!(sh, "rustc --version").read()?];
    table::print(&["Compiler"], [row]);
    Ok(())
}
