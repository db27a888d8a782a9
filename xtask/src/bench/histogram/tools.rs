//! Building and running the histogram and its peers, in a folder of their inputs.

use super::Device;
use crate::install;
use anyhow::{Context, Result, ensure};
use std::env::{self, consts::EXE_SUFFIX};
use std::fs;
use std::path::{self, Path, PathBuf};
use tempfile::TempDir;
use xshell::{Cmd, Shell, cmd};

const PACKAGES: &[&str] = &[
    "numpy==2.4.6",
    "boost-histogram==1.8.1",
    "fast-histogram==0.14",
    "ihist==0.1.3",
    "opencv-python-headless==5.1.0.95",
    "scikit-image==0.26.0",
    "matplotlib==3.11.2",
];

/// Built in, so that an exported xtask needs no checkout.
macro_rules! sources {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../../peers/histogram/", $name)))),*]
    };
}

pub struct Tools {
    sh: Shell,
    binaries: PathBuf,
    python: PathBuf,
    seed: u32,
    _folder: TempDir,
}

/// What the histogram printed.
pub struct Run {
    csv: String,
    summary: String,
}

impl Tools {
    pub fn new(prebuilt: Option<&Path>, seed: u32) -> Result<Self> {
        let folder = TempDir::new()?;
        let (binaries, python) = match prebuilt {
            Some(binaries) => (path::absolute(binaries)?, "python3".into()),
            None => {
                install::opencl::pocl()?;
                build(folder.path())?;
                let python = install::python::environment("histogram-peers", PACKAGES)?;
                (folder.path().into(), python.join("python3"))
            }
        };
        let sh = Shell::new()?;
        sh.change_dir(folder.path());
        for (name, source) in sources!["make_inputs.py", "libraries.py", "whole_program.py", "chart.py", "cub.cu"] {
            sh.write_file(name, source)?;
        }
        Ok(Self { sh, binaries, python, seed, _folder: folder })
    }

    pub fn binary(&self, name: &str) -> Cmd<'_> {
        self.sh.cmd(self.binaries.join(name)).quiet()
    }

    pub fn python(&self, script: &str) -> Cmd<'_> {
        self.sh.cmd(&self.python).arg(script).quiet()
    }

    /// Writes values.npy, and a file for each of `edges`.
    pub fn make_inputs(&self, data: &str, dtype: &str, length: u64, edges: &[&str]) -> Result<()> {
        let numbers = [length.to_string(), self.seed.to_string()];
        Ok(self.python("make_inputs.py").args([data, dtype]).args(numbers).args(edges).run()?)
    }

    /// The program that times CUB, if there is a compiler for it. An exported folder keeps it.
    pub fn cub(&self) -> Result<Option<Cmd<'_>>> {
        let cub = self.binaries.join("cub");
        if !cub.exists() {
            let Ok(nvcc) = which::which("nvcc") else { return Ok(None) };
            cmd!(self.sh, "{nvcc} -O3 -arch=native cub.cu -o {cub}").quiet().run()?;
        }
        Ok(Some(self.binary("cub")))
    }

    pub fn histogram(&self, device: Device, arguments: &[&str]) -> Result<Run> {
        let command = self.binary("histogram").args([device.option(), "--csv"]).args(arguments);
        let output = command.ignore_status().output()?;
        let summary = String::from_utf8(output.stderr)?;
        ensure!(output.status.success(), "histogram {}: {}", arguments.join(" "), summary.trim());
        Ok(Run { csv: String::from_utf8(output.stdout)?, summary })
    }
}

impl Run {
    /// What follows `name: ` in the summary.
    pub fn field(&self, name: &str) -> Result<&str> {
        let mut lines = self.summary.lines();
        let value = lines.find_map(|line| line.strip_prefix(name)?.strip_prefix(": "));
        value.with_context(|| format!("the histogram printed no {name}"))
    }

    pub fn milliseconds(&self, name: &str) -> Result<f64> {
        Ok(self.field(name)?.trim_end_matches(" ms").parse()?)
    }

    /// Each count times the square of its bin's number, summed as the peers do.
    pub fn checksum(&self) -> Result<u64> {
        let mut sum = 0u64;
        for (row, number) in self.csv.lines().skip(1).zip(1u64..) {
            let count: u64 = row.rsplit(',').next().unwrap_or(row).parse()?;
            sum = sum.wrapping_add(count.wrapping_mul(number * number));
        }
        Ok(sum)
    }
}

/// Fills `folder` with all that another machine needs besides nvcc, and Python with NumPy, scikit-image and matplotlib.
pub fn export(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    build(folder)?;
    fs::copy(env::current_exe()?, folder.join(format!("xtask{EXE_SUFFIX}")))?;
    println!("Copy the folder, and run in it: ./xtask bench histogram --prebuilt . --type gpu");
    Ok(())
}

fn build(folder: &Path) -> Result<()> {
    let sh = crate::shell()?;
    let target = crate::root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()));
    cmd!(sh, "cargo build --quiet --release --target-dir {target} -p samples --bin histogram").run()?;
    Ok(sh.copy_file(target.join(format!("release/histogram{EXE_SUFFIX}")), path::absolute(folder)?)?)
}
