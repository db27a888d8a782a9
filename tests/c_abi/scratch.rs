//! Small crates that depend on the library, for rustc to accept or refuse.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{checkout, every_feature};

pub fn folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("c_abi").join(name);
    fs::create_dir_all(&folder).unwrap();
    folder
}

pub struct Scratch(PathBuf);

impl Scratch {
    pub fn new(name: &str, library: &Path, features: &str, code: &str) -> Self {
        Self::at(folder(name), library, features, code)
    }

    /// `features` are the library's, separated by spaces.
    pub fn at(folder: PathBuf, library: &Path, features: &str, code: &str) -> Self {
        let name = folder.file_name().unwrap().to_str().unwrap().replace('.', "-");
        let features: Vec<&str> = features.split_whitespace().collect();
        let manifest = format!(
            "package = {{ name = 'scratch-{name}', edition = '2024' }}\nlib.path = 'lib.rs'\nworkspace = {{}}\n\
             dependencies.opencl-sys = {{ path = {library:?}, default-features = false, features = {features:?} }}\n"
        );
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join("Cargo.toml"), manifest).unwrap();
        fs::write(folder.join("lib.rs"), code).unwrap();
        fs::copy(checkout().join("Cargo.lock"), folder.join("Cargo.lock")).unwrap();
        Self(folder)
    }

    /// The compiler's errors, if it has any.
    pub fn check(&self) -> Result<(), String> {
        let output = Command::new(env!("CARGO"))
            .args(["check", "--quiet", "--offline", "--message-format=short"])
            .env("CARGO_TARGET_DIR", folder("target"))
            .env("CARGO_INCREMENTAL", "0")
            .current_dir(&self.0)
            .output()
            .unwrap();
        if output.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&output.stderr).into()) }
    }
}

/// A copy of the library's package, to plant faults in.
pub fn copy_of_library(name: &str) -> PathBuf {
    fn copy(from: &Path, to: &Path) {
        if from.is_file() {
            fs::copy(from, to).unwrap();
            return;
        }
        fs::create_dir_all(to).unwrap();
        for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
            copy(&entry.path(), &to.join(entry.file_name()));
        }
    }
    let package = folder(name);
    copy(&checkout().join("opencl-sys/src"), &package.join("opencl-sys/src"));
    let manifest = "package = { name = 'opencl-sys', edition = '2024' }\n\
        lib.path = 'opencl-sys/src/lib.rs'\n\
        dependencies = { libc = '0.2' }\n\
        lints.rust.unexpected_cfgs = 'allow'\n";
    let features: String = every_feature().split(' ').map(|name| format!("{name} = []\n")).collect();
    fs::write(package.join("Cargo.toml"), format!("{manifest}[features]\n{features}")).unwrap();
    package
}
