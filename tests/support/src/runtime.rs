//! The real OpenCL runtimes and loaders that the tests know.

use crate::{paths, policy};
use std::env::consts::ARCH;
use std::fmt;
use std::path::{Path, PathBuf};

/// A real OpenCL driver. The versions are Debian 12's where the system provides it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Runtime {
    /// The system's PoCL, 3.1: OpenCL 3.0.
    Pocl,
    /// PoCL 7.1: OpenCL 3.0 with SPIR-V, unified shared memory and `cl_khr_icd` 2.0. It cannot
    /// share a process with [`Runtime::Pocl`].
    Pocl7,
    /// Intel's CPU runtime: OpenCL 3.1.
    Intel,
    /// The Oclgrind simulator: OpenCL 1.2.
    Oclgrind,
    /// Mesa's Clover: OpenCL 1.1.
    Clover,
    /// Mesa's Rusticl: OpenCL 3.0 with a sparse dispatch table.
    Rusticl,
    /// NVIDIA's GPU driver, used only when `OPENCL_TEST_RUNTIMES` names it.
    Nvidia,
}

impl Runtime {
    /// The six CPU runtimes and the GPU.
    pub const ALL: &[Self] =
        &[Self::Pocl, Self::Pocl7, Self::Intel, Self::Oclgrind, Self::Clover, Self::Rusticl, Self::Nvidia];

    /// Its name in `OPENCL_TEST_RUNTIMES` and in messages.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pocl => "pocl",
            Self::Pocl7 => "pocl7",
            Self::Intel => "intel",
            Self::Oclgrind => "oclgrind",
            Self::Clover => "clover",
            Self::Rusticl => "rusticl",
            Self::Nvidia => "nvidia",
        }
    }

    /// The driver library, as an `.icd` file names it.
    pub fn library(self) -> PathBuf {
        match self {
            Self::Pocl => system_library("libpocl.so.2"),
            Self::Pocl7 => paths::pocl7().join("lib/libpocl.so.2"),
            Self::Intel => paths::intel().join("lib/libintelocl.so"),
            Self::Oclgrind => "/usr/lib/oclgrind/liboclgrind-rt-icd.so".into(),
            Self::Clover => system_library("libMesaOpenCL.so.1"),
            Self::Rusticl => system_library("libRusticlOpenCL.so.1"),
            Self::Nvidia => "libnvidia-opencl.so.1".into(),
        }
    }

    /// Whether this run uses it: it is selected and installed. See [`require`](crate::require).
    #[track_caller]
    pub fn is_usable(self) -> bool {
        let known: Vec<_> = Self::ALL.iter().map(|runtime| runtime.name()).collect();
        let listed = policy::listed("OPENCL_TEST_RUNTIMES", self.name(), &known);
        match self {
            Self::Nvidia => listed == Some(true),
            _ => listed != Some(false) && policy::require(self.name(), self.library().exists()),
        }
    }

    pub(crate) fn variables(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Clover => &[("LP_CL", "1")],
            Self::Rusticl => &[("LP_CL", "1"), ("RUSTICL_ENABLE", "llvmpipe")],
            Self::Nvidia => &[("OCL_ICD_FILENAMES", "libnvidia-opencl.so.1")],
            _ => &[],
        }
    }
}

/// An ICD loader: the `libOpenCL.so.1` that a program finds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Loader {
    /// The system's, which on Debian and Ubuntu is ocl-icd.
    #[default]
    OclIcd,
    /// Khronos' own, the only one that exports OpenCL 3.1.
    Khronos,
}

impl Loader {
    /// Both loaders.
    pub const ALL: [Self; 2] = [Self::OclIcd, Self::Khronos];

    /// Its name in `OPENCL_TEST_LOADERS` and in messages.
    pub fn name(self) -> &'static str {
        match self {
            Self::OclIcd => "ocl-icd",
            Self::Khronos => "khronos",
        }
    }

    /// What opens it in a process whose setup has this loader.
    pub fn library(self) -> PathBuf {
        match self {
            Self::OclIcd => "libOpenCL.so.1".into(),
            Self::Khronos => paths::khronos_loader().join("libOpenCL.so.1"),
        }
    }

    /// Whether this run uses it: it is selected and installed. See [`require`](crate::require).
    #[track_caller]
    pub fn is_usable(self) -> bool {
        let known = Self::ALL.map(Self::name);
        policy::listed("OPENCL_TEST_LOADERS", self.name(), &known) != Some(false)
            && (self == Self::OclIcd || policy::require("Khronos' loader", self.library().exists()))
    }
}

impl fmt::Display for Runtime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Display for Loader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

fn system_library(file: &str) -> PathBuf {
    Path::new(&format!("/usr/lib/{ARCH}-linux-gnu")).join(file)
}
