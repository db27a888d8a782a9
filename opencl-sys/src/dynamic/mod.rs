//! The functions of the crate root, and all that stands between them and the library.
//!
//! What the table does not call is `#[inline]`, so that only programs that use it compile it. What
//! it calls for each function is `extern "C"`, which cannot unwind: that spares hundreds of landing
//! pads in a debug build.
#![allow(improper_ctypes_definitions, reason = "only Rust calls those")]

mod address;
mod emulate;
mod entry;
pub mod ext;
mod extensions;
mod failure;
mod library;
mod open;
mod platform;
pub(crate) mod query;
mod rules;
mod subject;
mod support;
pub(crate) mod table;

/// The `cfg` lines are for rustdoc, whose feature labels do not pass through a glob.
pub mod exports {
    #[cfg(feature = "dynamic")]
    pub use super::ext;
    #[cfg(feature = "dynamic")]
    pub use super::library::{Library, LoadError, is_available, load, load_from};
    #[cfg(feature = "dynamic")]
    pub use super::support::{Function, device_version, is_emulated, platform_version, supports};
    pub use super::table::exports::*;
}
