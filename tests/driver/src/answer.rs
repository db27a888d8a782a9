//! The result of a `clGet*Info` call, and the version that each query needs.

use crate::config::Config;
use crate::prelude::*;

pub enum Answer {
    Bytes(Vec<u8>),
    /// `CL_PROGRAM_BINARIES`: each goes where a pointer in the caller's array says.
    Binaries(Vec<Vec<u8>>),
    /// A size with nothing behind it.
    Size(usize),
}

/// `T` is a number, a pointer or a structure without padding.
pub fn many<T: Copy>(values: &[T]) -> Answer {
    // SAFETY: without padding, every byte is initialised.
    let bytes = unsafe { std::slice::from_raw_parts(values.as_ptr().cast(), size_of_val(values)) };
    Answer::Bytes(bytes.to_vec())
}

pub fn one<T: Copy>(value: T) -> Answer {
    many(&[value])
}

pub fn text(value: impl AsRef<[u8]>) -> Answer {
    Answer::Bytes([value.as_ref(), &[0]].concat())
}

/// The names, separated by spaces.
pub fn names(items: &[(String, cl_version)]) -> Answer {
    let names: Vec<_> = items.iter().map(|(name, _)| name.as_str()).collect();
    text(names.join(" "))
}

pub fn names_with_versions(items: &[(impl AsRef<str>, cl_version)]) -> Answer {
    let mut records = vec![cl_name_version::default(); items.len()];
    for (record, (name, version)) in records.iter_mut().zip(items) {
        record.version = *version;
        let room = &mut record.name[..CL_NAME_VERSION_MAX_NAME_SIZE - 1];
        for (target, byte) in room.iter_mut().zip(name.as_ref().bytes()) {
            *target = byte as c_char;
        }
    }
    many(&records)
}

impl Answer {
    pub unsafe fn write(self, room: usize, target: *mut c_void, size_ret: *mut usize) -> Result {
        let size = match &self {
            Self::Bytes(bytes) => bytes.len(),
            Self::Binaries(binaries) => binaries.len() * size_of::<*mut u8>(),
            Self::Size(size) => *size,
        };
        ensure(target.is_null() || room >= size, CL_INVALID_VALUE)?;
        store(size_ret, size);
        match self {
            Self::Bytes(bytes) if !target.is_null() => target.copy_from(bytes.as_ptr().cast(), size),
            Self::Binaries(binaries) if !target.is_null() => {
                for (index, binary) in binaries.iter().enumerate() {
                    let place = target.cast::<*mut u8>().add(index).read_unaligned();
                    if !place.is_null() {
                        place.copy_from(binary.as_ptr(), binary.len());
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }
}

/// Whether a platform of this version, with these extensions, knows the query.
pub fn is_known(query: cl_uint, config: &Config) -> bool {
    let extension = match query {
        CL_DEVICE_IL_VERSION | CL_PROGRAM_IL => "cl_khr_il_program",
        CL_DEVICE_UUID..=CL_DEVICE_NODE_MASK => "cl_khr_device_uuid",
        CL_PLATFORM_NUMERIC_VERSION..=CL_PLATFORM_EXTENSIONS_WITH_VERSION
        | CL_DEVICE_NUMERIC_VERSION..=CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION => "cl_khr_extended_versioning",
        _ => "",
    };
    let version = match query {
        CL_DEVICE_TYPE..CL_CONTEXT_REFERENCE_COUNT
        | CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS..=CL_DEVICE_SPIRV_CAPABILITIES => config.device_version(),
        _ => config.version,
    };
    version >= since(query) || config.advertises(extension)
}

fn since(query: cl_uint) -> cl_version {
    match query {
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF..=CL_DEVICE_OPENCL_C_VERSION
        | CL_CONTEXT_NUM_DEVICES
        | CL_MEM_ASSOCIATED_MEMOBJECT
        | CL_MEM_OFFSET
        | CL_EVENT_CONTEXT => version(1, 1),
        CL_DEVICE_DOUBLE_FP_CONFIG
        | CL_DEVICE_LINKER_AVAILABLE..=CL_DEVICE_PRINTF_BUFFER_SIZE
        | CL_IMAGE_ARRAY_SIZE..=CL_IMAGE_NUM_SAMPLES
        | CL_PROGRAM_NUM_KERNELS
        | CL_PROGRAM_KERNEL_NAMES
        | CL_PROGRAM_BINARY_TYPE
        | CL_KERNEL_ATTRIBUTES
        | CL_KERNEL_GLOBAL_WORK_SIZE => version(1, 2),
        CL_DEVICE_IMAGE_PITCH_ALIGNMENT..=CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT
        | CL_QUEUE_SIZE
        | CL_MEM_USES_SVM_POINTER
        | CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE
        | CL_PROFILING_COMMAND_COMPLETE => version(2, 0),
        CL_PLATFORM_HOST_TIMER_RESOLUTION
        | CL_DEVICE_IL_VERSION..=CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS
        | CL_QUEUE_DEVICE_DEFAULT
        | CL_PROGRAM_IL
        | CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT..=CL_KERNEL_COMPILE_NUM_SUB_GROUPS => version(2, 1),
        CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT | CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT => version(2, 2),
        CL_PLATFORM_NUMERIC_VERSION
        | CL_PLATFORM_EXTENSIONS_WITH_VERSION
        | CL_DEVICE_NUMERIC_VERSION..=CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT
        | CL_DEVICE_OPENCL_C_FEATURES..=CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED
        | CL_QUEUE_PROPERTIES_ARRAY
        | CL_MEM_PROPERTIES
        | CL_SAMPLER_PROPERTIES => version(3, 0),
        CL_DEVICE_UUID..=CL_DEVICE_NODE_MASK
        | CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES
            ..=CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED
        | CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS..=CL_DEVICE_SPIRV_CAPABILITIES => version(3, 1),
        _ => version(1, 0),
    }
}
