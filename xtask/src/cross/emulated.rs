//! Runs the loader and guard tests on other Linux architectures: qemu-user, that architecture's
//! ocl-icd, and the test driver.

use crate::install::apt;
use anyhow::Result;
use test_support::paths;
use xshell::cmd;

struct Architecture {
    /// As in the names of Rust's target and of gcc's.
    name: &'static str,
    debian: &'static str,
    /// As in the names of qemu and of Debian's library folder.
    family: &'static str,
}

pub fn i686() -> Result<()> {
    test(Architecture {
        name: "i686",
        debian: "i386",
        family: "i386",
    })
}

pub fn aarch64() -> Result<()> {
    test(Architecture {
        name: "aarch64",
        debian: "arm64",
        family: "aarch64",
    })
}

fn test(
    Architecture {
        name,
        debian,
        family,
    }: Architecture,
) -> Result<()> {
    apt::install(&[
        "qemu-user",
        &format!("gcc-{name}-linux-gnu"),
        &format!("libc6-dev-{debian}-cross"),
    ])?;
    let loader = paths::cache().join(format!("ocl-icd-{debian}"));
    apt::unpack_foreign("ocl-icd-libopencl1", debian, &loader)?;

    let sh = super::shell()?;
    let target = format!("{name}-unknown-linux-gnu");
    let qemu = format!("qemu-{family}");
    super::use_tools(&sh, &target, &format!("{name}-linux-gnu-gcc"), &qemu);
    let system = format!("/usr/{name}-linux-gnu");
    sh.set_var("QEMU_LD_PREFIX", &system);
    // The C library must be the one that belongs to the dynamic linker under that prefix.
    sh.set_var(
        "LD_LIBRARY_PATH",
        format!(
            "{system}/lib:{}/usr/lib/{family}-linux-gnu",
            loader.display()
        ),
    );
    sh.set_var("OPENCL_TEST_RUNNER", qemu);
    sh.set_var("OPENCL_TEST_RUNTIMES", "none");
    sh.set_var("OPENCL_TEST_LOADERS", "ocl-icd");
    Ok(cmd!(
        sh,
        "cargo test --no-fail-fast -p opencl-sys --target {target} --test loader --test guards"
    )
    .run()?)
}
