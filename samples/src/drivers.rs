//! Why a registered driver is missing from the platforms. Loaders skip such a driver in silence, so
//! this takes a loader's steps again, and keeps the messages.

use std::path::{Path, PathBuf};
use std::ptr::null_mut;
use std::{env, fmt, fs, mem};

use anyhow::{Context, Result, anyhow, ensure};
use libloading::Library;
use opencl_sys::*;

/// A driver that is registered, and that gives the loader no platform.
pub struct BrokenDriver {
    /// The `.icd` file or the variable that registers it.
    pub registered_by: String,
    /// What went wrong, in the dynamic linker's words where it has any.
    pub reason: String,
}

impl fmt::Display for BrokenDriver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "The driver of {} does not load: {}", self.registered_by, self.reason.replace(char::is_control, " "))
    }
}

/// Each of them. Only the loaders of Linux and the BSDs keep their list where this looks.
pub fn broken_drivers() -> Vec<BrokenDriver> {
    let reads_icd_files = cfg!(all(unix, not(target_vendor = "apple"), not(target_os = "android")));
    // A driver that is opened directly, or preloaded, takes the place of the loader and of its list.
    if !reads_icd_files || !load().is_ok_and(|library| is_a_loader(library.path())) {
        return Vec::new();
    }
    let mut broken = Vec::new();
    for (registered_by, library) in registrations() {
        // SAFETY: the loader has trusted the same library.
        if let Err(error) = library.and_then(|library| unsafe { try_driver(&library) }) {
            broken.push(BrokenDriver { registered_by, reason: format!("{error:#}") });
        }
    }
    broken
}

/// Whether this message of the dynamic linker's or of a driver's blames memory.
pub fn is_out_of_memory(message: &str) -> bool {
    // glibc gives no reason for a mapping that fails. The rare other one is a file system that forbids execution.
    let signs =
        ["cannot allocate", "out of memory", "out_of_host_memory", "failed to map segment", "cannot map zero-fill"];
    signs.iter().any(|sign| message.to_lowercase().contains(sign))
}

fn is_a_loader(library: &Path) -> bool {
    library.file_name().is_some_and(|name| name.to_string_lossy().starts_with("libOpenCL"))
}

/// What registers each driver, and the library that it names.
fn registrations() -> Vec<(String, Result<PathBuf>)> {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
    let system = if cfg!(target_os = "linux") { "/etc/OpenCL/vendors" } else { "/usr/local/etc/OpenCL/vendors" };
    let system = PathBuf::from(variable("OPENCL_VENDOR_PATH").unwrap_or(system.into()));
    let is_icd = |file: &PathBuf| file.extension().is_some_and(|extension| extension == "icd");

    let mut found = Vec::new();
    let mut files = Vec::new();
    // The variable names a folder, one file of the system's folder or elsewhere, or a library.
    match variable("OCL_ICD_VENDORS").map_or(system.clone(), PathBuf::from) {
        folder if folder.is_dir() || folder == system => {
            files.extend(fs::read_dir(folder).into_iter().flatten().flatten().map(|file| file.path()).filter(is_icd));
        }
        file if is_icd(&file) => files.push(if system.join(&file).exists() { system.join(file) } else { file }),
        library => found.push(("OCL_ICD_VENDORS".into(), Ok(library))),
    }
    files.sort();
    found.extend(files.iter().map(|file| (file.display().to_string(), library_named_in(file))));
    for library in variable("OCL_ICD_FILENAMES").iter().flat_map(env::split_paths) {
        found.push(("OCL_ICD_FILENAMES".into(), Ok(library)));
    }
    found
}

fn library_named_in(file: &Path) -> Result<PathBuf> {
    let text = fs::read_to_string(file).context("the file cannot be read")?;
    let name = text.split('\n').next().unwrap_or_default();
    ensure!(!name.is_empty(), "the file names no library");
    ensure!(name == name.trim(), "the name {name:?} has white space round it");
    Ok(name.into())
}

/// # Safety
///
/// The library's initialisers run, and what it exports under OpenCL's names are those functions.
#[allow(non_snake_case, reason = "`check!` names the call after the variable")]
unsafe fn try_driver(path: &Path) -> Result<()> {
    let name = path.display();
    // SAFETY: the caller's promise. The second listing has room for as many as the first counted.
    unsafe {
        // It stays open: a driver that has been asked may have started threads.
        let library = mem::ManuallyDrop::new(open(path).map_err(|error| match error.to_string() {
            message if is_out_of_memory(&message) => anyhow!("probably out of memory: {message}"),
            message => anyhow!(message),
        })?);
        let find = library.get::<clGetExtensionFunctionAddress_t>(b"clGetExtensionFunctionAddress");
        let find = find.map_err(|_| anyhow!("{name} has no entry point clGetExtensionFunctionAddress"))?;
        let exported = library.get::<clIcdGetPlatformIDsKHR_t>(b"clIcdGetPlatformIDsKHR").ok().map(|symbol| *symbol);
        let handed_out: Option<clIcdGetPlatformIDsKHR_t> = mem::transmute(find(c"clIcdGetPlatformIDsKHR".as_ptr()));
        let clIcdGetPlatformIDsKHR =
            handed_out.or(exported).with_context(|| format!("{name} has no entry point clIcdGetPlatformIDsKHR"))?;

        let mut count = 0;
        check!(clIcdGetPlatformIDsKHR(0, null_mut(), &mut count)).with_context(|| format!("{name} has no platform"))?;
        ensure!(count > 0, "{name} has no platform");
        let mut platforms = vec![null_mut(); count as usize];
        check!(clIcdGetPlatformIDsKHR(count, platforms.as_mut_ptr(), null_mut()))?;
        let listed = info::platforms()?;
        ensure!(platforms.iter().any(|platform| listed.contains(platform)), "the loader does not take {name}");
    }
    Ok(())
}

/// Binds every symbol now, as Khronos' loader does, so that a missing one is named.
#[cfg(unix)]
unsafe fn open(path: &Path) -> Result<Library, libloading::Error> {
    use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};
    // SAFETY: the caller's promise.
    unsafe { Library::open(Some(path), RTLD_NOW | RTLD_LOCAL).map(Into::into) }
}

#[cfg(not(unix))]
unsafe fn open(path: &Path) -> Result<Library, libloading::Error> {
    // SAFETY: the caller's promise.
    unsafe { Library::new(path) }
}
