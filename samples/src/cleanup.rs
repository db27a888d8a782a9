//! Releasing OpenCL objects in the documented order, however a sample ends.

use std::ffi::c_void;
use std::ptr::{null, null_mut};

use opencl_sys::*;

use crate::{check, narrate};

macro_rules! handles {
    ($($variant:ident($handle:ty) => $release:ident,)*) => {
        /// An object that [`Cleanup`] can release. The variants stand in the order of release.
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Handle {
            $(#[doc = concat!("Released by `", stringify!($release), "`.")] $variant($handle),)*
        }

        $(impl From<$handle> for Handle {
            fn from(handle: $handle) -> Self {
                Self::$variant(handle)
            }
        })*

        impl Handle {
            unsafe fn release(self) -> Result<(), Error> {
                // SAFETY: the caller owns a reference to the object.
                unsafe {
                    match self {
                        $(Self::$variant(handle) => check!($release(handle)),)*
                    }
                }
            }
        }
    };
}

handles! {
    Event(cl_event) => clReleaseEvent,
    Memory(cl_mem) => clReleaseMemObject,
    Sampler(cl_sampler) => clReleaseSampler,
    Kernel(cl_kernel) => clReleaseKernel,
    Program(cl_program) => clReleaseProgram,
    Queue(cl_command_queue) => clReleaseCommandQueue,
    Context(cl_context) => clReleaseContext,
    Device(cl_device_id) => clReleaseDevice,
}

/// Takes the place of C's `goto` ladder. When dropped, it unmaps what is mapped, waits for its
/// queues, and releases events, memory, samplers, kernels, programs, queues, contexts and sub-devices.
///
/// Declare it after any host memory that commands use, so that they end before that is freed.
#[derive(Default)]
pub struct Cleanup {
    mappings: Vec<(cl_command_queue, cl_mem, *mut c_void)>,
    others: Vec<Box<dyn FnOnce() -> Result<(), Error>>>,
    handles: Vec<Handle>,
}

impl Cleanup {
    /// Takes over one reference to `handle`, and hands the handle back.
    ///
    /// # Safety
    ///
    /// The handle is valid, and nothing else releases that reference.
    pub unsafe fn add<T: Copy + Into<Handle>>(&mut self, handle: T) -> T {
        self.handles.push(handle.into());
        handle
    }

    /// Takes over unmapping `pointer`.
    ///
    /// # Safety
    ///
    /// `pointer` maps `memory`, and both handles stay valid until this guard releases.
    pub unsafe fn add_mapping(&mut self, queue: cl_command_queue, memory: cl_mem, pointer: *mut c_void) {
        self.mappings.push((queue, memory, pointer));
    }

    /// Takes over a release of another kind, such as `clSVMFree`. These run, last first, once the
    /// queues have finished and before any handle is released.
    pub fn add_release(&mut self, release: impl FnOnce() -> Result<(), Error> + 'static) {
        self.others.push(Box::new(release));
    }

    /// Releases everything now and reports the first failure, which a drop cannot do.
    /// The guard is then empty, and can be used again.
    pub fn release(&mut self) -> Result<(), Error> {
        let mut outcome = Ok(());
        self.handles.sort();
        // SAFETY: `add` and `add_mapping` were promised valid handles, and each is released once.
        unsafe {
            for (queue, memory, pointer) in self.mappings.drain(..) {
                outcome = outcome.and(check!(clEnqueueUnmapMemObject(queue, memory, pointer, 0, null(), null_mut())));
            }
            for handle in &self.handles {
                if let Handle::Queue(queue) = *handle {
                    outcome = outcome.and(check!(clFinish(queue)));
                }
            }
            for release in self.others.drain(..).rev() {
                outcome = outcome.and(release());
            }
            for handle in self.handles.drain(..) {
                outcome = outcome.and(handle.release());
            }
        }
        outcome
    }
}

impl Drop for Cleanup {
    fn drop(&mut self) {
        // An earlier error is usually on its way out, and that is the one to show.
        if let Err(error) = self.release() {
            narrate(error);
        }
    }
}
