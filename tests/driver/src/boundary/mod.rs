//! Where C calls in.

#[macro_use]
mod entry;
mod call;
mod exports;
mod extensions;
mod table;

pub use extensions::{MAX_PLATFORMS, extension_function};
pub use table::new_table;

/// Whether the driver has an entry point of this name.
pub fn is_function(name: &str) -> bool {
    entry::root::FUNCTIONS.iter().any(|function| function.name == name) || extensions::NAMES.contains(&name)
}
