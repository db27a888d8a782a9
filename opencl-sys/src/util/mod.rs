//! What every crate on top of raw OpenCL needs, as thin functions over raw handles.

pub mod args;
pub mod callback;
pub mod info;
