//! The OpenCL functions. A public function here serves the entry point of the same name.

/// Defines a kind's retain and release functions.
macro_rules! counted {
    ($kind:ty, $retain:ident, $release:ident) => {
        pub unsafe fn $retain(handle: *mut <$kind as Kind>::Opaque) -> Result {
            Object::<$kind>::retain(handle)
        }

        pub unsafe fn $release(handle: *mut <$kind as Kind>::Opaque) -> Result {
            Object::<$kind>::release(handle)
        }
    };
}

mod buffer;
mod context;
mod device;
mod event;
mod gl_sharing;
mod image;
mod kernel;
mod memory;
mod platform;
mod program;
mod queue;
mod sampler;

pub use {
    buffer::*, context::*, device::*, event::*, gl_sharing::*, image::*, kernel::*, memory::*, platform::*, program::*,
    queue::*, sampler::*,
};
