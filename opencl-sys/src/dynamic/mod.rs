//! The functions of the crate root, and all that stands between them and the library.
//!
//! The modules are listed from the lowest floor up, and each uses only those before it. The one
//! exception is that the table takes the emulations' addresses.
//!
//! What the table does not call is `#[inline]`, so that only programs that use it compile it. What
//! it calls for each function is `extern "C"`, which cannot unwind: that spares hundreds of landing
//! pads in a debug build.
#![allow(improper_ctypes_definitions, reason = "only Rust calls those")]

mod address;

mod failure;
mod function;
mod kept;
pub(crate) mod query;
mod system;

mod library;

mod platform;

mod platforms;

mod subject;

mod routes;

pub(crate) mod table;

mod emulate;
pub mod ext;
mod support;

#[cfg(feature = "util")]
pub(crate) use emulate::held::Held;

/// The `cfg` lines are for rustdoc, whose feature labels do not pass through a glob.
pub mod exports {
    #[cfg(feature = "dynamic")]
    pub use super::ext;
    #[cfg(feature = "dynamic")]
    pub use super::function::Function;
    #[cfg(feature = "dynamic")]
    pub use super::library::{Library, LoadError, load, load_from};
    #[cfg(feature = "dynamic")]
    pub use super::support::{device_version, is_available, is_emulated, platform_of, platform_version, supports};
    pub use super::table::exports::*;
}
