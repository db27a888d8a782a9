//! Where each system keeps the library, and how to open it there.

use std::env;
use std::path::{Path, PathBuf};

const NAMES: &[&str] = if cfg!(windows) {
    &["OpenCL.dll"]
} else if cfg!(target_vendor = "apple") {
    // No file on disk: the dynamic linker finds it in its cache.
    &["/System/Library/Frameworks/OpenCL.framework/OpenCL"]
} else if cfg!(target_os = "android") {
    &["libOpenCL.so", "libGLES_mali.so", "libmali.so", "libPVROCL.so"]
} else {
    &["libOpenCL.so.1", "libOpenCL.so"]
};

/// Folders that the dynamic linker may not search by itself.
#[cfg(target_os = "android")]
const VENDOR_FOLDERS: [&str; 3] = match usize::BITS {
    64 => ["/vendor/lib64", "/vendor/lib64/egl", "/system/vendor/lib64"],
    _ => ["/vendor/lib", "/vendor/lib/egl", "/system/vendor/lib"],
};

/// The library that the user chose in place of the system's.
pub fn chosen() -> Option<PathBuf> {
    match env::var_os("OPENCL_LIBRARY") {
        Some(path) if !path.is_empty() && !is_privileged() => Some(path.into()),
        _ => None,
    }
}

/// The system's libraries, in the order to try them.
pub fn candidates() -> Vec<PathBuf> {
    let mut candidates = Vec::new();
    for name in NAMES {
        candidates.push(PathBuf::from(name));
    }
    #[cfg(target_os = "android")]
    for folder in VENDOR_FOLDERS {
        for name in NAMES {
            candidates.push(Path::new(folder).join(name));
        }
    }
    candidates
}

/// Whether the process has rights that whoever set its environment may lack.
fn is_privileged() -> bool {
    #[cfg(any(target_os = "linux", target_os = "android"))]
    {
        use core::ffi::c_ulong;
        const AT_SECURE: c_ulong = 23;
        unsafe extern "C" {
            safe fn getauxval(kind: c_ulong) -> c_ulong;
        }
        getauxval(AT_SECURE) != 0
    }
    #[cfg(all(unix, not(any(target_os = "linux", target_os = "android"))))]
    {
        unsafe extern "C" {
            safe fn issetugid() -> core::ffi::c_int;
        }
        issetugid() != 0
    }
    #[cfg(not(unix))]
    false
}

/// Opens with `RTLD_LOCAL`: the loader's symbols must not replace a driver's own.
///
/// # Safety
///
/// The library's initialisers run.
#[cfg(not(windows))]
pub unsafe fn open(path: &Path) -> Result<libloading::Library, libloading::Error> {
    // SAFETY: the caller's promise.
    unsafe { libloading::Library::new(path) }
}

/// Looks for a bare name in System32, then beside the program, and never in the working directory.
///
/// # Safety
///
/// The library's initialisers run.
#[cfg(windows)]
pub unsafe fn open(path: &Path) -> Result<libloading::Library, libloading::Error> {
    use libloading::os::windows::*;

    // SAFETY: the caller's promise.
    let open = |path: &Path, flags| unsafe { Library::load_with_flags(path, flags) };
    let library = if path.file_name() == Some(path.as_os_str()) {
        open(path, LOAD_LIBRARY_SEARCH_SYSTEM32).or_else(|_| open(path, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS))
    } else {
        let absolute = std::path::absolute(path).unwrap_or_else(|_| path.into());
        open(&absolute, LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)
    };
    library.map(Into::into)
}
