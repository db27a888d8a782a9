//! Finds the Khronos headers. Shared by build.rs, xtask and the comparison with C.

use std::env;
use std::path::PathBuf;

/// The folder that holds `CL/`: `OPENCL_HEADERS_DIR`, else what pkg-config says.
pub fn khronos_headers() -> Result<PathBuf, String> {
    let folder = match env::var_os("OPENCL_HEADERS_DIR") {
        Some(folder) => PathBuf::from(folder),
        None => pkg_config::get_variable("OpenCL-Headers", "includedir").map(PathBuf::from).map_err(|_| {
            "pkg-config does not know OpenCL-Headers: install the Khronos headers (Debian: \
                 opencl-c-headers), or set OPENCL_HEADERS_DIR to the folder that holds CL/"
        })?,
    };
    holding_headers(folder)
}

/// `folder`, if the headers are in it.
pub fn holding_headers(folder: PathBuf) -> Result<PathBuf, String> {
    if folder.join("CL/cl.h").is_file() {
        Ok(folder)
    } else {
        Err(format!("there is no CL/cl.h in {}", folder.display()))
    }
}
