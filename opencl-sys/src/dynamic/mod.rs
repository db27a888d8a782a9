//! The functions of the crate root, and all that stands between them and the library.
//!
//! What the table does not call is `#[inline]`, so that only programs that use it compile it.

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

pub mod exports {
    pub use super::ext;
    pub use super::library::{Library, LoadError, is_available, load, load_from};
    pub use super::support::{Function, device_version, is_emulated, platform_version, supports};
    pub use super::table::exports::*;
}
