//! The queries about contexts and the objects in them.

use crate::c::*;

queries! {
    Context for context if () {
        if () {
            CL_CONTEXT_REFERENCE_COUNT: cl_uint,
            CL_CONTEXT_DEVICES: Vec<cl_device_id>,
            CL_CONTEXT_PROPERTIES: Vec<cl_context_properties>,
        }
        if (feature = "CL_VERSION_1_1") {
            CL_CONTEXT_NUM_DEVICES: cl_uint,
        }
        if () {
            CL_CONTEXT_D3D10_PREFER_SHARED_RESOURCES_KHR: bool,
            CL_CONTEXT_D3D11_PREFER_SHARED_RESOURCES_KHR: bool,
        }
    }

    Queue for queue if () {
        if () {
            CL_QUEUE_CONTEXT: cl_context,
            CL_QUEUE_DEVICE: cl_device_id,
            CL_QUEUE_REFERENCE_COUNT: cl_uint,
            CL_QUEUE_PROPERTIES: cl_command_queue_properties,
        }
        if (feature = "CL_VERSION_2_0") {
            CL_QUEUE_SIZE: cl_uint,
        }
        if (feature = "CL_VERSION_2_1") {
            CL_QUEUE_DEVICE_DEFAULT: cl_command_queue,
        }
        if (feature = "CL_VERSION_3_0") {
            CL_QUEUE_PROPERTIES_ARRAY: Vec<cl_queue_properties>,
        }
    }

    Memory for memory if () {
        if () {
            CL_MEM_TYPE: cl_mem_object_type,
            CL_MEM_FLAGS: cl_mem_flags,
            CL_MEM_SIZE: usize,
            CL_MEM_HOST_PTR: *mut c_void,
            CL_MEM_MAP_COUNT: cl_uint,
            CL_MEM_REFERENCE_COUNT: cl_uint,
            CL_MEM_CONTEXT: cl_context,
        }
        if (feature = "CL_VERSION_1_1") {
            CL_MEM_ASSOCIATED_MEMOBJECT: cl_mem,
            CL_MEM_OFFSET: usize,
        }
        if (feature = "CL_VERSION_2_0") {
            CL_MEM_USES_SVM_POINTER: bool,
        }
        if (feature = "CL_VERSION_3_0") {
            CL_MEM_PROPERTIES: Vec<cl_mem_properties>,
        }
        if () {
            CL_MEM_D3D10_RESOURCE_KHR: *mut c_void,
            CL_MEM_D3D11_RESOURCE_KHR: *mut c_void,
            CL_MEM_DX9_MEDIA_ADAPTER_TYPE_KHR: cl_dx9_media_adapter_type_khr,
            CL_MEM_DX9_MEDIA_SURFACE_INFO_KHR: cl_dx9_surface_info_khr,
        }
    }

    Image for image if () {
        if () {
            CL_IMAGE_FORMAT: cl_image_format,
            CL_IMAGE_ELEMENT_SIZE: usize,
            CL_IMAGE_ROW_PITCH: usize,
            CL_IMAGE_SLICE_PITCH: usize,
            CL_IMAGE_WIDTH: usize,
            CL_IMAGE_HEIGHT: usize,
            CL_IMAGE_DEPTH: usize,
        }
        if (feature = "CL_VERSION_1_2") {
            CL_IMAGE_ARRAY_SIZE: usize,
            CL_IMAGE_BUFFER: cl_mem,
            CL_IMAGE_NUM_MIP_LEVELS: cl_uint,
            CL_IMAGE_NUM_SAMPLES: cl_uint,
        }
        if () {
            CL_IMAGE_D3D10_SUBRESOURCE_KHR: cl_uint,
            CL_IMAGE_D3D11_SUBRESOURCE_KHR: cl_uint,
            CL_IMAGE_DX9_MEDIA_PLANE_KHR: cl_uint,
        }
    }

    Pipe for pipe if (feature = "CL_VERSION_2_0") {
        if (feature = "CL_VERSION_2_0") {
            CL_PIPE_PACKET_SIZE: cl_uint,
            CL_PIPE_MAX_PACKETS: cl_uint,
        }
        if (feature = "CL_VERSION_3_0") {
            CL_PIPE_PROPERTIES: Vec<cl_pipe_properties>,
        }
    }

    Sampler for sampler if () {
        if () {
            CL_SAMPLER_REFERENCE_COUNT: cl_uint,
            CL_SAMPLER_CONTEXT: cl_context,
            CL_SAMPLER_NORMALIZED_COORDS: bool,
            CL_SAMPLER_ADDRESSING_MODE: cl_addressing_mode,
            CL_SAMPLER_FILTER_MODE: cl_filter_mode,
        }
        if (feature = "CL_VERSION_3_0") {
            CL_SAMPLER_PROPERTIES: Vec<cl_sampler_properties>,
        }
    }

    Program for program if () {
        if () {
            CL_PROGRAM_REFERENCE_COUNT: cl_uint,
            CL_PROGRAM_CONTEXT: cl_context,
            CL_PROGRAM_NUM_DEVICES: cl_uint,
            CL_PROGRAM_DEVICES: Vec<cl_device_id>,
            CL_PROGRAM_SOURCE: String,
            CL_PROGRAM_BINARY_SIZES: Vec<usize>,
            CL_PROGRAM_BINARIES: Vec<Vec<u8>>,
        }
        if (feature = "CL_VERSION_1_2") {
            CL_PROGRAM_NUM_KERNELS: usize,
            CL_PROGRAM_KERNEL_NAMES: String,
        }
        if (feature = "CL_VERSION_2_1") {
            CL_PROGRAM_IL: Vec<u8>,
        }
        if (feature = "CL_VERSION_2_2") {
            CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT: bool,
            CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT: bool,
        }
        if () {
            CL_PROGRAM_IL_KHR: Vec<u8>,
        }
    }

    Build for build if () {
        if () {
            CL_PROGRAM_BUILD_STATUS: cl_build_status,
            CL_PROGRAM_BUILD_OPTIONS: String,
            CL_PROGRAM_BUILD_LOG: String,
        }
        if (feature = "CL_VERSION_1_2") {
            CL_PROGRAM_BINARY_TYPE: cl_program_binary_type,
        }
        if (feature = "CL_VERSION_2_0") {
            CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE: usize,
        }
    }

    Kernel for kernel if () {
        if () {
            CL_KERNEL_FUNCTION_NAME: String,
            CL_KERNEL_NUM_ARGS: cl_uint,
            CL_KERNEL_REFERENCE_COUNT: cl_uint,
            CL_KERNEL_CONTEXT: cl_context,
            CL_KERNEL_PROGRAM: cl_program,
        }
        if (feature = "CL_VERSION_1_2") {
            CL_KERNEL_ATTRIBUTES: String,
        }
    }

    KernelArg for kernel_arg if (feature = "CL_VERSION_1_2") {
        if (feature = "CL_VERSION_1_2") {
            CL_KERNEL_ARG_ADDRESS_QUALIFIER: cl_kernel_arg_address_qualifier,
            CL_KERNEL_ARG_ACCESS_QUALIFIER: cl_kernel_arg_access_qualifier,
            CL_KERNEL_ARG_TYPE_NAME: String,
            CL_KERNEL_ARG_TYPE_QUALIFIER: cl_kernel_arg_type_qualifier,
            CL_KERNEL_ARG_NAME: String,
        }
    }

    WorkGroup for work_group if () {
        if () {
            CL_KERNEL_WORK_GROUP_SIZE: usize,
            CL_KERNEL_COMPILE_WORK_GROUP_SIZE: [usize; 3],
            CL_KERNEL_LOCAL_MEM_SIZE: cl_ulong,
            CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE: usize,
            CL_KERNEL_PRIVATE_MEM_SIZE: cl_ulong,
        }
        if (feature = "CL_VERSION_1_2") {
            CL_KERNEL_GLOBAL_WORK_SIZE: [usize; 3],
        }
    }

    SubGroup for sub_group if () {
        if (feature = "CL_VERSION_2_1") {
            CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE: usize,
            CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE: usize,
            CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT: [usize; 3],
            CL_KERNEL_MAX_NUM_SUB_GROUPS: usize,
            CL_KERNEL_COMPILE_NUM_SUB_GROUPS: usize,
        }
        if () {
            CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE_KHR: usize,
            CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE_KHR: usize,
        }
    }

    Event for event if () {
        if () {
            CL_EVENT_COMMAND_QUEUE: cl_command_queue,
            CL_EVENT_COMMAND_TYPE: cl_command_type,
            CL_EVENT_REFERENCE_COUNT: cl_uint,
            CL_EVENT_COMMAND_EXECUTION_STATUS: cl_int,
        }
        if (feature = "CL_VERSION_1_1") {
            CL_EVENT_CONTEXT: cl_context,
        }
    }

    Profiling for profiling if () {
        if () {
            CL_PROFILING_COMMAND_QUEUED: cl_ulong,
            CL_PROFILING_COMMAND_SUBMIT: cl_ulong,
            CL_PROFILING_COMMAND_START: cl_ulong,
            CL_PROFILING_COMMAND_END: cl_ulong,
        }
        if (feature = "CL_VERSION_2_0") {
            CL_PROFILING_COMMAND_COMPLETE: cl_ulong,
        }
    }
}
