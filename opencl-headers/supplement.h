/* What the Khronos registry or a driver has and the pinned headers lack. Each block switches itself off under
   headers that have it. As in those headers, a comment above constants names their type, and
   `#define cl_name 1` opens an extension. */

#define OPENCL_SYS_VERSION(major, minor, patch) ((major) << 22 | (minor) << 12 | (patch))
#define OPENCL_SYS_DECLARE(name) typedef name##_t *name##_fn; extern name##_t name;

#ifndef CL_KHRONOS_VENDOR_ID_POCL
/* cl_khronos_vendor_id */
#define CL_KHRONOS_VENDOR_ID_POCL 0x10006
#endif

#if defined(OPENCL_SYS_TARGETS_3_1) && !defined(CL_VERSION_3_1)
#define CL_VERSION_3_1 1

/* The new function also has a slot in cl_icd_dispatch, which only the generator can add. */

typedef cl_bitfield cl_device_integer_dot_product_capabilities;
typedef struct _cl_device_integer_dot_product_acceleration_properties {
    cl_bool signed_accelerated;
    cl_bool unsigned_accelerated;
    cl_bool mixed_signedness_accelerated;
    cl_bool accumulating_saturating_signed_accelerated;
    cl_bool accumulating_saturating_unsigned_accelerated;
    cl_bool accumulating_saturating_mixed_signedness_accelerated;
} cl_device_integer_dot_product_acceleration_properties;

/* size_t */
#define CL_UUID_SIZE 16
#define CL_LUID_SIZE 8

/* cl_device_info */
#define CL_DEVICE_UUID 0x106A
#define CL_DRIVER_UUID 0x106B
#define CL_DEVICE_LUID_VALID 0x106C
#define CL_DEVICE_LUID 0x106D
#define CL_DEVICE_NODE_MASK 0x106E
#define CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES 0x1073
#define CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT 0x1074
#define CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED 0x1075
#define CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS 0x12B9
#define CL_DEVICE_SPIRV_EXTENSIONS 0x12BA
#define CL_DEVICE_SPIRV_CAPABILITIES 0x12BB
#define CL_DEVICE_MAX_WORK_GROUP_SIZES 0x1005

/* cl_device_integer_dot_product_capabilities */
#define CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT (1 << 1)
#define CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED (1 << 0)

typedef cl_int CL_API_CALL clGetKernelSuggestedLocalWorkSize_t(
    cl_command_queue command_queue,
    cl_kernel kernel,
    cl_uint work_dim,
    const size_t* global_work_offset,
    const size_t* global_work_size,
    size_t* suggested_local_work_size);
OPENCL_SYS_DECLARE(clGetKernelSuggestedLocalWorkSize)
#endif

#ifndef CL_LAYER_PROPERTIES_LIST_END
#define cl_loader_layers 1

typedef cl_properties cl_layer_properties;

/* cl_layer_properties */
#define CL_LAYER_PROPERTIES_LIST_END 0

typedef cl_int CL_API_CALL clInitLayerWithProperties_t(
    cl_uint num_entries,
    const cl_icd_dispatch* target_dispatch,
    cl_uint* num_entries_ret,
    const cl_icd_dispatch** layer_dispatch_ret,
    const cl_layer_properties* properties);
OPENCL_SYS_DECLARE(clInitLayerWithProperties)

typedef cl_int CL_API_CALL clDeinitLayer_t(void);
OPENCL_SYS_DECLARE(clDeinitLayer)

typedef clInitLayerWithProperties_t *pfn_clInitLayerWithProperties;
typedef clDeinitLayer_t *pfn_clDeinitLayer;
#endif

/* Later revisions that need nothing but what this file adds. Only the pinned revision moves: an
   older one has other signatures. */
#if defined(CL_KHR_COMMAND_BUFFER_EXTENSION_VERSION)
#if CL_KHR_COMMAND_BUFFER_EXTENSION_VERSION == OPENCL_SYS_VERSION(0, 9, 7)
#undef CL_KHR_COMMAND_BUFFER_EXTENSION_VERSION
#define CL_KHR_COMMAND_BUFFER_EXTENSION_VERSION OPENCL_SYS_VERSION(0, 9, 8)
#endif
#endif

#if defined(CL_KHR_COMMAND_BUFFER_MUTABLE_DISPATCH_EXTENSION_VERSION)
#if CL_KHR_COMMAND_BUFFER_MUTABLE_DISPATCH_EXTENSION_VERSION == OPENCL_SYS_VERSION(0, 9, 3)
#undef CL_KHR_COMMAND_BUFFER_MUTABLE_DISPATCH_EXTENSION_VERSION
#define CL_KHR_COMMAND_BUFFER_MUTABLE_DISPATCH_EXTENSION_VERSION OPENCL_SYS_VERSION(0, 9, 5)
#endif
#endif

#if defined(CL_KHR_ICD_EXTENSION_VERSION)
#if CL_KHR_ICD_EXTENSION_VERSION == OPENCL_SYS_VERSION(2, 0, 0)
#undef CL_KHR_ICD_EXTENSION_VERSION
#define CL_KHR_ICD_EXTENSION_VERSION OPENCL_SYS_VERSION(2, 0, 1)
#endif
#endif

#if defined(CL_LOADER_LAYERS_EXTENSION_VERSION)
#if CL_LOADER_LAYERS_EXTENSION_VERSION == OPENCL_SYS_VERSION(1, 0, 0)
#undef CL_LOADER_LAYERS_EXTENSION_VERSION
#define CL_LOADER_LAYERS_EXTENSION_VERSION OPENCL_SYS_VERSION(1, 0, 1)
#endif
#endif

#if defined(CL_INTEL_UNIFIED_SHARED_MEMORY_EXTENSION_VERSION)
#if CL_INTEL_UNIFIED_SHARED_MEMORY_EXTENSION_VERSION == OPENCL_SYS_VERSION(0, 0, 0)
#undef CL_INTEL_UNIFIED_SHARED_MEMORY_EXTENSION_VERSION
#define CL_INTEL_UNIFIED_SHARED_MEMORY_EXTENSION_VERSION OPENCL_SYS_VERSION(1, 1, 0)
#endif
#endif

/* Revision 0.9.8 of command buffers has no such state. */
#undef CL_COMMAND_BUFFER_STATE_PENDING_KHR

/* From here to the next such comment: names that drivers have and the registry lacks. */

#ifndef CL_DEVICE_PCI_BUS_ID_NV
#define cl_nv_device_attribute_query 1

/* cl_device_info */
#define CL_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT_NV 0x4007
#define CL_DEVICE_PCI_BUS_ID_NV 0x4008
#define CL_DEVICE_PCI_SLOT_ID_NV 0x4009
#define CL_DEVICE_PCI_DOMAIN_ID_NV 0x400A
#endif

#define cl_amd_device_attribute_query 1

typedef struct _cl_amd_device_topology {
    cl_uint type;
    cl_uchar unused[17];
    cl_uchar bus;
    cl_uchar device;
    cl_uchar function;
} cl_amd_device_topology;

#ifndef CL_DEVICE_TOPOLOGY_TYPE_PCIE_AMD
#define CL_DEVICE_TOPOLOGY_TYPE_PCIE_AMD 1
typedef cl_amd_device_topology cl_device_topology_amd;
#endif

#ifndef CL_CONTEXT_PROPERTY_USE_CGL_SHAREGROUP_APPLE
#define cl_APPLE_gl_sharing 1
#define CL_APPLE_GL_SHARING_EXTENSION_NAME "cl_APPLE_gl_sharing"
#define CL_APPLE_GL_SHARING_EXTENSION_VERSION OPENCL_SYS_VERSION(0, 0, 0)

/* cl_context_properties */
#define CL_CONTEXT_PROPERTY_USE_CGL_SHAREGROUP_APPLE 0x10000000

/* cl_gl_platform_info */
#define CL_CGL_DEVICE_FOR_CURRENT_VIRTUAL_SCREEN_APPLE 0x10000002
#define CL_CGL_DEVICES_FOR_SUPPORTED_VIRTUAL_SCREENS_APPLE 0x10000003

/* Error codes */
#define CL_INVALID_GL_CONTEXT_APPLE -1000

typedef cl_int CL_API_CALL clGetGLContextInfoAPPLE_t(
    cl_context context,
    void* platform_gl_ctx,
    cl_gl_platform_info param_name,
    size_t param_value_size,
    void* param_value,
    size_t* param_value_size_ret);
OPENCL_SYS_DECLARE(clGetGLContextInfoAPPLE)
#endif

/* The registry's names again. */

#ifndef cl_khr_icd_unloadable
#define cl_khr_icd_unloadable 1
#define CL_KHR_ICD_UNLOADABLE_EXTENSION_NAME "cl_khr_icd_unloadable"
#define CL_KHR_ICD_UNLOADABLE_EXTENSION_VERSION OPENCL_SYS_VERSION(1, 0, 0)

/* cl_platform_info */
#define CL_PLATFORM_UNLOADABLE_KHR 0x0921
#endif

#ifndef cl_img_safety_mechanisms
#define cl_img_safety_mechanisms 1
#define CL_IMG_SAFETY_MECHANISMS_EXTENSION_NAME "cl_img_safety_mechanisms"
#define CL_IMG_SAFETY_MECHANISMS_EXTENSION_VERSION OPENCL_SYS_VERSION(1, 0, 0)

typedef cl_bitfield cl_context_safety_properties_img;

/* cl_context_properties */
#define CL_CONTEXT_SAFETY_PROPERTIES_IMG 0x40D9

/* cl_context_safety_properties_img */
#define CL_CONTEXT_WORKGROUP_PROTECTION_IMG (1 << 0)
#define CL_CONTEXT_ENHANCED_EVENT_EXECUTION_STATUS_IMG (1 << 1)

/* cl_device_info */
#define CL_DEVICE_WORKGROUP_PROTECTION_SVM_CAPABILITIES_IMG 0x40DA
#define CL_DEVICE_WORKGROUP_PROTECTION_DEVICE_ENQUEUE_CAPABILITIES_IMG 0x40DB
#define CL_DEVICE_SAFETY_MEM_SIZE_IMG 0x40DC

/* Error codes */
#define CL_ECC_RECOVERED_IMG 0x40DD
#define CL_PAGE_FAULT_IMG -1127
#define CL_SAFETY_FAULT_IMG -1128
#define CL_GENERAL_FAULT_IMG -1129
#define CL_ECC_UNRECOVERED_IMG -1130
#endif

#ifndef cl_img_scheduling_controls
#define cl_img_scheduling_controls 1
#define CL_IMG_SCHEDULING_CONTROLS_EXTENSION_NAME "cl_img_scheduling_controls"
#define CL_IMG_SCHEDULING_CONTROLS_EXTENSION_VERSION OPENCL_SYS_VERSION(0, 3, 0)

typedef cl_bitfield cl_device_scheduling_controls_capabilities_img;

/* cl_device_scheduling_controls_capabilities_img */
#define CL_DEVICE_WORK_GROUP_SCHEDULING_ALGORITHM_LINEAR_ORDER_IMG (1 << 0)
#define CL_DEVICE_WORK_GROUP_SCHEDULING_ALGORITHM_MORTON_ORDER_IMG (1 << 1)
#define CL_DEVICE_WORK_GROUP_SCHEDULING_ALGORITHM_TWOD_MORTON_ORDER_IMG (1 << 2)
#define CL_DEVICE_WORK_GROUP_SCHEDULING_ALGORITHM_THREED_MORTON_ORDER_IMG (1 << 3)
#define CL_DEVICE_WORK_GROUP_ARBITRATION_ALGORITHM_TASK_DEMAND_IMG (1 << 8)
#define CL_DEVICE_WORK_GROUP_ARBITRATION_ALGORITHM_ROUND_ROBIN_IMG (1 << 9)
#define CL_DEVICE_WORK_GROUP_EXECUTE_COUNT_IMG (1 << 10)

/* cl_device_info */
#define CL_DEVICE_SCHEDULING_CONTROLS_CAPABILITIES_IMG 0x4222

/* cl_queue_properties */
#define CL_COMMAND_QUEUE_SCHEDULING_WORK_GROUP_SCHEDULING_ALGORITHM_IMG 0x4223
#define CL_COMMAND_QUEUE_SCHEDULING_WORK_GROUP_ARBITRATION_ALGORITHM_IMG 0x4224
#define CL_COMMAND_QUEUE_SCHEDULING_WORK_GROUP_EXECUTE_COUNT_IMG 0x422B
#endif

#ifndef cl_intel_kernel_allocations_info
#define cl_intel_kernel_allocations_info 1
#define CL_INTEL_KERNEL_ALLOCATIONS_INFO_EXTENSION_NAME "cl_intel_kernel_allocations_info"
#define CL_INTEL_KERNEL_ALLOCATIONS_INFO_EXTENSION_VERSION OPENCL_SYS_VERSION(1, 0, 0)

typedef struct _cl_kernel_allocation_info_intel {
    void* base;
    size_t size;
    cl_unified_shared_memory_type_intel type;
    cl_int arg_index;
} cl_kernel_allocation_info_intel;

/* cl_kernel_work_group_info */
#define CL_KERNEL_ALLOCATIONS_INFO_INTEL 0x425A
#endif

#ifndef cl_arm_import_memory_dma_buf
#define cl_arm_import_memory_dma_buf 1
#define CL_ARM_IMPORT_MEMORY_DMA_BUF_EXTENSION_NAME "cl_arm_import_memory_dma_buf"
#define CL_ARM_IMPORT_MEMORY_DMA_BUF_EXTENSION_VERSION OPENCL_SYS_VERSION(1, 0, 0)
#endif

#ifndef cl_arm_import_memory_host
#define cl_arm_import_memory_host 1
#define CL_ARM_IMPORT_MEMORY_HOST_EXTENSION_NAME "cl_arm_import_memory_host"
#define CL_ARM_IMPORT_MEMORY_HOST_EXTENSION_VERSION OPENCL_SYS_VERSION(1, 0, 0)
#endif

#ifndef cl_arm_import_memory_protected
#define cl_arm_import_memory_protected 1
#define CL_ARM_IMPORT_MEMORY_PROTECTED_EXTENSION_NAME "cl_arm_import_memory_protected"
#define CL_ARM_IMPORT_MEMORY_PROTECTED_EXTENSION_VERSION OPENCL_SYS_VERSION(1, 0, 0)
#endif

#ifndef cl_arm_import_memory_android_hardware_buffer
#define cl_arm_import_memory_android_hardware_buffer 1
#define CL_ARM_IMPORT_MEMORY_ANDROID_HARDWARE_BUFFER_EXTENSION_NAME "cl_arm_import_memory_android_hardware_buffer"
#define CL_ARM_IMPORT_MEMORY_ANDROID_HARDWARE_BUFFER_EXTENSION_VERSION OPENCL_SYS_VERSION(1, 1, 0)
#endif

#if defined(CL_VERSION_1_2) && !defined(cl_arm_core_id)
#define cl_arm_core_id 1
#define CL_ARM_CORE_ID_EXTENSION_NAME "cl_arm_core_id"
#define CL_ARM_CORE_ID_EXTENSION_VERSION OPENCL_SYS_VERSION(0, 0, 0)
#endif

#ifndef cl_arm_non_uniform_work_group_size
#define cl_arm_non_uniform_work_group_size 1
#define CL_ARM_NON_UNIFORM_WORK_GROUP_SIZE_EXTENSION_NAME "cl_arm_non_uniform_work_group_size"
#define CL_ARM_NON_UNIFORM_WORK_GROUP_SIZE_EXTENSION_VERSION OPENCL_SYS_VERSION(1, 0, 0)
#endif

#ifndef cl_arm_integer_dot_product_int8
#define cl_arm_integer_dot_product_int8 1
#define CL_ARM_INTEGER_DOT_PRODUCT_INT8_EXTENSION_NAME "cl_arm_integer_dot_product_int8"
#define CL_ARM_INTEGER_DOT_PRODUCT_INT8_EXTENSION_VERSION OPENCL_SYS_VERSION(1, 0, 0)
#endif

#ifndef cl_arm_integer_dot_product_accumulate_int8
#define cl_arm_integer_dot_product_accumulate_int8 1
#define CL_ARM_INTEGER_DOT_PRODUCT_ACCUMULATE_INT8_EXTENSION_NAME "cl_arm_integer_dot_product_accumulate_int8"
#define CL_ARM_INTEGER_DOT_PRODUCT_ACCUMULATE_INT8_EXTENSION_VERSION OPENCL_SYS_VERSION(1, 0, 0)
#endif

#ifndef cl_arm_integer_dot_product_accumulate_int16
#define cl_arm_integer_dot_product_accumulate_int16 1
#define CL_ARM_INTEGER_DOT_PRODUCT_ACCUMULATE_INT16_EXTENSION_NAME "cl_arm_integer_dot_product_accumulate_int16"
#define CL_ARM_INTEGER_DOT_PRODUCT_ACCUMULATE_INT16_EXTENSION_VERSION OPENCL_SYS_VERSION(1, 0, 0)
#endif

#ifndef cl_arm_integer_dot_product_accumulate_saturate_int8
#define cl_arm_integer_dot_product_accumulate_saturate_int8 1
#define CL_ARM_INTEGER_DOT_PRODUCT_ACCUMULATE_SATURATE_INT8_EXTENSION_NAME "cl_arm_integer_dot_product_accumulate_saturate_int8"
#define CL_ARM_INTEGER_DOT_PRODUCT_ACCUMULATE_SATURATE_INT8_EXTENSION_VERSION OPENCL_SYS_VERSION(1, 0, 0)
#endif

#ifdef CL_ENABLE_BETA_EXTENSIONS

#ifndef CL_COMMAND_BUFFER_STATE_FINALIZED_KHR
#define cl_khr_command_buffer_mutable_dispatch 1

/* cl_command_buffer_state_khr */
#define CL_COMMAND_BUFFER_STATE_FINALIZED_KHR 2
#endif

#ifndef cl_khr_external_memory_android_hardware_buffer
#define cl_khr_external_memory_android_hardware_buffer 1
#define CL_KHR_EXTERNAL_MEMORY_ANDROID_HARDWARE_BUFFER_EXTENSION_NAME "cl_khr_external_memory_android_hardware_buffer"
#define CL_KHR_EXTERNAL_MEMORY_ANDROID_HARDWARE_BUFFER_EXTENSION_VERSION OPENCL_SYS_VERSION(0, 9, 2)

/* cl_external_memory_handle_type_khr */
#define CL_EXTERNAL_MEMORY_HANDLE_ANDROID_HARDWARE_BUFFER_KHR 0x2070
#endif

#if defined(CL_VERSION_2_0) && !defined(cl_khr_unified_svm)
#define cl_khr_unified_svm 1
#define CL_KHR_UNIFIED_SVM_EXTENSION_NAME "cl_khr_unified_svm"
#define CL_KHR_UNIFIED_SVM_EXTENSION_VERSION OPENCL_SYS_VERSION(0, 9, 0)

typedef cl_bitfield cl_svm_capabilities_khr;
typedef cl_bitfield cl_svm_alloc_access_flags_khr;
typedef cl_bitfield cl_svm_free_flags_khr;
typedef cl_properties cl_svm_alloc_properties_khr;
typedef cl_properties cl_svm_free_properties_khr;
typedef cl_uint cl_svm_pointer_info_khr;

/* cl_platform_info */
#define CL_PLATFORM_SVM_TYPE_CAPABILITIES_KHR 0x0909

/* cl_device_info */
#define CL_DEVICE_SVM_TYPE_CAPABILITIES_KHR 0x1077

/* cl_kernel_exec_info */
#define CL_KERNEL_EXEC_INFO_SVM_INDIRECT_ACCESS_KHR 0x11BB

/* cl_svm_alloc_properties_khr */
#define CL_SVM_ALLOC_ASSOCIATED_DEVICE_HANDLE_KHR 0x2078
#define CL_SVM_ALLOC_ACCESS_FLAGS_KHR 0x2079
#define CL_SVM_ALLOC_ALIGNMENT_KHR 0x207A

/* cl_svm_alloc_access_flags_khr */
#define CL_SVM_ALLOC_ACCESS_HOST_NOREAD_KHR (1 << 0)
#define CL_SVM_ALLOC_ACCESS_HOST_NOWRITE_KHR (1 << 1)
#define CL_SVM_ALLOC_ACCESS_DEVICE_NOREAD_KHR (1 << 8)
#define CL_SVM_ALLOC_ACCESS_DEVICE_NOWRITE_KHR (1 << 9)

/* cl_svm_pointer_info_khr */
#define CL_SVM_INFO_TYPE_INDEX_KHR 0x2088
#define CL_SVM_INFO_CAPABILITIES_KHR 0x2089
#define CL_SVM_INFO_PROPERTIES_KHR 0x208A
#define CL_SVM_INFO_ACCESS_FLAGS_KHR 0x208B
#define CL_SVM_INFO_BASE_PTR_KHR 0x419B
#define CL_SVM_INFO_SIZE_KHR 0x419C
#define CL_SVM_INFO_ASSOCIATED_DEVICE_HANDLE_KHR 0x419D

/* cl_svm_capabilities_khr */
#define CL_SVM_CAPABILITY_SINGLE_ADDRESS_SPACE_KHR (1 << 0)
#define CL_SVM_CAPABILITY_SYSTEM_ALLOCATED_KHR (1 << 1)
#define CL_SVM_CAPABILITY_DEVICE_OWNED_KHR (1 << 2)
#define CL_SVM_CAPABILITY_DEVICE_UNASSOCIATED_KHR (1 << 3)
#define CL_SVM_CAPABILITY_CONTEXT_ACCESS_KHR (1 << 4)
#define CL_SVM_CAPABILITY_HOST_OWNED_KHR (1 << 5)
#define CL_SVM_CAPABILITY_HOST_READ_KHR (1 << 6)
#define CL_SVM_CAPABILITY_HOST_WRITE_KHR (1 << 7)
#define CL_SVM_CAPABILITY_HOST_MAP_KHR (1 << 8)
#define CL_SVM_CAPABILITY_DEVICE_READ_KHR (1 << 9)
#define CL_SVM_CAPABILITY_DEVICE_WRITE_KHR (1 << 10)
#define CL_SVM_CAPABILITY_DEVICE_ATOMIC_ACCESS_KHR (1 << 11)
#define CL_SVM_CAPABILITY_CONCURRENT_ACCESS_KHR (1 << 12)
#define CL_SVM_CAPABILITY_CONCURRENT_ATOMIC_ACCESS_KHR (1 << 13)
#define CL_SVM_CAPABILITY_INDIRECT_ACCESS_KHR (1 << 14)
#define CL_SVM_TYPE_MACRO_COARSE_GRAIN_BUFFER_KHR 0x0F19
#define CL_SVM_TYPE_MACRO_FINE_GRAIN_BUFFER_KHR 0x1FD9
#define CL_SVM_TYPE_MACRO_DEVICE_KHR 0x4E05
#define CL_SVM_TYPE_MACRO_HOST_KHR 0x46F9
#define CL_SVM_TYPE_MACRO_SINGLE_DEVICE_SHARED_KHR 0x46C1
#define CL_SVM_TYPE_MACRO_SYSTEM_KHR 0x7FDB

typedef void* CL_API_CALL clSVMAllocWithPropertiesKHR_t(
    cl_context context,
    const cl_svm_alloc_properties_khr* properties,
    cl_uint svm_type_index,
    size_t size,
    cl_int* errcode_ret);
OPENCL_SYS_DECLARE(clSVMAllocWithPropertiesKHR)

typedef cl_int CL_API_CALL clSVMFreeWithPropertiesKHR_t(
    cl_context context,
    const cl_svm_free_properties_khr* properties,
    cl_svm_free_flags_khr flags,
    void* ptr);
OPENCL_SYS_DECLARE(clSVMFreeWithPropertiesKHR)

typedef cl_int CL_API_CALL clGetSVMPointerInfoKHR_t(
    cl_context context,
    cl_device_id device,
    const void* ptr,
    cl_svm_pointer_info_khr param_name,
    size_t param_value_size,
    void* param_value,
    size_t* param_value_size_ret);
OPENCL_SYS_DECLARE(clGetSVMPointerInfoKHR)

typedef cl_int CL_API_CALL clGetSVMSuggestedTypeIndexKHR_t(
    cl_context context,
    cl_svm_capabilities_khr required_capabilities,
    cl_svm_capabilities_khr desired_capabilities,
    const cl_svm_alloc_properties_khr* properties,
    size_t size,
    cl_uint* suggested_svm_type_index);
OPENCL_SYS_DECLARE(clGetSVMSuggestedTypeIndexKHR)
#endif

#ifndef cl_img_unified_svm_external_memory_dma_buf
#define cl_img_unified_svm_external_memory_dma_buf 1
#define CL_IMG_UNIFIED_SVM_EXTERNAL_MEMORY_DMA_BUF_EXTENSION_NAME "cl_img_unified_svm_external_memory_dma_buf"
#define CL_IMG_UNIFIED_SVM_EXTERNAL_MEMORY_DMA_BUF_EXTENSION_VERSION OPENCL_SYS_VERSION(1, 1, 0)

/* cl_svm_alloc_properties_khr */
#define CL_SVM_ALLOC_EXTERNAL_MEMORY_DMA_BUF_VIRTUAL_ADDRESS_IMG 0x4220
#define CL_SVM_ALLOC_EXTERNAL_MEMORY_DMA_BUF_IMG 0x4221
#endif

#endif
