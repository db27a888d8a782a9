//! What the layer says.

pub mod complaint;
pub mod log;
pub mod report;
mod values;
