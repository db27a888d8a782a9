//! Functions that a driver has both past its version and in the extension that they came from. The
//! first may be a stub, and the second may take fewer queries.

use super::own::own_first;
use crate::c::{
    CL_INVALID_OPERATION, c_void, cl_context, cl_device_id, cl_int, cl_kernel, cl_kernel_sub_group_info, cl_program,
    clCreateProgramWithILKHR_t, clGetKernelSubGroupInfoKHR_t,
};
use crate::dynamic::address::Address;
use crate::dynamic::failure::fail;
use crate::dynamic::function::Function;
use crate::dynamic::routes;
use crate::dynamic::subject::Subject;

/// # Safety
///
/// The subject's handle is live.
unsafe fn extensions(function: Function, subject: Subject) -> Option<Address> {
    // SAFETY: the caller's promise.
    routes::promoted_from(function, unsafe { subject.platform() }.ok()?)
}

pub unsafe extern "system" fn create_program(
    context: cl_context,
    il: *const c_void,
    length: usize,
    errcode_ret: *mut cl_int,
) -> cl_program {
    // SAFETY: the caller's arguments, and the extension's function has the same signature.
    unsafe {
        let emulation = |errcode_ret| match extensions(Function::clCreateProgramWithIL, Subject::of(context)) {
            Some(create) => create.typed::<clCreateProgramWithILKHR_t>()(context, il, length, errcode_ret),
            None => fail(CL_INVALID_OPERATION, errcode_ret),
        };
        own_first!(clCreateProgramWithIL(context, il, length; errcode_ret), emulation)
    }
}

pub unsafe extern "system" fn sub_group_info(
    kernel: cl_kernel,
    device: cl_device_id,
    name: cl_kernel_sub_group_info,
    input_size: usize,
    input: *const c_void,
    size: usize,
    value: *mut c_void,
    needed: *mut usize,
) -> cl_int {
    // SAFETY: the caller's arguments, and the extension's function has the same signature.
    unsafe {
        let emulation = || match extensions(Function::clGetKernelSubGroupInfo, Subject::of(kernel)) {
            Some(get) => get.typed::<clGetKernelSubGroupInfoKHR_t>()(
                kernel, device, name, input_size, input, size, value, needed,
            ),
            None => CL_INVALID_OPERATION,
        };
        own_first!(clGetKernelSubGroupInfo(kernel, device, name, input_size, input, size, value, needed), emulation)
    }
}
