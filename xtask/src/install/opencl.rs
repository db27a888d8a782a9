//! OpenCL runtimes, loaders and headers.

use super::{apt, conda, once, python};
use anyhow::{Context, Result};
use std::path::PathBuf;
use test_support::{Runtime, Setup, paths};

/// The system's PoCL and loader: all that a sample needs.
pub fn pocl() -> Result<()> {
    apt::install(&["pocl-opencl-icd", "ocl-icd-libopencl1"])
}

/// Installs PoCL, and returns the setup that shows a program PoCL alone.
pub fn on_pocl() -> Result<Setup> {
    pocl()?;
    Setup::together(&[Runtime::Pocl]).context("PoCL is needed")
}

/// Every CPU runtime and loader that the tests know.
pub fn all_runtimes() -> Result<()> {
    pocl()?;
    apt::install(&["oclgrind", "mesa-opencl-icd"])?;
    conda::environment(&paths::pocl7(), &["pocl-cpu=7.1"])?;
    intel()
}

/// Intel's runtime, whose package also holds Khronos' loader.
fn intel() -> Result<()> {
    // The first needs the second's libraries, but does not say so.
    let packages = ["intel-opencl-rt==2026.2.1", "intel-cmplr-lib-rt==2026.2.1"];
    let folder = paths::intel();
    once(&folder, &packages, |sh| {
        python::create(sh, &folder, &packages)?;
        let loader = sh.create_dir(paths::khronos_loader())?;
        for name in ["libOpenCL.so", "libOpenCL.so.1", "libOpenCL.so.1.0.0"] {
            std::fs::rename(folder.join("lib").join(name), loader.join(name))?;
        }
        Ok(())
    })
}

/// The release that the checked-in bindings come from. Returns the folder that holds `CL/`.
pub fn pinned_headers() -> Result<PathBuf> {
    let folder = paths::cache().join("headers");
    let version = include_str!("../../../opencl-headers/pinned.version").trim();
    conda::environment(&folder, &[&format!("opencl-headers={version}")])?;
    Ok(folder.join("include"))
}

/// What bindgen needs.
pub fn libclang() -> Result<()> {
    apt::install(&["libclang-dev"])
}
