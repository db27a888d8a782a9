//! A small OpenCL driver: a worked example, and the tests' stand-in for old and partial drivers.
//!
//! Name the shared library in an `.icd` file, or in `OPENCL_LIBRARY` to use it with no loader.
//! Never `use` this crate: the OpenCL names that it exports would displace a linked loader's.
//!
//! | Module | Holds |
//! |---|---|
//! | `api` | The OpenCL functions, one kind of object in each file |
//! | `object`, `schedule`, `answer`, `arguments` | What those share |
//! | `boundary` | The C entry points, the dispatch table and the exports, from the function list |
//! | `config`, `misbehave` | What tests can ask for, which a real driver would leave out |
//!
//! # What it does
//!
//! Buffers, 2D and 3D images, samplers, queues in and out of order, and events. A command runs on
//! the thread that ends the last event that it waits for. A failed call other than a query goes to
//! the context's error callback, as `clCreateBuffer: CL_INVALID_BUFFER_SIZE`. Functions that it
//! lacks (sub-devices, pipes, SVM, rectangular copies) give `CL_INVALID_OPERATION`.
//!
//! It has no compiler. Its one kernel, `add_constant(global uint *values, uint amount)`, adds
//! `amount` to `values[get_global_id(0)]`. It is built in, and it is what any binary that starts
//! with `add_constant` holds, which is how to get a kernel before OpenCL 1.2.
//!
//! Context queries `0x7F00` to `0x7F03` list the context's queues, programs, memory objects and
//! samplers.
//!
//! # `TEST_DRIVER`
//!
//! Up to four platforms, separated by `;`, each a list of options separated by spaces:
//! `version=1.1; version=3.1 null=clCloneKernel,clCreatePipe`. They are named `Test platform 0` and
//! so on; a loader may list them in another order. A mistake is printed, and leaves no platform.
//!
//! | Option | Effect |
//! |---|---|
//! | `version=X.Y` | 1.0 to 3.1, the default. The table ends there, before an inaccessible page, and newer queries are refused |
//! | `device-version=X.Y` | The devices' version, if it is not the platform's |
//! | `version-text=T`, `device-version-text=T` | The version string, with `_` for a space |
//! | `devices=N` | Root devices; 1 by default |
//! | `il` | The first device takes SPIR-V, as it does with `cl_khr_il_program` |
//! | `extensions=a,b@0.9.5` | The devices' extensions, with their revisions (1.0.0 by default) |
//! | `platform-extensions=a,b` | The platform's |
//! | `icd2` | `cl_khr_icd` 2.0: tags, dispatch data and its two functions, with the other slots filled |
//! | `icd2-pure` | The same, with nothing but the tags in the table |
//! | `no-icd` | No `cl_khr_icd`, and the platform's handle is an unmapped address |
//! | `no-table` | No `cl_khr_icd`, but the suffix query is answered, and the platform's first word is 1 |
//! | `shared-table` | Uses the previous platform's table |
//! | `null=f,g` | These slots are null. Their exports abort, as do those of functions past the table |
//! | `fatal=f,g` | These functions abort |
//! | `fail=f,g#3` | Every call of `f`, and the third of `g`, fails with `CL_OUT_OF_RESOURCES`. A loader's own calls count |
//! | `racy-devices` | Threads that race the first `clGetDeviceIDs` are told that there is none |
//! | `late-devices` | There is no device until `clUnloadPlatformCompiler` is called |
//! | `silent-callbacks` | No callback for an event that fails or is already complete |
//! | `odd=a,b@0x902` | Odd answers, each to its usual query or to the one with that number |
//! | `record` | Keeps the names of the functions called |
//!
//! | Odd answer | Usual query | Is |
//! |---|---|---|
//! | `long-string` | `CL_DEVICE_NAME` | 5,000 times `x` |
//! | `inner-nul` | `CL_PROGRAM_BUILD_LOG` | `before\0after` |
//! | `invalid-utf8` | `CL_DEVICE_VENDOR` | `bad \xFF byte` |
//! | `empty` | `CL_DEVICE_PARTITION_PROPERTIES` | A size of 0 |
//! | `ragged` | `CL_DEVICE_MAX_WORK_ITEM_SIZES` | The right answer and one more byte |
//! | `short-uuid` | `CL_DEVICE_UUID` | The first 8 bytes |
//! | `absurd-size` | `CL_DRIVER_VERSION` | A size of `usize::MAX / 2` |
//!
//! # Extension functions
//!
//! Each platform has its own pointers, which give `CL_INVALID_PLATFORM` for another's objects.
//!
//! | When it advertises | It hands out |
//! |---|---|
//! | `cl_khr_il_program` | `clCreateProgramWithILKHR`, for anything that starts with SPIR-V's magic number |
//! | `cl_khr_subgroups` | `clGetKernelSubGroupInfoKHR`; sub-groups have 4 work-items |
//! | `cl_khr_suggested_local_work_size` | `clGetKernelSuggestedLocalWorkSizeKHR`: the largest divisor up to 16, then 1s |
//! | `cl_khr_create_command_queue` | `clCreateCommandQueueWithPropertiesKHR`, which takes `CL_QUEUE_PRIORITY_KHR` |
//! | `cl_khr_gl_sharing` | `clGetGLContextInfoKHR`. Contexts take its properties; no texture is valid |
//! | `cl_khr_command_buffer` | `clCreateCommandBufferKHR` alone, which returns its first queue's address |
//! | Always, and as an export | `const char *clTakeRecordTEST(cl_platform_id)` |
//!
//! `clTakeRecordTEST` returns and clears the platform's record: names in the order of their calls,
//! separated by spaces, valid until it is next called. Calls with no handle count as the first
//! platform's.

#![allow(non_snake_case, non_upper_case_globals, reason = "items have their C names")]
#![allow(clippy::too_many_arguments, reason = "and their C parameters")]
#![allow(
    unsafe_op_in_unsafe_fn,
    reason = "an unsafe function here trusts its arguments as far as OpenCL's rules let a driver"
)]

mod answer;
mod api;
mod arguments;
mod boundary;
mod config;
mod misbehave;
mod object;
mod schedule;

mod prelude {
    pub use crate::answer::{Answer, many, one, text};
    pub use crate::arguments::{ensure, list, store};
    pub use crate::object::{Kind, Object, Ref, lock};
    pub use opencl_sys::*;
    pub use std::ffi::{CStr, c_char, c_void};
    pub use std::ptr;

    /// The error is an OpenCL status.
    pub type Result<T = ()> = std::result::Result<T, cl_int>;

    pub const fn version(major: cl_uint, minor: cl_uint) -> cl_version {
        CL_MAKE_VERSION(major, minor, 0)
    }
}
