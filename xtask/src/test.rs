//! `cargo xtask test`: the tests on the system's PoCL, or with `--all` everything that CI checks.

use crate::install::{apt, opencl};
use crate::steps::{Filter, Step};
use crate::{cross, features, lint, package, regen};
use anyhow::Result;
use xshell::{Shell, cmd};

#[derive(clap::Args)]
pub struct Options {
    /// Add the lints, the other runtimes, each feature set, other targets and the package
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    filter: Filter,
}

/// What the tests use besides a runtime.
const PACKAGES: &[&str] = &[
    "ocl-icd-opencl-dev",
    "opencl-c-headers",
    "pkg-config",
    "clinfo",
    "valgrind",
];
/// What some tests are left out without. Not every release of Debian and Ubuntu has these.
const PACKAGES_FOR_ALL: &[&str] = &["clpeak", "clang-15", "llvm-spirv-15"];

const STEPS_FOR_ALL: &[Step] = &[
    ("bindings are up to date", regen::check),
    ("SPIR-V is up to date", crate::spirv::check),
    ("tests: workspace", || workspace(&strict_shell()?)),
    ("tests: PREFER_1_1", prefer_1_1),
    ("tests: bindgen on the pinned headers", || {
        with_bindgen(&strict_shell()?)
    }),
    ("tests: bindgen on the system's headers", || {
        with_bindgen(&crate::shell()?)
    }),
];

pub fn run(options: &Options) -> Result<()> {
    opencl::pocl()?;
    apt::install(PACKAGES)?;
    if !options.all {
        return options
            .filter
            .run(&[("tests: workspace", || workspace(&crate::shell()?))]);
    }
    apt::install(PACKAGES_FOR_ALL)?;
    opencl::all_runtimes()?;
    opencl::libclang()?;
    options
        .filter
        .run(&[lint::STEPS, STEPS_FOR_ALL, cross::STEPS, package::STEPS].concat())
}

/// Tests started here compare with the pinned headers, and leave nothing out.
fn strict_shell() -> Result<Shell> {
    let sh = crate::shell()?;
    sh.set_var("OPENCL_TEST_STRICT", "1");
    sh.set_var("OPENCL_HEADERS_DIR", opencl::pinned_headers()?);
    Ok(sh)
}

fn workspace(sh: &Shell) -> Result<()> {
    let features = features::qualified(features::TESTED);
    Ok(cmd!(
        sh,
        "cargo test --no-fail-fast --workspace --features={features}"
    )
    .run()?)
}

fn prefer_1_1() -> Result<()> {
    let (sh, features) = (strict_shell()?, features::MOST);
    Ok(cmd!(
        sh,
        "cargo test --no-fail-fast -p opencl-sys --features={features} --test guards"
    )
    .run()?)
}

/// Generates the bindings in build.rs, and has C judge them.
fn with_bindgen(sh: &Shell) -> Result<()> {
    let features = features::TESTED;
    Ok(cmd!(sh, "cargo test --no-fail-fast -p opencl-sys --features={features},bindgen --test c_abi --test loader").run()?)
}
