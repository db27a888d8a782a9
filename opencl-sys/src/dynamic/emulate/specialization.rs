//! Specialization constants on a platform where only some devices take IL.

use crate::c::*;
use crate::dynamic::platform::Platform;
use crate::dynamic::query;
use crate::dynamic::subject::Subject;
use crate::dynamic::table::entries;

/// # Safety
///
/// `device` is a live device of `platform`.
unsafe fn takes_il(platform: &Platform, device: *mut c_void) -> bool {
    // SAFETY: the caller's promise.
    let languages = unsafe { platform.device_info(device, CL_DEVICE_IL_VERSION) };
    languages.iter().any(u8::is_ascii_alphanumeric)
}

pub fn devices_with_il(platform: &Platform) -> usize {
    // SAFETY: its own root devices.
    platform
        .devices()
        .iter()
        .filter(|&&device| unsafe { takes_il(platform, device) })
        .count()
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
        let Ok((_, platform)) = Subject::from(program).platform() else {
            return CL_INVALID_PROGRAM;
        };
        let ask = entries::clGetProgramInfo.native(platform);
        let devices = query::info(ask, program.cast(), CL_PROGRAM_DEVICES);
        match entries::clSetProgramSpecializationConstant.native(platform) {
            Some(set) if query::handles_in(&devices).any(|device| takes_il(platform, device)) => {
                set.typed::<clSetProgramSpecializationConstant_t>()(program, id, size, value)
            }
            _ => CL_INVALID_OPERATION,
        }
    }
}
