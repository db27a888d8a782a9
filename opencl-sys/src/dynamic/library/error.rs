//! Why loading failed.

use core::fmt;
use std::error::Error;
use std::path::PathBuf;

/// Why no library was loaded.
#[derive(Clone)]
pub struct LoadError {
    pub(super) attempts: Vec<(PathBuf, String)>,
    pub(super) from_variable: bool,
}

impl LoadError {
    /// Each library that was tried, in order, and why it would not do.
    #[inline]
    pub fn attempts(&self) -> &[(PathBuf, String)] {
        &self.attempts
    }
}

impl fmt::Display for LoadError {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut separator = match self.from_variable {
            true => "cannot load the library that OPENCL_LIBRARY names: ",
            false => "cannot load OpenCL: ",
        };
        for (path, reason) in &self.attempts {
            // The dynamic linker often starts with the path too.
            let path = format!("{}: ", path.display());
            write!(f, "{separator}{path}{}", reason.strip_prefix(&path).unwrap_or(reason))?;
            separator = "; ";
        }
        Ok(())
    }
}

/// The same as `Display`, since this is what `main` prints for an error.
impl fmt::Debug for LoadError {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Error for LoadError {}
