//! The queries about platforms and devices.

use crate::c::*;
use crate::info::NameVersion;

queries! {
    Platform for platform if () {
        if () {
            CL_PLATFORM_PROFILE: String,
            CL_PLATFORM_VERSION: String,
            CL_PLATFORM_NAME: String,
            CL_PLATFORM_VENDOR: String,
            CL_PLATFORM_EXTENSIONS: String,
        }
        if (feature = "CL_VERSION_2_1") {
            CL_PLATFORM_HOST_TIMER_RESOLUTION: cl_ulong,
        }
        if (feature = "CL_VERSION_3_0") {
            CL_PLATFORM_NUMERIC_VERSION: cl_version,
            CL_PLATFORM_EXTENSIONS_WITH_VERSION: Vec<NameVersion>,
        }
        if () {
            CL_PLATFORM_ICD_SUFFIX_KHR: String,
            CL_PLATFORM_NUMERIC_VERSION_KHR: cl_version_khr,
            CL_PLATFORM_EXTENSIONS_WITH_VERSION_KHR: Vec<NameVersion>,
            CL_PLATFORM_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR: Vec<cl_external_memory_handle_type_khr>,
            CL_PLATFORM_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR: Vec<cl_external_semaphore_handle_type_khr>,
            CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR: Vec<cl_external_semaphore_handle_type_khr>,
            CL_PLATFORM_SEMAPHORE_TYPES_KHR: Vec<cl_semaphore_type_khr>,
            CL_PLATFORM_UNLOADABLE_KHR: bool,
        }
        if (feature = "CL_VERSION_2_0", feature = "beta") {
            CL_PLATFORM_SVM_TYPE_CAPABILITIES_KHR: Vec<cl_svm_capabilities_khr>,
        }
        if (feature = "beta") {
            CL_PLATFORM_COMMAND_BUFFER_CAPABILITIES_KHR: cl_platform_command_buffer_capabilities_khr,
        }
    }

    Device for device if () {
        if () {
            CL_DEVICE_TYPE: cl_device_type,
            CL_DEVICE_VENDOR_ID: cl_uint,
            CL_DEVICE_MAX_COMPUTE_UNITS: cl_uint,
            CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS: cl_uint,
            CL_DEVICE_MAX_WORK_GROUP_SIZE: usize,
            CL_DEVICE_MAX_WORK_ITEM_SIZES: Vec<usize>,
            CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR: cl_uint,
            CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT: cl_uint,
            CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT: cl_uint,
            CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG: cl_uint,
            CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT: cl_uint,
            CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE: cl_uint,
            CL_DEVICE_MAX_CLOCK_FREQUENCY: cl_uint,
            CL_DEVICE_ADDRESS_BITS: cl_uint,
            CL_DEVICE_MAX_READ_IMAGE_ARGS: cl_uint,
            CL_DEVICE_MAX_WRITE_IMAGE_ARGS: cl_uint,
            CL_DEVICE_MAX_MEM_ALLOC_SIZE: cl_ulong,
            CL_DEVICE_IMAGE2D_MAX_WIDTH: usize,
            CL_DEVICE_IMAGE2D_MAX_HEIGHT: usize,
            CL_DEVICE_IMAGE3D_MAX_WIDTH: usize,
            CL_DEVICE_IMAGE3D_MAX_HEIGHT: usize,
            CL_DEVICE_IMAGE3D_MAX_DEPTH: usize,
            CL_DEVICE_IMAGE_SUPPORT: bool,
            CL_DEVICE_MAX_PARAMETER_SIZE: usize,
            CL_DEVICE_MAX_SAMPLERS: cl_uint,
            CL_DEVICE_MEM_BASE_ADDR_ALIGN: cl_uint,
            CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE: cl_uint,
            CL_DEVICE_SINGLE_FP_CONFIG: cl_device_fp_config,
            CL_DEVICE_GLOBAL_MEM_CACHE_TYPE: cl_device_mem_cache_type,
            CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE: cl_uint,
            CL_DEVICE_GLOBAL_MEM_CACHE_SIZE: cl_ulong,
            CL_DEVICE_GLOBAL_MEM_SIZE: cl_ulong,
            CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE: cl_ulong,
            CL_DEVICE_MAX_CONSTANT_ARGS: cl_uint,
            CL_DEVICE_LOCAL_MEM_TYPE: cl_device_local_mem_type,
            CL_DEVICE_LOCAL_MEM_SIZE: cl_ulong,
            CL_DEVICE_ERROR_CORRECTION_SUPPORT: bool,
            CL_DEVICE_PROFILING_TIMER_RESOLUTION: usize,
            CL_DEVICE_ENDIAN_LITTLE: bool,
            CL_DEVICE_AVAILABLE: bool,
            CL_DEVICE_COMPILER_AVAILABLE: bool,
            CL_DEVICE_EXECUTION_CAPABILITIES: cl_device_exec_capabilities,
            CL_DEVICE_QUEUE_PROPERTIES: cl_command_queue_properties,
            CL_DEVICE_NAME: String,
            CL_DEVICE_VENDOR: String,
            CL_DRIVER_VERSION: String,
            CL_DEVICE_PROFILE: String,
            CL_DEVICE_VERSION: String,
            CL_DEVICE_EXTENSIONS: String,
            CL_DEVICE_PLATFORM: cl_platform_id,
            CL_DEVICE_DOUBLE_FP_CONFIG: cl_device_fp_config,
        }
        if (feature = "CL_VERSION_1_1") {
            CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF: cl_uint,
            CL_DEVICE_HOST_UNIFIED_MEMORY: bool,
            CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR: cl_uint,
            CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT: cl_uint,
            CL_DEVICE_NATIVE_VECTOR_WIDTH_INT: cl_uint,
            CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG: cl_uint,
            CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT: cl_uint,
            CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE: cl_uint,
            CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF: cl_uint,
            CL_DEVICE_OPENCL_C_VERSION: String,
        }
        if (feature = "CL_VERSION_1_2") {
            CL_DEVICE_LINKER_AVAILABLE: bool,
            CL_DEVICE_BUILT_IN_KERNELS: String,
            CL_DEVICE_IMAGE_MAX_BUFFER_SIZE: usize,
            CL_DEVICE_IMAGE_MAX_ARRAY_SIZE: usize,
            CL_DEVICE_PARENT_DEVICE: cl_device_id,
            CL_DEVICE_PARTITION_MAX_SUB_DEVICES: cl_uint,
            CL_DEVICE_PARTITION_PROPERTIES: Vec<cl_device_partition_property>,
            CL_DEVICE_PARTITION_AFFINITY_DOMAIN: cl_device_affinity_domain,
            CL_DEVICE_PARTITION_TYPE: Vec<cl_device_partition_property>,
            CL_DEVICE_REFERENCE_COUNT: cl_uint,
            CL_DEVICE_PREFERRED_INTEROP_USER_SYNC: bool,
            CL_DEVICE_PRINTF_BUFFER_SIZE: usize,
        }
        if (feature = "CL_VERSION_2_0") {
            CL_DEVICE_QUEUE_ON_HOST_PROPERTIES: cl_command_queue_properties,
            CL_DEVICE_IMAGE_PITCH_ALIGNMENT: cl_uint,
            CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT: cl_uint,
            CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS: cl_uint,
            CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE: usize,
            CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES: cl_command_queue_properties,
            CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE: cl_uint,
            CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE: cl_uint,
            CL_DEVICE_MAX_ON_DEVICE_QUEUES: cl_uint,
            CL_DEVICE_MAX_ON_DEVICE_EVENTS: cl_uint,
            CL_DEVICE_SVM_CAPABILITIES: cl_device_svm_capabilities,
            CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE: usize,
            CL_DEVICE_MAX_PIPE_ARGS: cl_uint,
            CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS: cl_uint,
            CL_DEVICE_PIPE_MAX_PACKET_SIZE: cl_uint,
            CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT: cl_uint,
            CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT: cl_uint,
            CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT: cl_uint,
        }
        if (feature = "CL_VERSION_2_1") {
            CL_DEVICE_IL_VERSION: String,
            CL_DEVICE_MAX_NUM_SUB_GROUPS: cl_uint,
            CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS: bool,
        }
        if (feature = "CL_VERSION_3_0") {
            CL_DEVICE_NUMERIC_VERSION: cl_version,
            CL_DEVICE_EXTENSIONS_WITH_VERSION: Vec<NameVersion>,
            CL_DEVICE_ILS_WITH_VERSION: Vec<NameVersion>,
            CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION: Vec<NameVersion>,
            CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES: cl_device_atomic_capabilities,
            CL_DEVICE_ATOMIC_FENCE_CAPABILITIES: cl_device_atomic_capabilities,
            CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT: bool,
            CL_DEVICE_OPENCL_C_ALL_VERSIONS: Vec<NameVersion>,
            CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE: usize,
            CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT: bool,
            CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT: bool,
            CL_DEVICE_OPENCL_C_FEATURES: Vec<NameVersion>,
            CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES: cl_device_device_enqueue_capabilities,
            CL_DEVICE_PIPE_SUPPORT: bool,
            CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED: String,
        }
        if (feature = "CL_VERSION_3_1") {
            CL_DEVICE_UUID: [cl_uchar; CL_UUID_SIZE],
            CL_DRIVER_UUID: [cl_uchar; CL_UUID_SIZE],
            CL_DEVICE_LUID_VALID: bool,
            CL_DEVICE_LUID: [cl_uchar; CL_LUID_SIZE],
            CL_DEVICE_NODE_MASK: cl_uint,
            CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES: cl_device_integer_dot_product_capabilities,
            CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT: cl_device_integer_dot_product_acceleration_properties,
            CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED: cl_device_integer_dot_product_acceleration_properties,
            CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS: Vec<String>,
            CL_DEVICE_SPIRV_EXTENSIONS: Vec<String>,
            CL_DEVICE_SPIRV_CAPABILITIES: Vec<cl_uint>,
            CL_DEVICE_MAX_WORK_GROUP_SIZES: Vec<usize>,
        }
        if () {
            CL_DEVICE_HALF_FP_CONFIG: cl_device_fp_config,
            CL_DEVICE_IL_VERSION_KHR: String,
            CL_DEVICE_IMAGE_PITCH_ALIGNMENT_KHR: cl_uint,
            CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT_KHR: cl_uint,
            CL_DEVICE_TERMINATE_CAPABILITY_KHR: cl_device_terminate_capability_khr,
            CL_DEVICE_SPIR_VERSIONS: String,
            CL_DEVICE_MAX_NAMED_BARRIER_COUNT_KHR: cl_uint,
            CL_DEVICE_NUMERIC_VERSION_KHR: cl_version_khr,
            CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR: cl_version_khr,
            CL_DEVICE_EXTENSIONS_WITH_VERSION_KHR: Vec<NameVersion>,
            CL_DEVICE_ILS_WITH_VERSION_KHR: Vec<NameVersion>,
            CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION_KHR: Vec<NameVersion>,
            CL_DEVICE_UUID_KHR: [cl_uchar; CL_UUID_SIZE_KHR],
            CL_DRIVER_UUID_KHR: [cl_uchar; CL_UUID_SIZE_KHR],
            CL_DEVICE_LUID_VALID_KHR: bool,
            CL_DEVICE_LUID_KHR: [cl_uchar; CL_LUID_SIZE_KHR],
            CL_DEVICE_NODE_MASK_KHR: cl_uint,
            CL_DEVICE_PCI_BUS_INFO_KHR: cl_device_pci_bus_info_khr,
            CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR: cl_device_integer_dot_product_capabilities_khr,
            CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR: cl_device_integer_dot_product_acceleration_properties_khr,
            CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR: cl_device_integer_dot_product_acceleration_properties_khr,
            CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR: Vec<cl_external_memory_handle_type_khr>,
            CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR: Vec<cl_external_memory_handle_type_khr>,
            CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR: Vec<cl_external_semaphore_handle_type_khr>,
            CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR: Vec<cl_external_semaphore_handle_type_khr>,
            CL_DEVICE_SEMAPHORE_TYPES_KHR: Vec<cl_semaphore_type_khr>,
            CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR: cl_device_kernel_clock_capabilities_khr,
            CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS_KHR: Vec<String>,
            CL_DEVICE_SPIRV_EXTENSIONS_KHR: Vec<String>,
            CL_DEVICE_SPIRV_CAPABILITIES_KHR: Vec<cl_uint>,
        }
        if (feature = "CL_VERSION_2_0", feature = "beta") {
            CL_DEVICE_SVM_TYPE_CAPABILITIES_KHR: Vec<cl_svm_capabilities_khr>,
        }
        if (feature = "beta") {
            CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR: cl_device_command_buffer_capabilities_khr,
            CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR: cl_command_queue_properties,
            CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR: cl_command_queue_properties,
            CL_DEVICE_COMMAND_BUFFER_NUM_SYNC_DEVICES_KHR: cl_uint,
            CL_DEVICE_COMMAND_BUFFER_SYNC_DEVICES_KHR: Vec<cl_device_id>,
            CL_DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR: cl_mutable_dispatch_fields_khr,
        }
    }
}
