//! Devices. All are root devices, and live as long as their platform.

use super::{KERNEL_NAME, PROFILE, Platform, QUEUE_FLAGS, VENDOR, version_text};
use crate::answer::{names, names_with_versions};
use crate::arguments::store_list;
use crate::prelude::*;

pub(super) const MAX_ALLOCATION: usize = 256 << 20;
pub(super) const MAX_IMAGE_SIDE: usize = 2048;
pub(super) const MAX_WORK_GROUP_SIZE: usize = 64;
pub(super) const SUB_GROUP_SIZE: usize = 4;
/// Of buffers, in bytes: that of the largest vector type.
pub(super) const ALIGNMENT: usize = 128;

/// Its capabilities, and its supported and required queue properties. Their names need `beta`.
const COMMAND_BUFFER_QUERIES: [cl_device_info; 3] = [0x12A9, 0x129A, 0x12AA];

pub struct Device {
    pub index: usize,
}

impl Kind for Device {
    type Opaque = _cl_device_id;
    const LETTER: u8 = b'D';
    const INVALID: cl_int = CL_INVALID_DEVICE;
}

impl Object<Device> {
    pub fn takes_il(&self) -> bool {
        let config = &self.header.platform.config;
        self.index == 0 && (config.il || config.advertises("cl_khr_il_program"))
    }
}

pub(super) fn device_handles(devices: &[Ref<Device>]) -> Vec<cl_device_id> {
    devices.iter().map(Object::handle).collect()
}

pub(super) fn devices_of_type(platform: &'static Platform, wanted: cl_device_type) -> Result<&'static [Ref<Device>]> {
    let is_valid = wanted == CL_DEVICE_TYPE_ALL || (1..2 * CL_DEVICE_TYPE_CUSTOM).contains(&wanted);
    ensure(is_valid, CL_INVALID_DEVICE_TYPE)?;
    match platform.devices() {
        all @ [_, ..] if wanted & CL_DEVICE_TYPE_ACCELERATOR != 0 => Ok(all),
        all @ [_, ..] if wanted & CL_DEVICE_TYPE_DEFAULT != 0 => Ok(&all[..1]),
        _ => Err(CL_DEVICE_NOT_FOUND),
    }
}

pub unsafe fn clGetDeviceIDs(
    platform: cl_platform_id,
    wanted: cl_device_type,
    room: cl_uint,
    target: *mut cl_device_id,
    count: *mut cl_uint,
) -> Result {
    store(count, 0);
    let devices = devices_of_type(Platform::get(platform)?, wanted)?;
    store_list(&device_handles(devices), room, target, count)
}

/// Root devices are not counted.
pub unsafe fn clRetainDevice(device: cl_device_id) -> Result {
    Object::<Device>::get(device).map(drop)
}

pub use clRetainDevice as clReleaseDevice;

pub unsafe fn clGetDeviceInfo(device: cl_device_id, query: cl_device_info) -> Result<Answer> {
    let device = Object::<Device>::get(device)?;
    let platform = device.header.platform;
    let config = &platform.config;
    let language = config.device_version().min(version(1, 2));
    let ils: &[_] = if device.takes_il() { &[("SPIR-V", version(1, 0))] } else { &[] };
    let has_sub_groups = config.advertises("cl_khr_subgroups");
    Ok(match query {
        CL_DEVICE_NAME => text(format!("Test device {}", device.index)),
        CL_DEVICE_PLATFORM => one(platform.handle()),
        CL_DEVICE_VERSION => version_text("OpenCL", config.device_version()),
        CL_DEVICE_NUMERIC_VERSION => one(config.device_version()),
        CL_DEVICE_OPENCL_C_VERSION => version_text("OpenCL C", language),
        CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR if config.advertises("cl_khr_extended_versioning") => one(language),
        CL_DEVICE_EXTENSIONS => names(&config.device_extensions),
        CL_DEVICE_EXTENSIONS_WITH_VERSION => names_with_versions(&config.device_extensions),
        CL_DEVICE_IL_VERSION => text(if device.takes_il() { "SPIR-V_1.0" } else { "" }),
        CL_DEVICE_ILS_WITH_VERSION => names_with_versions(ils),
        CL_DEVICE_UUID => many(&[b"opencl-sys dev".as_slice(), &[platform.index as u8, device.index as u8]].concat()),
        CL_DEVICE_MAX_NUM_SUB_GROUPS if has_sub_groups => one((MAX_WORK_GROUP_SIZE / SUB_GROUP_SIZE) as cl_uint),
        _ if COMMAND_BUFFER_QUERIES.contains(&query) && config.advertises("cl_khr_command_buffer") => {
            one::<cl_bitfield>(0)
        }
        _ => fixed_info(query).ok_or(CL_INVALID_VALUE)?,
    })
}

/// The answers that are the same for every device.
fn fixed_info(query: cl_device_info) -> Option<Answer> {
    Some(match query {
        CL_DEVICE_TYPE => one(CL_DEVICE_TYPE_ACCELERATOR),
        CL_DEVICE_VENDOR => text(VENDOR),
        CL_DEVICE_PROFILE => text(PROFILE),
        CL_DRIVER_VERSION => text(env!("CARGO_PKG_VERSION")),
        CL_DRIVER_UUID => one(*b"opencl-sys tests"),
        CL_DEVICE_LUID => one([0_u8; CL_LUID_SIZE]),
        CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED => text("v0000-01-01-00"),
        CL_DEVICE_BUILT_IN_KERNELS => text(KERNEL_NAME),
        CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION => names_with_versions(&[(KERNEL_NAME, version(1, 0))]),
        CL_DEVICE_PARENT_DEVICE => one::<cl_device_id>(ptr::null_mut()),
        CL_DEVICE_PARTITION_PROPERTIES => one::<cl_device_partition_property>(0),
        CL_DEVICE_EXECUTION_CAPABILITIES => one(CL_EXEC_KERNEL),
        CL_DEVICE_QUEUE_PROPERTIES => one(QUEUE_FLAGS),
        CL_DEVICE_SINGLE_FP_CONFIG => one(CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN),
        CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES | CL_DEVICE_ATOMIC_FENCE_CAPABILITIES => {
            one(CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_ORDER_ACQ_REL | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP)
        }
        CL_DEVICE_GLOBAL_MEM_CACHE_TYPE => one(CL_NONE),
        CL_DEVICE_LOCAL_MEM_TYPE => one(CL_GLOBAL),
        CL_DEVICE_GLOBAL_MEM_SIZE | CL_DEVICE_MAX_MEM_ALLOC_SIZE => one(MAX_ALLOCATION as cl_ulong),
        CL_DEVICE_LOCAL_MEM_SIZE | CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE => one::<cl_ulong>(1024),
        CL_DEVICE_MEM_BASE_ADDR_ALIGN => one(8 * ALIGNMENT as cl_uint),
        CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE => one(ALIGNMENT as cl_uint),
        CL_DEVICE_ADDRESS_BITS => one(usize::BITS),
        CL_DEVICE_ENDIAN_LITTLE => one(cl_bool::from(cfg!(target_endian = "little"))),
        CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS => one::<cl_uint>(3),
        CL_DEVICE_MAX_WORK_GROUP_SIZE => one(MAX_WORK_GROUP_SIZE),
        CL_DEVICE_MAX_WORK_ITEM_SIZES => one([MAX_WORK_GROUP_SIZE; 3]),
        CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE => one(SUB_GROUP_SIZE),
        CL_DEVICE_IMAGE2D_MAX_WIDTH..=CL_DEVICE_IMAGE3D_MAX_DEPTH => one(MAX_IMAGE_SIDE),
        CL_DEVICE_MAX_PARAMETER_SIZE | CL_DEVICE_PRINTF_BUFFER_SIZE => one::<usize>(1024),
        CL_DEVICE_PROFILING_TIMER_RESOLUTION => one::<usize>(1),
        CL_DEVICE_MAX_READ_IMAGE_ARGS
        | CL_DEVICE_MAX_WRITE_IMAGE_ARGS
        | CL_DEVICE_MAX_SAMPLERS
        | CL_DEVICE_MAX_CONSTANT_ARGS => one::<cl_uint>(8),
        CL_DEVICE_AVAILABLE
        | CL_DEVICE_IMAGE_SUPPORT
        | CL_DEVICE_HOST_UNIFIED_MEMORY
        | CL_DEVICE_PREFERRED_INTEROP_USER_SYNC => one(CL_TRUE),
        CL_DEVICE_MAX_COMPUTE_UNITS
        | CL_DEVICE_REFERENCE_COUNT
        | CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR..=CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT
        | CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR..=CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT => one::<cl_uint>(1),

        // What it does not have, by the type of the answer.
        CL_DEVICE_COMPILER_AVAILABLE
        | CL_DEVICE_LINKER_AVAILABLE
        | CL_DEVICE_ERROR_CORRECTION_SUPPORT
        | CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS
        | CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT
        | CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT
        | CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT
        | CL_DEVICE_PIPE_SUPPORT
        | CL_DEVICE_LUID_VALID => one(CL_FALSE),
        CL_DEVICE_VENDOR_ID
        | CL_DEVICE_MAX_CLOCK_FREQUENCY
        | CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE
        | CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE
        | CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF
        | CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE
        | CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF
        | CL_DEVICE_PARTITION_MAX_SUB_DEVICES
        | CL_DEVICE_IMAGE_PITCH_ALIGNMENT..=CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS
        | CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE..=CL_DEVICE_MAX_ON_DEVICE_EVENTS
        | CL_DEVICE_MAX_PIPE_ARGS..=CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT
        | CL_DEVICE_MAX_NUM_SUB_GROUPS
        | CL_DEVICE_NODE_MASK => one::<cl_uint>(0),
        CL_DEVICE_GLOBAL_MEM_CACHE_SIZE
        | CL_DEVICE_DOUBLE_FP_CONFIG
        | CL_DEVICE_PARTITION_AFFINITY_DOMAIN
        | CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES
        | CL_DEVICE_SVM_CAPABILITIES
        | CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES
        | CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES => one::<cl_ulong>(0),
        CL_DEVICE_IMAGE_MAX_BUFFER_SIZE
        | CL_DEVICE_IMAGE_MAX_ARRAY_SIZE
        | CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE
        | CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE => one::<usize>(0),
        CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT
        | CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED => {
            one(cl_device_integer_dot_product_acceleration_properties::default())
        }
        CL_DEVICE_PARTITION_TYPE
        | CL_DEVICE_OPENCL_C_ALL_VERSIONS
        | CL_DEVICE_OPENCL_C_FEATURES
        | CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS..=CL_DEVICE_SPIRV_CAPABILITIES => many::<u8>(&[]),
        _ => return None,
    })
}
