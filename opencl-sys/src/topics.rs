//! The API by topic. These modules hold documentation alone: every item is at the crate root.
#![allow(rustdoc::redundant_explicit_links, reason = "the same lines stand on the items' own pages")]

use crate::c::*;

#[cfg(not(feature = "bindgen"))]
include!("generated/topics.rs");
#[cfg(feature = "bindgen")]
include!(concat!(env!("OUT_DIR"), "/topics.rs"));
