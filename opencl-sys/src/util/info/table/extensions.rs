//! The queries of the functions that Khronos extensions add.

use crate::c::*;

queries! {
    GlContext for gl_context if () {
        if () {
            CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR: cl_device_id,
            CL_DEVICES_FOR_GL_CONTEXT_KHR: Vec<cl_device_id>,
        }
    }

    GlTexture for gl_texture if () {
        if () {
            CL_GL_TEXTURE_TARGET: cl_GLenum,
            CL_GL_MIPMAP_LEVEL: cl_GLint,
            CL_GL_NUM_SAMPLES: cl_GLint,
        }
    }

    Semaphore for semaphore if () {
        if () {
            CL_SEMAPHORE_EXPORTABLE_KHR: bool,
            CL_SEMAPHORE_CONTEXT_KHR: cl_context,
            CL_SEMAPHORE_REFERENCE_COUNT_KHR: cl_uint,
            CL_SEMAPHORE_PROPERTIES_KHR: Vec<cl_semaphore_properties_khr>,
            CL_SEMAPHORE_PAYLOAD_KHR: cl_semaphore_payload_khr,
            CL_SEMAPHORE_TYPE_KHR: cl_semaphore_type_khr,
            CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR: Vec<cl_device_id>,
            CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR: Vec<cl_external_semaphore_handle_type_khr>,
        }
    }

    CommandBuffer for command_buffer if (feature = "beta") {
        if (feature = "beta") {
            CL_COMMAND_BUFFER_QUEUES_KHR: Vec<cl_command_queue>,
            CL_COMMAND_BUFFER_NUM_QUEUES_KHR: cl_uint,
            CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR: cl_uint,
            CL_COMMAND_BUFFER_STATE_KHR: cl_command_buffer_state_khr,
            CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR: Vec<cl_command_buffer_properties_khr>,
            CL_COMMAND_BUFFER_CONTEXT_KHR: cl_context,
        }
    }

    MutableCommand for mutable_command if (feature = "beta") {
        if (feature = "beta") {
            CL_MUTABLE_COMMAND_COMMAND_QUEUE_KHR: cl_command_queue,
            CL_MUTABLE_COMMAND_COMMAND_BUFFER_KHR: cl_command_buffer_khr,
            CL_MUTABLE_COMMAND_COMMAND_TYPE_KHR: cl_command_type,
            CL_MUTABLE_COMMAND_PROPERTIES_ARRAY_KHR: Vec<cl_command_properties_khr>,
            CL_MUTABLE_DISPATCH_KERNEL_KHR: cl_kernel,
            CL_MUTABLE_DISPATCH_DIMENSIONS_KHR: cl_uint,
            CL_MUTABLE_DISPATCH_GLOBAL_WORK_OFFSET_KHR: Vec<usize>,
            CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR: Vec<usize>,
            CL_MUTABLE_DISPATCH_LOCAL_WORK_SIZE_KHR: Vec<usize>,
        }
    }

    SvmPointer for svm_pointer if (feature = "CL_VERSION_2_0", feature = "beta") {
        if (feature = "CL_VERSION_2_0", feature = "beta") {
            CL_SVM_INFO_TYPE_INDEX_KHR: cl_uint,
            CL_SVM_INFO_CAPABILITIES_KHR: cl_svm_capabilities_khr,
            CL_SVM_INFO_PROPERTIES_KHR: Vec<cl_svm_alloc_properties_khr>,
            CL_SVM_INFO_ACCESS_FLAGS_KHR: cl_svm_alloc_access_flags_khr,
            CL_SVM_INFO_BASE_PTR_KHR: *mut c_void,
            CL_SVM_INFO_SIZE_KHR: usize,
            CL_SVM_INFO_ASSOCIATED_DEVICE_HANDLE_KHR: cl_device_id,
        }
    }
}
