//! Runs tests and programs on chosen OpenCL drivers and loaders, each in a process of its own.
//!
//! A loader reads its list of drivers once, and a driver may crash, so a test describes a
//! [`Setup`] and has its body run in a fresh process:
//!
//! ```no_run
//! use test_support::{Runtime, Setup, Status, cdylib, on_each, with_each_loader};
//!
//! // The body of a #[test]: six runtimes under two loaders, twelve processes.
//! on_each(with_each_loader(Setup::each(Runtime::ALL)), |setup| {
//!     if setup.has(Runtime::Clover) { /* an OpenCL 1.1 platform */ }
//! });
//!
//! // Any driver library, here beside PoCL, with a variable for it.
//! let driver = cdylib("test_driver");
//! on_each(Setup::together(&[Runtime::Pocl]).map(|setup| setup.driver(&driver)), |_| {});
//! Setup::new().driver(&driver).env("NAME", "value").run(|| {});
//!
//! // A body that is meant to crash.
//! let outcome = Setup::new().outcome(|| std::process::abort());
//! assert!(matches!(outcome.status, Status::Crashed(_)), "{outcome}");
//!
//! // Under valgrind.
//! if test_support::has_program("valgrind") {
//!     Setup::new().wrapper(["valgrind", "--error-exitcode=9"]).run(|| {});
//! }
//!
//! // Another program.
//! for setup in Setup::each(&[Runtime::Pocl, Runtime::Intel, Runtime::Nvidia]) {
//!     assert!(setup.output("clinfo", ["--list"]).status.success(), "{setup}");
//! }
//! ```
//!
//! The child starts the same `#[test]` function from its top, and is handed the outcomes of the
//! bodies before its own. So a test may run several bodies, from the test's own thread, but the
//! code between them runs again in each child: keep it cheap, and make no OpenCL call there.
//!
//! | Variable | Effect |
//! |---|---|
//! | `OPENCL_SYS_CACHE` | Where `cargo xtask` installs; by default `opencl-sys` in the user's cache folder |
//! | `OPENCL_TEST_RUNTIMES` | The runtimes to use, by [name](Runtime::name), with commas. By default the CPU runtimes; `nvidia` runs on the GPU instead |
//! | `OPENCL_TEST_LOADERS` | The loaders to use: `ocl-icd`, `khronos`. By default both |
//! | `OPENCL_TEST_STRICT`, `CI` | A missing runtime, loader or program fails. Otherwise it is left out, with a notice |
//! | `OPENCL_TEST_RUNNER` | The emulator that starts the test executable, such as `qemu-aarch64` |

mod c;
mod child;
mod driver;
mod outcome;
pub mod paths;
pub mod piglit;
mod policy;
mod runtime;
mod setup;

pub use c::compile_c;
pub use child::on_each;
pub use driver::{test_driver, without_loader};
pub use outcome::{Outcome, Status};
pub use paths::{binary, cdylib};
pub use policy::{has_program, is_strict, require};
pub use runtime::{Loader, Runtime};
pub use setup::{Setup, with_each_loader};
