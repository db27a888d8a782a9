//! Runs the loader and guard tests on other Linux architectures, with that architecture's ocl-icd
//! and the test driver.

use crate::install::apt;
use anyhow::Result;
use test_support::paths;
use xshell::{Shell, cmd};

/// On the processor itself: under qemu a 32-bit ocl-icd cannot list its folder of drivers.
pub fn i686() -> Result<()> {
    apt::install(&["gcc-i686-linux-gnu", "libc6-dev-i386-cross", "libc6-i386", "lib32gcc-s1"])?;
    let sh = super::shell()?;
    sh.set_var("CARGO_TARGET_I686_UNKNOWN_LINUX_GNU_LINKER", "i686-linux-gnu-gcc");
    test(&sh, "i686-unknown-linux-gnu", "i386", "i386-linux-gnu")
}

pub fn aarch64() -> Result<()> {
    apt::install(&["gcc-aarch64-linux-gnu", "libc6-dev-arm64-cross", "qemu-user"])?;
    let sh = super::shell()?;
    sh.set_var("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER", "aarch64-linux-gnu-gcc");
    sh.set_var("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER", "qemu-aarch64");
    sh.set_var("OPENCL_TEST_RUNNER", "qemu-aarch64");
    sh.set_var("QEMU_LD_PREFIX", "/usr/aarch64-linux-gnu");
    test(&sh, "aarch64-unknown-linux-gnu", "arm64", "aarch64-linux-gnu")
}

fn test(sh: &Shell, target: &str, debian_architecture: &str, library_folder: &str) -> Result<()> {
    let loader = paths::cache().join(format!("ocl-icd-{debian_architecture}"));
    apt::unpack_foreign("ocl-icd-libopencl1", debian_architecture, &loader)?;
    sh.set_var("LD_LIBRARY_PATH", loader.join("usr/lib").join(library_folder));
    sh.set_var("OPENCL_TEST_RUNTIMES", "none");
    sh.set_var("OPENCL_TEST_LOADERS", "ocl-icd");
    Ok(cmd!(sh, "cargo test --no-fail-fast -p opencl-sys --target {target} --test loader --test guards").run()?)
}
