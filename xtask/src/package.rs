//! `cargo xtask package`: uses the crate from outside the checkout, as a dependant would.

use crate::dependant::Dependant;
use crate::features;
use crate::install::opencl;
use crate::steps::Step;
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use test_support::Setup;
use xshell::{Shell, cmd};

pub const STEPS: &[Step] = &[
    ("package: unpacked", unpacked),
    ("package: from git", from_git),
    ("package: statically linked", statically_linked),
    ("package: drop-in under opencl3", drop_in_under_opencl3),
];

const PACKAGE: &str = concat!("opencl-sys-", env!("CARGO_PKG_VERSION"));

fn unpacked() -> Result<()> {
    let sh = crate::shell()?;
    cmd!(sh, "cargo package --quiet -p opencl-sys --no-verify --allow-dirty --target-dir target").run()?;

    // A new path each time: packaged files have a fixed date, so Cargo would take an old build.
    let scratch = tempfile::tempdir()?;
    let unpack = |name| -> Result<PathBuf> {
        let folder = sh.create_dir(scratch.path().join(name))?;
        cmd!(sh, "tar -xf target/package/{PACKAGE}.crate -C {folder}").quiet().run()?;
        Ok(folder.join(PACKAGE))
    };
    let (package, untouched) = (unpack("used")?, unpack("untouched")?);
    for file in ["README.md", "CHANGELOG.md", "LICENSE"] {
        ensure!(package.join(file).exists(), "the package lacks {file}");
    }
    cmd!(sh, "chmod -R a-w {package}").run()?;
    let result = use_unpacked(&package);
    cmd!(sh, "chmod -R u+w {package}").run()?;
    result?;
    // Permissions do not stop root.
    cmd!(sh, "diff -r {untouched} {package}").run().context("a build wrote into the package")
}

fn use_unpacked(package: &Path) -> Result<()> {
    let dependant = Dependant::new(crate::shell()?)?;
    let sh = &dependant.sh;
    cmd!(sh, "cargo add --quiet --path {package}").run()?;
    dependant.run("alone.rs")?;
    documents_itself(sh)?;

    opencl::libclang()?;
    sh.set_var("OPENCL_HEADERS_DIR", opencl::pinned_headers()?);
    cmd!(sh, "cargo add --quiet --path {package} --features bindgen").run()?;
    dependant.run("alone.rs")
}

/// Builds the documentation as docs.rs does, where pkg-config finds nothing.
fn documents_itself(sh: &Shell) -> Result<()> {
    let features = features::qualified(features::MOST);
    cmd!(sh, "cargo doc --quiet --no-deps -p opencl-sys -p dependant --features={features}")
        .env("PKG_CONFIG_LIBDIR", sh.current_dir())
        .env("RUSTC_BOOTSTRAP", "opencl_sys")
        .env("RUSTDOCFLAGS", "--cfg docsrs -D warnings")
        .run()?;
    for (page, feature) in [
        ("fn.clCreateImage.html", "CL_VERSION_1_2"),
        ("constant.CL_DEVICE_SVM_CAPABILITIES.html", "CL_VERSION_2_0"),
        ("fn.is_available.html", "dynamic"),
        ("fn.clFinish.html", "dynamic"),
        ("linked/index.html", "link"),
        ("info/index.html", "util"),
    ] {
        let html = sh.read_file(crate::root().join("target/doc/opencl_sys").join(page))?;
        let label = html.split_once("Available on").and_then(|(_, rest)| rest.split_once("only"));
        let labelled = label.is_some_and(|(label, _)| label.contains(&format!("<code>{feature}</code>")));
        ensure!(labelled, "{page} is not labelled with the feature {feature}");
    }
    Ok(())
}

fn from_git() -> Result<()> {
    // A repository of the working tree, so that changes are tested before they are committed.
    let sh = crate::shell()?;
    let repository = tempfile::tempdir()?;
    let repository = repository.path();
    cmd!(sh, "git init --quiet --bare {repository}").run()?;
    let git = || cmd!(sh, "git --git-dir={repository} --work-tree=. -c user.name=test -c user.email=test");
    git().args(["add", "--all"]).run()?;
    git().args(["commit", "--quiet", "--no-gpg-sign", "--message=test"]).run()?;

    let dependant = Dependant::new(crate::shell()?)?;
    let sh = &dependant.sh;
    cmd!(sh, "cargo add --quiet opencl-sys --git file://{repository}").run()?;
    dependant.run("alone.rs")?;
    cmd!(sh, "cargo add --quiet opencl3@0.12").run()?;
    dependant.run("beside_opencl3.rs")
}

fn statically_linked() -> Result<()> {
    let dependant = Dependant::new(crate::shell()?)?;
    let (sh, root) = (&dependant.sh, crate::root());
    cmd!(sh, "cargo add --quiet --path {root}").run()?;
    sh.set_var("RUSTFLAGS", "-Ctarget-feature=+crt-static");
    // With a target named, the flag leaves build scripts alone.
    let host = cmd!(sh, "rustc --print host-tuple").read()?;
    let program = dependant.build("statically_linked.rs", Some(&host))?.join("dependant");
    let status = opencl::on_pocl()?.command(program).status()?;
    ensure!(status.success(), "it ended with {status}");
    Ok(())
}

fn drop_in_under_opencl3() -> Result<()> {
    let sh = crate::shell()?;
    cmd!(sh, "cargo build --quiet -p guarded-opencl -p test-driver --target-dir target").run()?;
    let dependant = Dependant::new(sh)?;
    cmd!(dependant.sh, "cargo add --quiet opencl3@0.12").run()?;
    let built = dependant.build("opencl3_alone.rs", None)?;

    opencl::pocl()?;
    let old = Setup::new().driver(built.join("libtest_driver.so")).env("TEST_DRIVER", "version=1.2");
    let run = |setup: &Setup| setup.command(built.join("dependant")).status();
    let status = run(&old)?;
    ensure!(status.to_string().contains("SIGSEGV"), "without the drop-in library, it ended with {status}");
    for variable in ["LD_PRELOAD", "OPENCL_DYLIB_PATH"] {
        let status = run(&old.clone().env(variable, built.join("libguarded_opencl.so")))?;
        ensure!(status.success(), "with the drop-in library in {variable}, it ended with {status}");
    }
    Ok(())
}
