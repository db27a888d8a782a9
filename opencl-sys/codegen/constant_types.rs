//! The type that each constant is passed as.

use std::collections::BTreeSet;

use super::header_text::{HeaderText, words};

/// Types for the constants whose comment names none, or the wrong one. The first match counts.
const BY_NAME: &[(&str, &str)] = &[
    ("&str", "*_EXTENSION_NAME"),
    ("cl_version_khr", "CL_VERSION_*_KHR"),
    ("cl_version", "*_EXTENSION_VERSION"),
    ("usize", "*_MAX_NAME_SIZE* CL_UUID_SIZE* CL_LUID_SIZE*"),
    ("cl_int", "CL_COMPLETE CL_RUNNING CL_SUBMITTED CL_QUEUED"),
    ("cl_uint", "CL_ME_* CL_AVC_ME_*"),
    (
        "cl_context_properties",
        "CL_CONTEXT_D3D*_DEVICE_* CL_CONTEXT_DXVA_DEVICE_INTEL CL_CONTEXT_ADAPTER_* \
         CL_CONTEXT_VA_API_DISPLAY_INTEL CL_CONTEXT_PERF_HINT_QCOM",
    ),
    ("cl_sampler_properties", "CL_SAMPLER_MIP_FILTER_MODE CL_SAMPLER_LOD_MIN CL_SAMPLER_LOD_MAX"),
    ("cl_sampler_info", "CL_SAMPLER_PROPERTIES"),
    ("cl_bitfield", "CL_MEM_ALLOC_RELAX_*_IMG CL_MEM_ALLOC_*PU_*_IMG"),
    ("cl_uint", "CL_COMMAND_TERMINATION_*_ARM"),
    ("cl_device_unified_shared_memory_capabilities_intel", "CL_UNIFIED_SHARED_MEMORY_*_INTEL"),
    (
        "cl_mem_info_intel",
        "CL_MEM_ALLOC_TYPE_INTEL CL_MEM_ALLOC_BASE_PTR_INTEL CL_MEM_ALLOC_SIZE_INTEL \
         CL_MEM_ALLOC_DEVICE_INTEL",
    ),
    ("cl_semaphore_properties_khr", "CL_SEMAPHORE_DEVICE_HANDLE_LIST_END_KHR"),
    ("cl_semaphore_type_khr", "CL_SEMAPHORE_TYPE_BINARY_KHR"),
    ("cl_mem_flags", "CL_MEM_PROTECTED_ALLOC_ARM"),
    ("cl_command_type", "CL_COMMAND_*_EGL_OBJECTS_KHR CL_COMMAND_EGL_* CL_COMMAND_*_HOST_PIPE_INTEL"),
    ("cl_program_info", "CL_PROGRAM_*HOST_PIPE*_INTEL"),
    ("cl_device_partition_property", "CL_DEVICE_PARTITION_BY_NAMES_INTEL CL_PARTITION_*_END_INTEL"),
    ("cl_dx9_media_adapter_type_khr", "CL_ADAPTER_*_KHR"),
    ("cl_dx9_media_adapter_set_khr", "CL_*_DEVICES_FOR_DX9_MEDIA_ADAPTER_KHR"),
    ("cl_uint", "CL_DEVICE_TOPOLOGY_TYPE_PCIE_AMD"),
    ("cl_layer_properties", "CL_LAYER_PROPERTIES_LIST_END"),
    ("cl_svm_capabilities_khr", "CL_SVM_TYPE_MACRO_*_KHR"),
    ("cl_layer_api_version", "CL_LAYER_API_VERSION_100"),
    ("cl_int", "CL_CHAR_BIT CL_*_DIG CL_*_EXP CL_*_RADIX CL_INT_M*"),
    ("cl_char", "CL_CHAR_M* CL_SCHAR_M*"),
    ("cl_uchar", "CL_UCHAR_MAX"),
    ("cl_short", "CL_SHRT_M*"),
    ("cl_ushort", "CL_USHRT_MAX"),
    ("cl_uint", "CL_UINT_MAX"),
    ("cl_long", "CL_LONG_M*"),
    ("cl_ulong", "CL_ULONG_MAX"),
    ("cl_float", "CL_FLT_* CL_HALF_M* CL_HALF_EPSILON CL_M_*_F"),
    ("cl_float", "CL_NAN CL_INFINITY CL_HUGE_VALF CL_MAXFLOAT"),
    ("cl_double", "CL_DBL_* CL_M_* CL_HUGE_VAL"),
];

pub fn type_of<'a>(name: &str, text: &'a HeaderText, typedefs: &BTreeSet<&str>) -> Option<&'a str> {
    let by_name = BY_NAME.iter().find(|(_, patterns)| matches(patterns, name)).map(|(ty, _)| *ty);
    // In cl.h, a comment that names no type is a remark inside a group.
    let reach = if text.is_core(name) { 3 } else { 1 };
    let mut comment = text.comments_above(name).take(reach).flat_map(|comment| words(comment));
    by_name
        .or(text.is_status(name).then_some("cl_int"))
        .or_else(|| comment.find(|word| word.starts_with("cl_") && typedefs.contains(word)))
}

/// Whether `name` fits one of the space-separated `patterns`, in which `*` stands for any text.
pub fn matches(patterns: &str, name: &str) -> bool {
    fn fits(pattern: &str, name: &str) -> bool {
        let Some((head, tail)) = pattern.split_once('*') else {
            return pattern == name;
        };
        let rest = name.strip_prefix(head);
        rest.is_some_and(|rest| (0..=rest.len()).any(|skip| fits(tail, &rest[skip..])))
    }
    patterns.split_whitespace().any(|pattern| fits(pattern, name))
}
