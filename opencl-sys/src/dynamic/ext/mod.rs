//! The functions of extensions: a module for each extension, with a table for each platform.
//!
//! ```no_run
//! use opencl_sys::{ext, *};
//!
//! unsafe fn shared_floats(
//!     platform: cl_platform_id,
//!     context: cl_context,
//!     device: cl_device_id,
//! ) -> Result<*mut f32, ext::Error> {
//!     let usm = unsafe { ext::intel_unified_shared_memory::Functions::load(platform) }?;
//!     let (properties, mut status) = (std::ptr::null(), CL_SUCCESS);
//!     Ok(unsafe { usm.clSharedMemAllocINTEL(context, device, properties, 4096, 0, &mut status) }.cast())
//! }
//! ```

mod load;

pub use load::{Error, Reason};

use core::fmt;

use super::failure::refuse;
use crate::c::*;

macro_rules! table {
    (
        #[doc = $about:literal]
        $(#[cfg $gate:tt])?
        mod $module:ident($extension:literal, $revisions:expr) {$(
            $(#[doc = $doc:literal])*
            fn $name:ident($($parameter:ident: $type:ty),*) -> $result:ty {
                $(feature: $feature:literal,)?
                pointer: $pointer:ident,
                slot: $slot:expr,
                $(errcode: $errcode:ident,)?
            }
        )*}
    ) => {
        #[cfg_attr(doc, doc = extension_doc!($module))]
        #[cfg_attr(not(doc), doc = $about)]
        $(#[cfg $gate])?
        pub mod $module {
            /// One platform's functions of this extension, for that platform's objects only.
            ///
            /// A field is `None` if the driver lacks that function, and the method of the same name
            /// then fails with `CL_INVALID_OPERATION`.
            #[derive(Clone, Copy)]
            #[non_exhaustive]
            #[repr(C)]
            pub struct Functions {$(
                /// The driver's function.
                $(#[cfg(feature = $feature)])?
                pub $name: crate::c::$pointer,
            )*}
        }

        $(#[cfg $gate])?
        impl fmt::Debug for $module::Functions {
            #[inline]
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str($extension)
            }
        }

        $(#[cfg $gate])?
        #[allow(clippy::missing_safety_doc, reason = "the reference page has the contract")]
        #[allow(clippy::too_many_arguments)]
        impl $module::Functions {
            /// Looks the functions up, if the platform or one of its devices advertises the
            /// extension with these signatures. A table that has loaded is kept, so this is cheap
            /// enough to call each time that you need it.
            ///
            /// # Safety
            ///
            /// `platform` is null or a platform of the loaded library.
            #[inline]
            pub unsafe fn load(platform: cl_platform_id) -> Result<Self, Error> {
                static LOADED: load::Loaded = load::Loaded::new();
                // SAFETY: the list is that of the fields, each of which has its function's type.
                unsafe {
                    load::table(&LOADED, platform, $extension, $revisions, &[$(
                        $(#[cfg(feature = $feature)])?
                        (concat!(stringify!($name), "\0"), $slot),
                    )*])
                }
            }

            $(
                #[cfg_attr(doc, doc = extension_doc!($name))]
                $(#[cfg_attr(not(doc), doc = $doc)])*
                $(#[cfg(feature = $feature)])?
                #[inline]
                pub unsafe fn $name(&self, $($parameter: $type),*) -> $result {
                    // SAFETY: the arguments are the caller's promise.
                    unsafe {
                        match self.$name {
                            Some(function) => function($($parameter),*),
                            None => refuse!(CL_INVALID_OPERATION $(, $errcode)?),
                        }
                    }
                }
            )*
        }
    };
}

/// One pattern for the whole list would take the compiler quadratic time.
macro_rules! tables {
    ($($(#$attribute:tt)* mod $module:ident $advertised:tt $functions:tt)*) => {
        $(table!($(#$attribute)* mod $module $advertised $functions);)*
    };
}
with_extensions!(tables);
