//! Raw bindings for OpenCL 1.0 to 3.1 and its extensions. Every C name is here, as C spells it.
//!
//! ```
//! # #[cfg(feature = "dynamic")] {
//! use opencl_sys::*;
//!
//! let mut count = 0;
//! let status = unsafe { clGetPlatformIDs(0, std::ptr::null_mut(), &mut count) };
//! println!("{count} platforms ({})", error_name(status).unwrap_or("unknown status"));
//! # }
//! ```
//!
//! The first call loads the system's OpenCL library. A function that the library or a platform
//! lacks is emulated, or fails with [`CL_INVALID_OPERATION`]. Each function is `unsafe`, and its page
//! says what its caller upholds and how it fails.
//!
//! New here? Read [a first program](manual::first_program), and then the rest of [the manual](manual).
//!
//! # The API by topic
//!
//! | Topic | Holds | Start at |
//! |---|---|---|
//! | [Platforms](topics::platforms) | The installed drivers | [`clGetPlatformIDs`] |
//! | [Devices](topics::devices) | What runs kernels, and its limits | [`clGetDeviceIDs`], [`cl_device_info`] |
//! | [Contexts](topics::contexts) | Devices that share objects | [`clCreateContext`] |
//! | [Queues](topics::queues) | Commands for a device | [`clCreateCommandQueueWithProperties`] |
//! | [Memory](topics::memory) | Buffers, transfers, mapping and pipes | [`clCreateBuffer`] |
//! | [Images](topics::images) | Pixels, formats and samplers | [`clCreateImage`] |
//! | [Shared virtual memory](topics::svm) | Pointers that the host and devices share | [`clSVMAlloc`] |
//! | [Programs](topics::programs) | Source, binaries and builds | [`clCreateProgramWithSource`] |
//! | [Kernels](topics::kernels) | Arguments and launches | [`clEnqueueNDRangeKernel`] |
//! | [Events](topics::events) | Waiting, ordering and timing | [`clWaitForEvents`] |
//! | [Sharing](topics::sharing) | OpenGL, EGL, Direct3D and VA-API | [`clCreateFromGLTexture`] |
//! | [Statuses](topics::statuses) | Each error's usual cause | [`error_name`] |
//! | [Numbers](topics::numbers) | Scalars, vectors and their limits | [`cl_float4`] |
//! | [Khronos' extensions](topics::khronos), [vendors'](topics::vendors) | What each adds | [`ext`] |
//! | [Drivers and layers](topics::drivers) | What a loader calls | [`cl_icd_dispatch`], [`with_functions`] |
//!
//! # What the crate adds
//!
//! | For | See | [Feature](manual::features) |
//! |---|---|---|
//! | Statuses as a `Result` | [`check!`], [`Error`] | `dynamic`, a default |
//! | Loading, and why it failed | [`load`], [`load_from`], [`is_available`] | `dynamic` |
//! | What a platform can do | [`supports`], [`platform_version`], [`device_version`] | `dynamic` |
//! | Extensions' functions | [`ext`], [`platform_of`] | `dynamic`; `beta` for provisional ones |
//! | Typed queries, kernel arguments, callbacks | [`info`, `args`, `callback`](manual::util) | `util` |
//! | Enumerations and flags by name | [`names`](manual::features#names-for-values) | `names` |
//! | Each parameter's role, as data | `facts` | `facts` |
//! | Plain `extern` declarations | [`linked`](manual::loading#linking-instead) | `link` |
#![cfg_attr(not(feature = "dynamic"), no_std)]
#![cfg_attr(docsrs, feature(doc_cfg))]
// The generated docs link to all that the default features show.
#![cfg_attr(
    not(all(feature = "dynamic", feature = "CL_VERSION_3_1")),
    allow(rustdoc::broken_intra_doc_links, rustdoc::private_intra_doc_links)
)]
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
#[cfg(feature = "dynamic")]
mod error;
#[cfg(feature = "facts")]
pub mod facts;
#[cfg(feature = "link")]
pub mod linked;
mod macros;
#[cfg(doc)]
pub mod manual;
#[cfg(feature = "names")]
pub mod names;
mod status;
#[cfg(doc)]
pub mod topics;
#[cfg(feature = "util")]
mod util;
mod vectors;

pub use c::exports::*;
#[cfg(feature = "dynamic")]
pub use dynamic::exports::*;
#[cfg(feature = "dynamic")]
pub use error::Error;
pub use macros::*;
pub use status::error_name;
#[cfg(feature = "util")]
pub use util::*;
pub use vectors::*;

/// Whether the feature of this name is on: the calls that OpenCL 1.2 deprecated then reach the
/// driver's own entry points rather than their replacements.
pub const PREFER_1_1: bool = cfg!(feature = "PREFER_1_1");
