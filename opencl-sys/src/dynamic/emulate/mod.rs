//! Functions that stand in for those a platform lacks. `rules.rs` says where each is used.
//!
//! Each has the signature and the safety contract of the function that it stands in for. Its first
//! handle is not null, and it calls the table, so layers see what it does.

pub mod deprecated;
pub mod newer;
pub mod specialization;
pub mod wait_lists;
