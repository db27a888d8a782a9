//! Functions that stand in for those a platform lacks, or stand by those that it has. `routes.rs`
//! says where each is used.
//!
//! Each has the signature and the safety contract of the function that it stands in for. Its first
//! object is not null, and it calls the crate root, so layers see what it does.

mod checks;
mod deprecated;
#[cfg(feature = "util")]
pub mod held;
mod newer;
mod own;
mod promoted;
mod wait_lists;

use super::function::Function;
use super::table;
use crate::c::c_void;

macro_rules! addresses {
    ($($(#[$gate:meta])* $name:ident: $emulation:path,)*) => {
        /// The function's emulation, or null.
        pub const fn address_for(function: Function) -> *mut c_void {
            match function {
                // Naming the type has the compiler check the signature.
                $($(#[$gate])* Function::$name => $emulation as table::$name as *mut c_void,)*
                _ => core::ptr::null_mut(),
            }
        }
    };
}

addresses! {
    clCreateImage2D: deprecated::create_image_2d,
    clCreateImage3D: deprecated::create_image_3d,
    clCreateFromGLTexture2D: deprecated::gl_texture_2d,
    clCreateFromGLTexture3D: deprecated::gl_texture_3d,
    clEnqueueMarker: deprecated::marker,
    clEnqueueBarrier: deprecated::barrier,
    clEnqueueWaitForEvents: deprecated::wait_for_events,
    clUnloadCompiler: deprecated::unload_compiler,

    clCreateCommandQueueWithProperties: newer::create_queue,
    clCreateSamplerWithProperties: newer::create_sampler,
    clCreateBufferWithProperties: newer::create_buffer,
    clCreateImage: newer::create_image,
    clCreateImageWithProperties: newer::create_image_with_properties,
    clEnqueueMarkerWithWaitList: wait_lists::marker,
    clEnqueueBarrierWithWaitList: wait_lists::barrier,
    clRetainDevice: newer::retain_device,
    clReleaseDevice: newer::release_device,
    clGetExtensionFunctionAddressForPlatform: newer::extension_function,

    clCreateProgramWithIL: promoted::create_program,
    clGetKernelSubGroupInfo: promoted::sub_group_info,

    clSetProgramSpecializationConstant: checks::set_constant,
    #[cfg(feature = "util")]
    clSetUserEventStatus: held::set_user_event_status,
}
