//! What to tell a user who has no device.

use opencl_sys::LoadError;

use crate::drivers::{broken_drivers, is_out_of_memory};

const INSTALL: &str = if cfg!(target_os = "linux") {
    "Install your GPU's OpenCL driver, or PoCL for the CPU \
     (Debian and Ubuntu: apt install pocl-opencl-icd ocl-icd-libopencl1)"
} else {
    "Install your GPU's driver, or an OpenCL runtime for the CPU such as PoCL or Intel's"
};

const FREE_MEMORY: &str = "Free some memory, or raise the process's limit (ulimit -v)";

pub fn without_a_loader(error: &LoadError) -> &'static str {
    if error.attempts().iter().any(|(_, reason)| is_out_of_memory(reason)) { FREE_MEMORY } else { INSTALL }
}

pub fn without_a_device() -> String {
    about_broken_drivers().unwrap_or_else(|| INSTALL.into())
}

/// `complaint`, and a word on broken drivers if there are any: what is missing may be theirs.
pub fn added_to(complaint: String) -> String {
    match about_broken_drivers() {
        Some(advice) => format!("{complaint}. {advice}"),
        None => complaint,
    }
}

fn about_broken_drivers() -> Option<String> {
    let broken = broken_drivers();
    // Told here, since another run may have more room.
    if let Some(driver) = broken.iter().find(|driver| is_out_of_memory(&driver.reason)) {
        return Some(format!("{driver}. {FREE_MEMORY}"));
    }
    (!broken.is_empty()).then(|| "A driver is registered but does not load: the sample `devices` says why".into())
}
