//! The arguments that are numbers or flags, or may be null.

use opencl_sys::*;

use super::arguments::{BYTES, SPIR_V};

pub fn number(function: &str, parameter: &str) -> Option<u64> {
    const GL_TEXTURE_2D: u64 = 0x0DE1;
    const GL_TEXTURE_3D: u64 = 0x806F;
    Some(match (function, parameter) {
        (_, "param_name") => query_name(function).into(),
        ("clSetKernelExecInfo", "param_value_size") | (_, "arg_size" | "input_value_size") => size_of::<usize>() as u64,
        (_, "param_value_size") => BYTES as u64,
        ("clCreateSubDevices", "num_devices") => 256,
        (_, "device_type") => CL_DEVICE_TYPE_ALL,
        ("clEnqueueMigrateMemObjects" | "clEnqueueSVMMigrateMem", "flags") => CL_MIGRATE_MEM_OBJECT_HOST,
        ("clEnqueueSVMMap", "flags") | (_, "map_flags") => CL_MAP_READ,
        (_, "flags") => CL_MEM_READ_WRITE,
        ("clSetCommandQueueProperty", "properties") => CL_QUEUE_PROFILING_ENABLE,
        (_, "buffer_create_type") => CL_BUFFER_CREATE_TYPE_REGION.into(),
        (_, "image_type") => CL_MEM_OBJECT_IMAGE2D.into(),
        (_, "addressing_mode") => CL_ADDRESS_NONE.into(),
        (_, "filter_mode") => CL_FILTER_NEAREST.into(),
        ("clCreateFromGLTexture3D", "target") => GL_TEXTURE_3D,
        (_, "target") => GL_TEXTURE_2D,
        (_, "length") => size_of_val(&SPIR_V) as u64,
        (_, "size" | "cb_args") => 16,
        (_, "image_width" | "image_height" | "image_depth" | "pattern_size" | "spec_size")
        | (_, "pipe_packet_size" | "pipe_max_packets") => 4,
        (_, "num_input_headers" | "num_mem_objects") if function != "clEnqueueMigrateMemObjects" => 0,
        (_, "pfn_notify") => function.starts_with("clSet").into(),
        (_, "user_func" | "count" | "work_dim" | "enable" | "bufobj" | "texture" | "renderbuffer") => 1,
        (_, name) if name.starts_with("num_") || name.starts_with("blocking_") => 1,
        (_, name) if name.ends_with("offset") || name.ends_with("pitch") => 0,
        (_, "properties" | "user_data" | "host_ptr" | "options" | "lengths" | "sizes" | "alignment")
        | (_, "input_headers" | "header_include_names" | "mem_list" | "args_mem_loc" | "pfn_free_func")
        | (_, "local_work_size" | "arg_index" | "arg_indx" | "spec_id" | "miplevel" | "normalized_coords")
        | (_, "execution_status" | "command_exec_callback_type") => 0,
        _ => return None,
    })
}

fn query_name(function: &str) -> cl_uint {
    match function {
        "clGetPlatformInfo" => CL_PLATFORM_NAME,
        "clGetDeviceInfo" => CL_DEVICE_NAME,
        "clGetContextInfo" => CL_CONTEXT_DEVICES,
        "clGetCommandQueueInfo" => CL_QUEUE_CONTEXT,
        "clGetMemObjectInfo" => CL_MEM_SIZE,
        "clGetImageInfo" => CL_IMAGE_WIDTH,
        "clGetPipeInfo" => CL_PIPE_PACKET_SIZE,
        "clGetSamplerInfo" => CL_SAMPLER_FILTER_MODE,
        "clGetProgramInfo" => CL_PROGRAM_NUM_DEVICES,
        "clGetProgramBuildInfo" => CL_PROGRAM_BUILD_STATUS,
        "clGetKernelInfo" => CL_KERNEL_NUM_ARGS,
        "clGetKernelArgInfo" => CL_KERNEL_ARG_ADDRESS_QUALIFIER,
        "clGetKernelWorkGroupInfo" => CL_KERNEL_WORK_GROUP_SIZE,
        "clGetKernelSubGroupInfo" => CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE,
        "clSetKernelExecInfo" => CL_KERNEL_EXEC_INFO_SVM_PTRS,
        "clGetEventInfo" => CL_EVENT_COMMAND_TYPE,
        "clGetEventProfilingInfo" => CL_PROFILING_COMMAND_END,
        "clGetGLTextureInfo" => CL_GL_TEXTURE_TARGET,
        "clGetGLContextInfoKHR" => CL_DEVICES_FOR_GL_CONTEXT_KHR,
        _ => panic!("no query for {function}"),
    }
}
