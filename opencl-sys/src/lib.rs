//! Raw bindings for OpenCL 1.0 to 3.1 and its extensions. Every C name is here, as C spells it.
//!
//! ```
//! # #[cfg(feature = "dynamic")] {
//! use opencl_sys::*;
//!
//! let mut count = 0;
//! let status = unsafe { clGetPlatformIDs(0, std::ptr::null_mut(), &mut count) };
//! println!("{count} platforms ({})", error_name(status).unwrap_or("unknown status"));
//! # }
//! ```
//!
//! The first call loads the system's OpenCL library. A function that the library or a platform
//! lacks is emulated, or fails with `CL_INVALID_OPERATION`. Each function is `unsafe`: its caller
//! upholds what its reference page asks of a C program.
//!
//! | For | See | Feature |
//! |---|---|---|
//! | Loading, and why it failed | `load`, `load_from`, `is_available` | `dynamic`, a default |
//! | What a platform can do | `supports`, `platform_version`, `device_version` | `dynamic` |
//! | Extensions' functions | `ext` | `dynamic`; `beta` for provisional ones |
//! | Typed queries, kernel arguments, callbacks | `info`, `args`, `callback` | `util` |
//! | Plain `extern` declarations | `linked` | `link` |
//! | Drivers and layers | [`cl_icd_dispatch`], [`with_functions`] | none |
//!
//! The manual is the `docs` folder of the package.
#![cfg_attr(not(feature = "dynamic"), no_std)]
#![cfg_attr(docsrs, feature(doc_cfg))]
// The generated docs link to all that the default features show.
#![cfg_attr(
    not(all(feature = "dynamic", feature = "CL_VERSION_3_1")),
    allow(rustdoc::broken_intra_doc_links, rustdoc::private_intra_doc_links)
)]
#![allow(non_camel_case_types, non_snake_case, non_upper_case_globals)]
#![warn(clippy::undocumented_unsafe_blocks)]
#![cfg_attr(
    not(test),
    warn(
        clippy::panic,
        clippy::unwrap_used,
        clippy::expect_used,
        clippy::indexing_slicing,
        clippy::print_stdout,
        clippy::print_stderr,
        clippy::exit
    )
)]

#[macro_use]
mod c;
#[cfg(feature = "dynamic")]
mod dynamic;
#[cfg(feature = "dynamic")]
mod error;
#[cfg(feature = "facts")]
pub mod facts;
#[cfg(feature = "link")]
pub mod linked;
mod macros;
#[cfg(all(doctest, feature = "util", feature = "beta", feature = "link"))]
mod manual;
#[cfg(feature = "names")]
pub mod names;
mod status;
#[cfg(doc)]
pub mod topics;
#[cfg(feature = "util")]
mod util;
mod vectors;

pub use c::exports::*;
#[cfg(feature = "dynamic")]
pub use dynamic::exports::*;
#[cfg(feature = "dynamic")]
pub use error::Error;
pub use macros::*;
pub use status::error_name;
#[cfg(feature = "util")]
pub use util::*;
pub use vectors::*;

/// Whether the feature of this name is on: the calls that OpenCL 1.2 deprecated then reach the
/// driver's own entry points rather than their replacements.
pub const PREFER_1_1: bool = cfg!(feature = "PREFER_1_1");
