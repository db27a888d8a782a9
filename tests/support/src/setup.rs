//! The drivers, loader and variables that a process gets.

use crate::{Loader, Runtime, paths};
use std::ffi::{OsStr, OsString};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;
use std::{env, fmt, fs};

/// Variables of the developer's shell that would change what a setup means.
const NOT_INHERITED: [&str; 6] = [
    "OPENCL_LIBRARY",
    "OPENCL_LAYERS",
    "OPENCL_LAYER_PATH",
    "OCL_ICD_FILENAMES",
    "OCL_ICD_DEFAULT_PLATFORM",
    "OCL_ICD_PLATFORM_SORT",
];

/// What a process sees of OpenCL: exactly these drivers, in no fixed order, through this loader.
#[derive(Clone, Debug)]
pub struct Setup {
    /// The real runtimes.
    pub runtimes: Vec<Runtime>,
    /// The loader.
    pub loader: Loader,
    drivers: Vec<PathBuf>,
    variables: Vec<(OsString, OsString)>,
    wrapper: Vec<OsString>,
    pub(crate) time_limit: Duration,
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            runtimes: Vec::new(),
            loader: Loader::default(),
            drivers: Vec::new(),
            variables: Vec::new(),
            wrapper: Vec::new(),
            time_limit: Duration::from_secs(120),
        }
    }
}

impl Setup {
    /// The system's loader with no driver at all.
    pub fn new() -> Self {
        Self::default()
    }

    /// One setup for each of `runtimes` that this run [uses](Runtime::is_usable).
    pub fn each(runtimes: &[Runtime]) -> Vec<Self> {
        let alone = |runtime: &Runtime| Self::together(&[*runtime]);
        runtimes.iter().filter_map(alone).collect()
    }

    /// All of `runtimes` in one process, if this run [uses](Runtime::is_usable) them all.
    pub fn together(runtimes: &[Runtime]) -> Option<Self> {
        runtimes
            .iter()
            .all(|runtime| runtime.is_usable())
            .then(|| Self { runtimes: runtimes.to_vec(), ..Self::default() })
    }

    /// For a test that any working device serves: PoCL, or the GPU when that is selected.
    pub fn any_device() -> Option<Self> {
        Self::together(&[Runtime::Nvidia]).or_else(|| Self::together(&[Runtime::Pocl]))
    }

    /// Adds a driver library.
    pub fn driver(mut self, library: impl Into<PathBuf>) -> Self {
        self.drivers.push(library.into());
        self
    }

    /// Uses `loader`, if this run [uses](Loader::is_usable) it.
    pub fn with_loader(self, loader: Loader) -> Option<Self> {
        loader.is_usable().then_some(Self { loader, ..self })
    }

    /// Sets a variable, such as `OPENCL_LAYERS` or `OPENCL_LIBRARY`.
    pub fn env(mut self, name: impl AsRef<OsStr>, value: impl AsRef<OsStr>) -> Self {
        self.variables.push((name.as_ref().into(), value.as_ref().into()));
        self
    }

    /// Starts the process through a program and its arguments, such as valgrind.
    pub fn wrapper(mut self, words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.wrapper = words.into_iter().map(|word| word.as_ref().into()).collect();
        self
    }

    /// Sets the time after which the process counts as hung. The default is two minutes.
    pub fn time_limit(self, time_limit: Duration) -> Self {
        Self { time_limit, ..self }
    }

    /// Whether `runtime` is among the drivers.
    pub fn has(&self, runtime: Runtime) -> bool {
        self.runtimes.contains(&runtime)
    }

    /// The value that [`env`](Self::env) gave the variable `name`.
    pub fn var(&self, name: &str) -> Option<&OsStr> {
        let (_, value) = self.variables.iter().rfind(|(known, _)| known == name)?;
        Some(value)
    }

    /// A command that runs `program` on this setup.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut words = self.wrapper.iter().map(OsString::as_os_str).chain([program.as_ref()]);
        let mut command = Command::new(words.next().expect("the program at least"));
        command.args(words);
        for name in NOT_INHERITED {
            command.env_remove(name);
        }
        let vendors = self.vendors_folder().expect("writing .icd files to the cache folder");
        // The loader of the CUDA toolkit puts no separator before a file's name.
        command.env("OCL_ICD_VENDORS", vendors.join(""));
        command.env("LD_LIBRARY_PATH", self.library_path());
        for runtime in &self.runtimes {
            command.envs(runtime.variables().iter().copied());
        }
        command.envs(self.variables.iter().cloned());
        command
    }

    fn library_path(&self) -> OsString {
        let mut folders = Vec::new();
        if self.loader == Loader::Khronos {
            folders.push(paths::khronos_loader());
        }
        // Intel's compiler built both, and both need its support libraries.
        if self.loader == Loader::Khronos || self.has(Runtime::Intel) {
            folders.push(paths::intel().join("lib"));
        }
        folders.extend(env::var_os("LD_LIBRARY_PATH").iter().flat_map(env::split_paths));
        env::join_paths(folders).expect("the cache folder's path holds a path separator")
    }

    /// A folder of `.icd` files, named after its contents so that it can outlive any command.
    fn vendors_folder(&self) -> io::Result<PathBuf> {
        let mut libraries: Vec<_> = self.runtimes.iter().map(|runtime| runtime.library()).collect();
        libraries.extend_from_slice(&self.drivers);
        let mut hasher = DefaultHasher::new();
        libraries.hash(&mut hasher);
        let folder = paths::cache().join(format!("vendors/{:016x}", hasher.finish()));
        fs::create_dir_all(&folder)?;
        for (index, library) in libraries.iter().enumerate() {
            let icd = folder.join(format!("{index}.icd"));
            if !icd.exists() {
                // Renamed into place: another test's loader may be reading the folder.
                let mut file = tempfile::NamedTempFile::new_in(&folder)?;
                writeln!(file, "{}", library.display())?;
                file.persist(icd)?;
            }
        }
        Ok(folder)
    }
}

impl fmt::Display for Setup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let runtimes = self.runtimes.iter().map(|runtime| runtime.name().into());
        let drivers = self.drivers.iter().filter_map(|path| path.file_name());
        let names: Vec<_> = runtimes.chain(drivers.map(OsStr::to_string_lossy)).collect();
        let names = if names.is_empty() { "no driver".into() } else { names.join(" + ") };
        write!(f, "{names} under {}", self.loader)?;
        for (name, value) in &self.variables {
            write!(f, ", {}={}", name.to_string_lossy(), value.to_string_lossy())?;
        }
        Ok(())
    }
}

/// Each of `setups` under each loader that this run [uses](Loader::is_usable).
pub fn with_each_loader(setups: impl IntoIterator<Item = Setup>) -> Vec<Setup> {
    let under_each = |setup: Setup| Loader::ALL.map(|loader| setup.clone().with_loader(loader));
    setups.into_iter().flat_map(under_each).flatten().collect()
}
