//! `cargo xtask test`: the tests on the system's PoCL, or with `--all` everything that CI checks.

use crate::install::{apt, opencl};
use crate::steps::{Filter, Step};
use crate::{abi, cross, features, lint, package, regen, spirv};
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
const PACKAGES: &[&str] = &["ocl-icd-opencl-dev", "opencl-c-headers", "pkg-config", "clinfo", "valgrind"];

const STRICT_TESTS: Step = ("tests: workspace", || workspace(&strict_shell()?));

const STEPS_FOR_ALL: &[Step] = &[
    ("bindings are up to date", regen::check),
    ("SPIR-V is up to date", spirv::check),
    ("bindgen on the pinned headers", abi::bindgen_on_pinned_headers),
    ("bindgen on the system's headers", abi::bindgen_on_system_headers),
];

pub fn run(options: &Options) -> Result<()> {
    opencl::pocl()?;
    apt::install(PACKAGES)?;
    if !options.all && !test_support::is_strict() {
        return options.filter.run(&[("tests: workspace", || workspace(&crate::shell()?))]);
    }
    apt::install(&["clpeak", "piglit"])?;
    opencl::all_runtimes()?;
    let steps = match options.all {
        true => &[
            lint::STEPS,
            &[STRICT_TESTS],
            STEPS_FOR_ALL,
            cross::STEPS,
            package::STEPS,
            // Last, as it replaces the build of the test driver that earlier steps share.
            &[("tests: PREFER_1_1", prefer_1_1)],
        ]
        .concat(),
        false => &[STRICT_TESTS][..],
    };
    options.filter.run(steps)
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
    Ok(cmd!(sh, "cargo test --no-fail-fast --workspace --features={features}").run()?)
}

fn prefer_1_1() -> Result<()> {
    let (sh, features) = (strict_shell()?, features::MOST);
    Ok(cmd!(sh, "cargo test --no-fail-fast -p opencl-sys --features={features} --test guards").run()?)
}
