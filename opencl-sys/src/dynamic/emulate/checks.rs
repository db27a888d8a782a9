//! Refuses what a device says it cannot do, where its driver may end the process instead.

use core::ptr;

use crate::c::{
    CL_DEVICE_MAX_ON_DEVICE_QUEUES, CL_INVALID_OPERATION, CL_INVALID_PROGRAM, CL_PROGRAM_DEVICES, CL_QUEUE_ON_DEVICE,
    CL_QUEUE_PROPERTIES, CL_SUCCESS, c_void, cl_device_id, cl_int, cl_program, cl_queue_properties, cl_uint,
    clSetProgramSpecializationConstant_t,
};
use crate::dynamic::function::Function;
use crate::dynamic::subject::Subject;
use crate::dynamic::table::functions::clGetDeviceInfo;
use crate::dynamic::{library, query};

/// Whether the properties ask for a queue on the device, and the device reports that it has none.
///
/// # Safety
///
/// As for `clCreateCommandQueueWithProperties`.
pub unsafe fn lacks_device_queues(device: cl_device_id, mut properties: *const cl_queue_properties) -> bool {
    // SAFETY: the list is null or ends in 0, a value follows each key, and the room is the answer's size.
    unsafe {
        while !properties.is_null() && *properties != 0 {
            if *properties == CL_QUEUE_PROPERTIES.into() && *properties.add(1) & CL_QUEUE_ON_DEVICE != 0 {
                let mut most: cl_uint = 0;
                let (size, room) = (size_of_val(&most), (&raw mut most).cast());
                let status = clGetDeviceInfo(device, CL_DEVICE_MAX_ON_DEVICE_QUEUES, size, room, ptr::null_mut());
                return status == CL_SUCCESS && most == 0;
            }
            properties = properties.add(2);
        }
    }
    false
}

/// Needs one of the program's devices to take IL.
pub unsafe extern "system" fn set_constant(
    program: cl_program,
    id: cl_uint,
    size: usize,
    value: *const c_void,
) -> cl_int {
    // SAFETY: the caller's arguments; the platform has both functions, and the program keeps its
    // devices alive.
    unsafe {
        let Ok(platform) = Subject::of(program).platform() else {
            return CL_INVALID_PROGRAM;
        };
        let get_info = platform.native(Function::clGetProgramInfo);
        let asking = library::asking();
        let devices = query::info_handles(get_info, program.cast(), CL_PROGRAM_DEVICES);
        drop(asking);
        match platform.native(Function::clSetProgramSpecializationConstant) {
            _ if devices.is_empty() => CL_INVALID_PROGRAM,
            Some(set) if platform.any_takes_il(&devices) => {
                set.typed::<clSetProgramSpecializationConstant_t>()(program, id, size, value)
            }
            _ => CL_INVALID_OPERATION,
        }
    }
}
