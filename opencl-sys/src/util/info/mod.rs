//! Queries that return their own type.
//!
//! There is a function for each `clGet*Info` function, and a typed constant, under its C name, for
//! each query of the core API and of the extensions, the vendors' included.
//!
//! ```
//! use opencl_sys::*;
//!
//! for platform in info::platforms()? {
//!     for device in unsafe { info::devices(platform, CL_DEVICE_TYPE_ALL) }? {
//!         let name: String = unsafe { info::device(device, info::CL_DEVICE_NAME) }?;
//!         let memory: u64 = unsafe { info::device(device, info::CL_DEVICE_GLOBAL_MEM_SIZE) }?;
//!         let doubles = unsafe { info::device_has_extension(device, "cl_khr_fp64") }?;
//!         println!("{name}: {memory} bytes, doubles: {doubles}");
//!     }
//! }
//! # Ok::<(), Error>(())
//! ```
//!
//! Write `info::CL_...`: the crate root's constant of that name is a bare number. So do not import
//! both with `*`.
//!
//! A handle in an answer is not retained, as in C, and may be null.
//!
//! The type follows from the query. This compiles:
//!
//! ```no_run
//! # use opencl_sys::*; let device = std::ptr::null_mut();
//! let size: usize = unsafe { info::device(device, info::CL_DEVICE_MAX_WORK_GROUP_SIZE) }.unwrap();
//! ```
//!
//! Another type does not, nor does another function's query:
//!
//! ```compile_fail,E0308
//! # use opencl_sys::*; let device = std::ptr::null_mut();
//! let size: u32 = unsafe { info::device(device, info::CL_DEVICE_MAX_WORK_GROUP_SIZE) }.unwrap();
//! ```
//!
//! ```compile_fail,E0308
//! # use opencl_sys::*; let device = std::ptr::null_mut();
//! let size: usize = unsafe { info::device(device, info::CL_KERNEL_WORK_GROUP_SIZE) }.unwrap();
//! ```

mod answer;
mod functions;
mod lists;
mod meaning;
mod plain;
#[cfg(test)]
mod properties;
mod query;
mod table;
mod value;

pub use crate::error::Error;
pub use answer::{Answer, NameVersion};
pub use functions::*;
pub use lists::*;
pub use plain::Plain;
pub use query::Query;
pub use table::*;
pub use value::Value;
