//! Setups with the test driver. Its crate doc lists the options.

use crate::{Setup, cdylib};

/// The test driver under the system's loader.
pub fn test_driver(options: &str) -> Setup {
    Setup::new().driver(cdylib("test_driver")).env("TEST_DRIVER", options)
}

/// The test driver as the library itself, as on macOS and Android.
pub fn without_loader(options: &str) -> Setup {
    Setup::new().env("OPENCL_LIBRARY", cdylib("test_driver")).env("TEST_DRIVER", options)
}
