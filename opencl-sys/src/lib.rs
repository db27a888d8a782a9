//! Raw OpenCL bindings.
#![cfg_attr(not(feature = "dynamic"), no_std)]
#![cfg_attr(docsrs, feature(doc_cfg))]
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
#[cfg(feature = "link")]
pub mod linked;
mod macros;
mod status;
#[cfg(feature = "util")]
mod util;
mod vectors;

pub use c::exports::*;
#[cfg(feature = "dynamic")]
pub use dynamic::exports::*;
pub use macros::*;
pub use status::error_name;
#[cfg(feature = "util")]
pub use util::{args, callback, info};
pub use vectors::*;

/// Whether the feature of this name is on: the calls that OpenCL 1.2 deprecated then reach the
/// driver's own entry points rather than their replacements.
pub const PREFER_1_1: bool = cfg!(feature = "PREFER_1_1");
