//! Newer forms through older functions. What those cannot express is an error, never dropped.

use core::ffi::CStr;
use core::mem::offset_of;
use core::ptr;

use super::checks::lacks_device_queues;
use super::own::own_first;
use crate::c::*;
use crate::dynamic::address::Address;
use crate::dynamic::failure::fail;
use crate::dynamic::function::{Function, slot_at};
use crate::dynamic::routes::from_extension;
use crate::dynamic::subject::Subject;
use crate::dynamic::table::functions::*;
use crate::dynamic::{library, platforms, system};

/// The values that a list of pairs gives to up to three `keys`; `None` if it has another key, or
/// one twice.
unsafe fn values_of(mut properties: *const cl_properties, keys: &[cl_uint]) -> Option<[Option<cl_properties>; 3]> {
    let mut values = [None; 3];
    // SAFETY: the list is null or ends in 0, and a value follows each key.
    unsafe {
        while !properties.is_null() && *properties != 0 {
            let at = keys.iter().position(|&key| cl_properties::from(key) == *properties)?;
            if values.get_mut(at)?.replace(*properties.add(1)).is_some() {
                return None;
            }
            properties = properties.add(2);
        }
    }
    Some(values)
}

/// A function of an extension that the subject's platform advertises.
unsafe fn extension_of(subject: Subject, extension: &str, function: &CStr, slot: Option<usize>) -> Option<Address> {
    // SAFETY: the handle is the caller's, and live.
    let platform = unsafe { subject.platform() }.ok()?;
    from_extension(platform, extension, function, slot)
}

pub unsafe extern "system" fn create_queue(
    context: cl_context,
    device: cl_device_id,
    properties: *const cl_queue_properties,
    errcode_ret: *mut cl_int,
) -> cl_command_queue {
    // SAFETY: the caller's arguments.
    unsafe {
        if lacks_device_queues(device, properties) {
            return fail(CL_INVALID_QUEUE_PROPERTIES, errcode_ret);
        }
        let emulation = |errcode_ret| older_queue(context, device, properties, errcode_ret);
        own_first!(clCreateCommandQueueWithProperties(context, device, properties; errcode_ret), emulation)
    }
}

unsafe fn older_queue(
    context: cl_context,
    device: cl_device_id,
    properties: *const cl_queue_properties,
    errcode_ret: *mut cl_int,
) -> cl_command_queue {
    const ON_DEVICE: cl_command_queue_properties = CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT;
    // SAFETY: the caller's arguments, and the extension's function has the same signature.
    unsafe {
        let status = match values_of(properties, &[CL_QUEUE_PROPERTIES, CL_QUEUE_SIZE]) {
            Some([Some(flags), ..]) if flags & ON_DEVICE != 0 => CL_INVALID_QUEUE_PROPERTIES,
            Some([flags, None, _]) => {
                return clCreateCommandQueue(context, device, flags.unwrap_or(0), errcode_ret);
            }
            _ => CL_INVALID_VALUE,
        };
        let function = c"clCreateCommandQueueWithPropertiesKHR";
        match extension_of(Subject::of(context), "cl_khr_create_command_queue", function, None) {
            Some(create) => {
                create.typed::<clCreateCommandQueueWithPropertiesKHR_t>()(context, device, properties, errcode_ret)
            }
            None => fail(status, errcode_ret),
        }
    }
}

pub unsafe extern "system" fn create_sampler(
    context: cl_context,
    properties: *const cl_sampler_properties,
    errcode_ret: *mut cl_int,
) -> cl_sampler {
    let keys = [CL_SAMPLER_NORMALIZED_COORDS, CL_SAMPLER_ADDRESSING_MODE, CL_SAMPLER_FILTER_MODE];
    let or = |value: Option<cl_properties>, default| value.map_or(Ok(default), cl_uint::try_from);
    // SAFETY: the caller's arguments.
    let emulation = |errcode_ret| unsafe {
        let Some([normalized, addressing, filter]) = values_of(properties, &keys) else {
            return fail(CL_INVALID_VALUE, errcode_ret);
        };
        match (or(normalized, CL_TRUE), or(addressing, CL_ADDRESS_CLAMP), or(filter, CL_FILTER_NEAREST)) {
            (Ok(normalized @ (CL_FALSE | CL_TRUE)), Ok(addressing), Ok(filter)) => {
                clCreateSampler(context, normalized, addressing, filter, errcode_ret)
            }
            _ => fail(CL_INVALID_VALUE, errcode_ret),
        }
    };
    // SAFETY: the caller's arguments.
    unsafe { own_first!(clCreateSamplerWithProperties(context, properties; errcode_ret), emulation) }
}

pub unsafe extern "system" fn create_buffer(
    context: cl_context,
    properties: *const cl_mem_properties,
    flags: cl_mem_flags,
    size: usize,
    host_ptr: *mut c_void,
    errcode_ret: *mut cl_int,
) -> cl_mem {
    // SAFETY: the caller's arguments.
    unsafe {
        let emulation = |errcode_ret| match values_of(properties, &[]) {
            Some(_) => clCreateBuffer(context, flags, size, host_ptr, errcode_ret),
            None => fail(CL_INVALID_PROPERTY, errcode_ret),
        };
        own_first!(clCreateBufferWithProperties(context, properties, flags, size, host_ptr; errcode_ret), emulation)
    }
}

pub unsafe extern "system" fn create_image_with_properties(
    context: cl_context,
    properties: *const cl_mem_properties,
    flags: cl_mem_flags,
    format: *const cl_image_format,
    shape: *const cl_image_desc,
    host_ptr: *mut c_void,
    errcode_ret: *mut cl_int,
) -> cl_mem {
    // SAFETY: the caller's arguments.
    unsafe {
        let emulation = |errcode_ret| match values_of(properties, &[]) {
            Some(_) => clCreateImage(context, flags, format, shape, host_ptr, errcode_ret),
            None => fail(CL_INVALID_PROPERTY, errcode_ret),
        };
        own_first!(clCreateImageWithProperties(context, properties, flags, format, shape, host_ptr; errcode_ret), emulation)
    }
}

pub unsafe extern "system" fn create_image(
    context: cl_context,
    flags: cl_mem_flags,
    format: *const cl_image_format,
    shape: *const cl_image_desc,
    host_ptr: *mut c_void,
    errcode_ret: *mut cl_int,
) -> cl_mem {
    // SAFETY: the caller's arguments.
    let emulation = |errcode_ret| unsafe {
        let Some(shape) = shape.as_ref() else {
            return fail(CL_INVALID_IMAGE_DESCRIPTOR, errcode_ret);
        };
        let (width, height, depth) = (shape.image_width, shape.image_height, shape.image_depth);
        let (row, slice) = (shape.image_row_pitch, shape.image_slice_pitch);
        let plain = shape.buffer.is_null() && shape.num_mip_levels == 0 && shape.num_samples == 0;
        match shape.image_type {
            CL_MEM_OBJECT_IMAGE2D if plain => {
                clCreateImage2D(context, flags, format, width, height, row, host_ptr, errcode_ret)
            }
            CL_MEM_OBJECT_IMAGE3D if plain => {
                clCreateImage3D(context, flags, format, width, height, depth, row, slice, host_ptr, errcode_ret)
            }
            CL_MEM_OBJECT_IMAGE2D..=CL_MEM_OBJECT_IMAGE1D_BUFFER => fail(CL_INVALID_OPERATION, errcode_ret),
            _ => fail(CL_INVALID_IMAGE_DESCRIPTOR, errcode_ret),
        }
    };
    // SAFETY: the caller's arguments.
    unsafe { own_first!(clCreateImage(context, flags, format, shape, host_ptr; errcode_ret), emulation) }
}

pub unsafe extern "system" fn retain_device(device: cl_device_id) -> cl_int {
    let slot = slot_at(offset_of!(cl_icd_dispatch, clRetainDeviceEXT));
    // SAFETY: the caller's argument.
    unsafe { own_first!(clRetainDevice(device), || count_reference(device, c"clRetainDeviceEXT", slot)) }
}

pub unsafe extern "system" fn release_device(device: cl_device_id) -> cl_int {
    let slot = slot_at(offset_of!(cl_icd_dispatch, clReleaseDeviceEXT));
    // SAFETY: the caller's argument.
    unsafe { own_first!(clReleaseDevice(device), || count_reference(device, c"clReleaseDeviceEXT", slot)) }
}

/// A root device has no count. Before OpenCL 1.2, any other comes from `cl_ext_device_fission`.
unsafe fn count_reference(device: cl_device_id, function: &CStr, slot: usize) -> cl_int {
    let subject = Subject::of(device);
    // SAFETY: the caller's device, and both of the extension's functions have this signature.
    unsafe {
        match subject.platform() {
            Ok(platform) if platform.devices().contains(&subject.handle) => CL_SUCCESS,
            _ => match extension_of(subject, "cl_ext_device_fission", function, Some(slot)) {
                Some(count) => count.typed::<clRetainDeviceEXT_t>()(device),
                None => CL_INVALID_OPERATION,
            },
        }
    }
}

pub unsafe extern "system" fn extension_function(platform: cl_platform_id, name: *const c_char) -> *mut c_void {
    // SAFETY: the caller's platform and C string.
    let found = unsafe {
        match Subject::of(platform).platform() {
            Ok(platform) if !name.is_null() => {
                platforms::extension_function(platform, CStr::from_ptr(name), None).or_else(|| loaders_own(name))
            }
            _ => None,
        }
    };
    found.map_or(ptr::null_mut(), Address::pointer)
}

/// A function that the loader hands out for any platform, without asking its driver.
unsafe fn loaders_own(name: *const c_char) -> Option<Address> {
    let loader = system::image_at(library::symbol(Function::clGetExtensionFunctionAddress)?.pointer());
    // SAFETY: the caller's C string.
    let found = Address::new(unsafe { clGetExtensionFunctionAddress(name) })?;
    // Any other may be another platform's, picked by the name's suffix.
    (system::image_at(found.pointer()) == loader).then_some(found)
}
