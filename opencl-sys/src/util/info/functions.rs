//! One typed function for each `clGet*Info` function.

use super::table::*;
use super::{Answer, Error, Query};
use crate::c::{self, c_void};
use crate::dynamic::table::functions::*;
use crate::ext;

macro_rules! functions {
    ($(
        $(#[$attribute:meta])*
        fn $name:ident($($parameter:ident: $type:ty),*) -> $of:ident
            = $call:ident($($argument:expr),*) $(of $table:ident)?;
    )*) => {$(
        #[doc = concat!("Asks `", stringify!($call), "` one of the [`", stringify!($of), "`] queries.")]
        $(#[$attribute])*
        ///
        /// # Safety
        ///
        /// The handles are live, and the other arguments are as the C function wants them.
        #[inline(always)]
        pub unsafe fn $name<T: Answer>($($parameter: $type,)* query: Query<$of, T>) -> Result<T, Error> {
            // SAFETY: the caller's promise; every reader passes room for `size` bytes.
            query.ask(stringify!($call), $of::NAMES, move |name, size, value, needed| unsafe {
                $($table.)?$call($($argument,)* name, size, value, needed)
            })
        }
    )*};
}

functions! {
    fn platform(platform: c::cl_platform_id) -> Platform = clGetPlatformInfo(platform);
    fn device(device: c::cl_device_id) -> Device = clGetDeviceInfo(device);
    fn context(context: c::cl_context) -> Context = clGetContextInfo(context);
    fn queue(queue: c::cl_command_queue) -> Queue = clGetCommandQueueInfo(queue);
    fn memory(memory: c::cl_mem) -> Memory = clGetMemObjectInfo(memory);
    fn image(image: c::cl_mem) -> Image = clGetImageInfo(image);
    #[cfg(feature = "CL_VERSION_2_0")]
    fn pipe(pipe: c::cl_mem) -> Pipe = clGetPipeInfo(pipe);
    fn sampler(sampler: c::cl_sampler) -> Sampler = clGetSamplerInfo(sampler);
    /// No build of the program may end while `CL_PROGRAM_BINARIES` is read.
    fn program(program: c::cl_program) -> Program = clGetProgramInfo(program);
    fn build(program: c::cl_program, device: c::cl_device_id) -> Build
        = clGetProgramBuildInfo(program, device);
    fn kernel(kernel: c::cl_kernel) -> Kernel = clGetKernelInfo(kernel);
    /// Some drivers answer only for a program built with `-cl-kernel-arg-info`.
    #[cfg(feature = "CL_VERSION_1_2")]
    fn kernel_arg(kernel: c::cl_kernel, index: c::cl_uint) -> KernelArg
        = clGetKernelArgInfo(kernel, index);
    fn work_group(kernel: c::cl_kernel, device: c::cl_device_id) -> WorkGroup
        = clGetKernelWorkGroupInfo(kernel, device);
    fn event(event: c::cl_event) -> Event = clGetEventInfo(event);
    fn profiling(event: c::cl_event) -> Profiling = clGetEventProfilingInfo(event);

    fn gl_context(properties: *const c::cl_context_properties) -> GlContext
        = clGetGLContextInfoKHR(properties);
    fn gl_texture(texture: c::cl_mem) -> GlTexture = clGetGLTextureInfo(texture);
    fn semaphore(functions: &ext::khr_semaphore::Functions, semaphore: c::cl_semaphore_khr) -> Semaphore
        = clGetSemaphoreInfoKHR(semaphore) of functions;
    #[cfg(feature = "beta")]
    fn command_buffer(
        functions: &ext::khr_command_buffer::Functions,
        buffer: c::cl_command_buffer_khr
    ) -> CommandBuffer = clGetCommandBufferInfoKHR(buffer) of functions;
    #[cfg(feature = "beta")]
    fn mutable_command(
        functions: &ext::khr_command_buffer_mutable_dispatch::Functions,
        command: c::cl_mutable_command_khr
    ) -> MutableCommand = clGetMutableCommandInfoKHR(command) of functions;
    #[cfg(all(feature = "CL_VERSION_2_0", feature = "beta"))]
    fn svm_pointer(
        functions: &ext::khr_unified_svm::Functions,
        context: c::cl_context,
        device: c::cl_device_id,
        pointer: *const c_void
    ) -> SvmPointer = clGetSVMPointerInfoKHR(context, device, pointer) of functions;
    #[cfg(feature = "CL_VERSION_3_0")]
    fn image_requirements(
        functions: &ext::ext_image_requirements_info::Functions,
        context: c::cl_context,
        properties: *const c::cl_mem_properties,
        flags: c::cl_mem_flags,
        format: *const c::cl_image_format,
        shape: *const c::cl_image_desc
    ) -> ImageRequirements = clGetImageRequirementsInfoEXT(context, properties, flags, format, shape) of functions;
    fn loader(functions: &ext::loader_info::Functions) -> Loader = clGetICDLoaderInfoOCLICD() of functions;

    fn usm_pointer(
        functions: &ext::intel_unified_shared_memory::Functions,
        context: c::cl_context,
        pointer: *const c_void
    ) -> UsmPointer = clGetMemAllocInfoINTEL(context, pointer) of functions;
    fn accelerator(functions: &ext::intel_accelerator::Functions, accelerator: c::cl_accelerator_intel) -> Accelerator
        = clGetAcceleratorInfoINTEL(accelerator) of functions;
    fn image_pitch(
        functions: &ext::qcom_ext_host_ptr::Functions,
        device: c::cl_device_id,
        width: usize,
        height: usize,
        format: *const c::cl_image_format
    ) -> ImagePitch = clGetDeviceImageInfoQCOM(device, width, height, format) of functions;
    fn cgl_context(
        functions: &ext::apple_gl_sharing::Functions,
        context: c::cl_context,
        gl_context: *mut c_void
    ) -> CglContext = clGetGLContextInfoAPPLE(context, gl_context) of functions;
}

/// Asks `clGetKernelSubGroupInfo`, or its `KHR` form, one of the [`SubGroup`] queries.
///
/// `input` is a local size for the `FOR_NDRANGE` queries, one count for
/// `CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT`, and empty for the others.
///
/// # Safety
///
/// The handles are live.
#[inline(always)]
pub unsafe fn sub_group<T: Answer>(
    kernel: c::cl_kernel,
    device: c::cl_device_id,
    input: &[usize],
    query: Query<SubGroup, T>,
) -> Result<T, Error> {
    let start: *const c_void = match input {
        [] => core::ptr::null(),
        _ => input.as_ptr().cast(),
    };
    let length = size_of_val(input);
    // SAFETY: the caller's promise; every reader passes room for `size` bytes.
    let source = move |name, size, value, needed| unsafe {
        clGetKernelSubGroupInfo(kernel, device, name, length, start, size, value, needed)
    };
    query.ask("clGetKernelSubGroupInfo", SubGroup::NAMES, source)
}
