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

macro_rules! tables {
    ($(
        #[doc = $about:literal]
        $(#[cfg $gate:tt])?
        mod $module:ident($extension:literal, $revisions:expr) {$(
            $(#[doc = $doc:literal])*
            fn $name:ident($($parameter:ident: $type:ty),*) -> $result:ty {
                $(feature: $feature:literal,)?
                $(slot: $slot:ident,)?
                $(errcode: $errcode:ident,)?
            }
        )*}
    )*) => {$(
        #[doc = $about]
        $(#[cfg $gate])?
        pub mod $module {
            use crate::c::*;

            /// One platform's functions of this extension, for that platform's objects only.
            ///
            /// A field is `None` if the driver lacks that function, and the method of the same name
            /// then fails with `CL_INVALID_OPERATION`.
            #[derive(Clone, Copy, Debug)]
            #[non_exhaustive]
            pub struct Functions {$(
                /// The driver's function.
                $(#[cfg(feature = $feature)])?
                pub $name: Option<unsafe extern "system" fn($($type),*) -> $result>,
            )*}

            #[allow(clippy::missing_safety_doc, reason = "the reference page has the contract")]
            #[allow(clippy::too_many_arguments, clippy::missing_transmute_annotations, unused_unsafe)]
            impl Functions {
                /// Looks the functions up, if the platform or one of its devices advertises the
                /// extension with these signatures.
                ///
                /// # Safety
                ///
                /// `platform` is null or a platform of the loaded library.
                #[inline]
                pub unsafe fn load(platform: cl_platform_id) -> Result<Self, super::Error> {
                    let mut source = super::load::Source::new(platform, $extension, $revisions)?;
                    let functions = Self {$(
                        $(#[cfg(feature = $feature)])?
                        // SAFETY: null, or the function of this name and so of this signature.
                        $name: unsafe {
                            core::mem::transmute(source.find(
                                concat!(stringify!($name), "\0"),
                                &[$(core::mem::offset_of!(cl_icd_dispatch, $slot))?],
                            ))
                        },
                    )*};
                    source.found_any()?;
                    Ok(functions)
                }

                $(
                    $(#[doc = $doc])*
                    $(#[cfg(feature = $feature)])?
                    #[inline]
                    pub unsafe fn $name(&self, $($parameter: $type),*) -> $result {
                        // SAFETY: the arguments are the caller's promise.
                        unsafe {
                            match self.$name {
                                Some(function) => function($($parameter),*),
                                None => super::super::failure::refuse!(CL_INVALID_OPERATION $(, $errcode)?),
                            }
                        }
                    }
                )*
            }
        }
    )*};
}
with_extensions!(tables);
