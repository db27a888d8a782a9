//! Where each system keeps the library.

use std::env;
use std::path::PathBuf;

use crate::dynamic::system;

#[cfg(unix)]
const ANDROID_NAMES: &[&str] = &["libOpenCL.so", "libOpenCL-pixel.so", "libGLES_mali.so", "libmali.so", "libPVROCL.so"];

/// Folders that Android's dynamic linker may not search by itself.
#[cfg(unix)]
const ANDROID_FOLDERS: &[&str] = match usize::BITS {
    64 => &["/vendor/lib64", "/vendor/lib64/egl", "/system/vendor/lib64", "/system/lib64/egl"],
    _ => &["/vendor/lib", "/vendor/lib/egl", "/system/vendor/lib", "/system/lib/egl"],
};

/// The library that the user chose in place of the system's.
pub fn chosen() -> Option<PathBuf> {
    match env::var_os("OPENCL_LIBRARY") {
        Some(path) if !path.is_empty() && !system::is_privileged() => Some(path.into()),
        _ => None,
    }
}

/// The system's libraries, in the order to try them.
pub fn candidates() -> Vec<PathBuf> {
    #[cfg(windows)]
    return vec!["OpenCL.dll".into(), system::system_folder().join("OpenCL.dll")];
    #[cfg(unix)]
    if cfg!(target_vendor = "apple") {
        // No file on disk: the dynamic linker finds it in its cache.
        paths(&["/System/Library/Frameworks/OpenCL.framework/OpenCL"], &[])
    } else if cfg!(target_os = "android") {
        paths(ANDROID_NAMES, ANDROID_FOLDERS)
    } else {
        paths(&["libOpenCL.so.1", "libOpenCL.so"], &[])
    }
}

/// Each name alone, then each in each folder.
#[cfg(unix)]
fn paths(names: &[&str], folders: &[&str]) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for name in names {
        paths.push(PathBuf::from(name));
    }
    for folder in folders {
        for name in names {
            paths.push(PathBuf::from(folder).join(name));
        }
    }
    paths
}

#[test]
#[cfg(all(unix, target_pointer_width = "64"))]
fn the_manual_lists_what_android_tries() {
    let manual = include_str!("../../../../docs/loading.md");
    let declared = manual.split("android:name=\"").skip(1).filter_map(|rest| rest.split('"').next());
    assert_eq!(declared.collect::<Vec<_>>(), ANDROID_NAMES);
    for folder in ANDROID_FOLDERS {
        assert!(manual.contains(&format!("`{folder}`")), "{folder}");
    }
    let tried = paths(ANDROID_NAMES, ANDROID_FOLDERS);
    assert!(
        tried.contains(&"libOpenCL-pixel.so".into()) && tried.contains(&"/system/lib64/egl/libGLES_mali.so".into())
    );
}
