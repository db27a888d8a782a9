//! Builds the programs of xtask/peers/calls on each binding.

use anyhow::Result;
use std::path::{Path, PathBuf};
use xshell::{Cmd, Shell, cmd};

/// A way to reach OpenCL.
#[derive(Clone, Copy, PartialEq)]
pub enum Binding {
    /// None: the baseline for size and build time.
    Nothing,
    C,
    /// crates.io's opencl-sys, which links the loader.
    Linked,
    Cl3,
    Ours,
    /// Ours, making queries through `info`.
    OursUtil,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    Debug,
    Release,
}

impl Binding {
    fn feature(self) -> &'static str {
        match self {
            Self::Nothing | Self::C => "",
            Self::Linked => "linked",
            Self::Cl3 => "cl3",
            Self::Ours => "ours",
            Self::OursUtil => "ours-util",
        }
    }

    /// Builds `program`. The next build of it in the same profile replaces the file returned.
    pub fn build(self, program: &str, profile: Profile) -> Result<PathBuf> {
        let sh = sources()?;
        let target = crate::root().join("target/peers");
        let (name, cargo_flag, c_flag) = match profile {
            Profile::Debug => ("debug", None, "-O0"),
            Profile::Release => ("release", Some("--release"), "-O2"),
        };
        let executable = sh.create_dir(target.join(name))?.join(program);
        // Cargo's file is a hard link into its cache, which must not be written through.
        sh.remove_path(&executable)?;
        if self == Self::C {
            // Every Rust program starts with libgcc_s, which C would otherwise load with PoCL.
            let libraries = ["-Wl,--as-needed", "-lOpenCL", "-Wl,--no-as-needed", "-lgcc_s"];
            cmd!(sh, "cc {c_flag} {program}.c -o {executable} {libraries...}").quiet().run()?;
        } else {
            self.cargo_build(&sh, program, &target).args(cargo_flag).run()?;
        }
        Ok(executable)
    }

    /// The CPU seconds of a debug build from nothing.
    pub fn clean_build_seconds(self) -> Result<f64> {
        let (sh, target) = (sources()?, tempfile::tempdir()?);
        let build = std::process::Command::from(self.cargo_build(&sh, "first", target.path()));
        let words = [build.get_program()].into_iter().chain(build.get_args());
        let script = r#"TIMEFORMAT="%U %S"; { time "$@" 2>&3; } 3>&2 2>&1"#;
        let times = cmd!(sh, "bash -c {script} bash {words...} --offline").env("LC_ALL", "C").read()?;
        Ok(times.split(' ').map(str::parse::<f64>).sum::<Result<_, _>>()?)
    }

    fn cargo_build<'a>(self, sh: &'a Shell, program: &str, target: &Path) -> Cmd<'a> {
        let feature = self.feature();
        cmd!(sh, "cargo build --quiet --bin {program} --features={feature} --target-dir {target}").quiet()
    }
}

fn sources() -> Result<Shell> {
    let sh = crate::shell()?;
    sh.change_dir("xtask/peers/calls");
    // As Cargo builds a dependency that comes from a registry or from git.
    sh.set_var("CARGO_INCREMENTAL", "0");
    Ok(sh)
}
