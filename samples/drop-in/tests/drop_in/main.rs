//! Unchanged programs get the guards from the drop-in library, and lose nothing by it.
//!
//! `cargo xtask package` also runs a program that is built on opencl3.
#![cfg(target_os = "linux")]

mod in_c;
mod on_this_crate;
mod piglit;

use std::path::PathBuf;
use test_support::{Setup, cdylib};

fn drop_in() -> PathBuf {
    cdylib("guarded_opencl")
}

fn preloaded(setup: Setup) -> Setup {
    setup.env("LD_PRELOAD", drop_in())
}
