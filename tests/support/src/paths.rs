//! Where installed things and build products lie.

use std::env::{self, consts};
use std::path::PathBuf;

/// The folder that `cargo xtask` installs into, shared by all of a user's checkouts.
pub fn cache() -> PathBuf {
    match env::var_os("OPENCL_SYS_CACHE") {
        Some(folder) => std::path::absolute(folder).expect("OPENCL_SYS_CACHE is empty"),
        None => dirs::cache_dir().expect("this user has no cache folder: set OPENCL_SYS_CACHE").join("opencl-sys"),
    }
}

/// The conda environment of PoCL 7.1.
pub fn pocl7() -> PathBuf {
    cache().join("pocl7")
}

/// The Python environment of Intel's runtime.
pub fn intel() -> PathBuf {
    cache().join("intel")
}

/// The folder of Khronos' loader, moved apart from Intel's runtime so that each works alone.
pub fn khronos_loader() -> PathBuf {
    intel().join("loader")
}

/// The shared library that Cargo built from the dependency whose library name is `name`.
pub fn cdylib(name: &str) -> PathBuf {
    built(&[consts::DLL_PREFIX, &name.replace('-', "_"), consts::DLL_SUFFIX].concat())
}

/// A binary of the package under test. Unlike `CARGO_BIN_EXE_*`, this also finds it after the
/// executables were copied to one folder on another machine.
pub fn binary(name: &str) -> PathBuf {
    built(&[name, consts::EXE_SUFFIX].concat())
}

fn built(file: &str) -> PathBuf {
    let test = env::current_exe().expect("the test executable's path");
    let folders = test.ancestors().skip(1).take(2);
    folders
        .map(|folder| folder.join(file))
        .find(|path| path.is_file())
        .unwrap_or_else(|| panic!("{file} is neither beside nor above {}", test.display()))
}
