//! Specialization constants on a platform where only some devices take IL.

use crate::c::*;
use crate::dynamic::platform::Platform;
use crate::dynamic::query;
use crate::dynamic::subject::Subject;
use crate::dynamic::table::entries;

/// How many of `devices` take IL.
///
/// # Safety
///
/// They are live devices of `platform`.
pub unsafe fn count_with_il(platform: &Platform, devices: &[*mut c_void]) -> usize {
    let mut count = 0;
    for &device in devices {
        // SAFETY: the caller's promise.
        let languages = unsafe { platform.device_info(device, CL_DEVICE_IL_VERSION) };
        count += usize::from(languages.iter().any(u8::is_ascii_alphanumeric));
    }
    count
}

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
        let ask = entries::clGetProgramInfo.native(platform);
        let devices = query::info_handles(ask, program.cast(), CL_PROGRAM_DEVICES);
        match entries::clSetProgramSpecializationConstant.native(platform) {
            Some(set) if count_with_il(platform, &devices) != 0 => {
                set.typed::<clSetProgramSpecializationConstant_t>()(program, id, size, value)
            }
            _ => CL_INVALID_OPERATION,
        }
    }
}
