//! The values to count, in their own type.

mod input;
mod long_double;
mod npy;
mod number;
mod value;

pub use input::{BLOCK, Input, extent};
pub use npy::Array;
pub use number::{Edge, Number};
pub(crate) use value::with_type;
pub use value::{Format, Kind, Value};
