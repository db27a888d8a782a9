//! The few calls that are measured, each as the user of one binding would write it.
//!
//! All are inlined, also in a debug build, so that only the binding's own code is counted.

#[cfg_attr(any(feature = "ours", feature = "linked"), path = "raw.rs")]
#[cfg_attr(feature = "cl3", path = "cl3.rs")]
mod binding;

pub use binding::*;
