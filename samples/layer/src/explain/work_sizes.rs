//! Launches whose sizes break a limit of the kernel or the device.

use crate::call::Call;
use crate::driver::{self, ask};
use crate::function::Duty;
use opencl_sys::*;

pub unsafe fn explain(call: &Call, causes: &mut Vec<String>) {
    if call.function.duty == Duty::Launches {
        causes.extend(broken_limit(call));
    }
}

unsafe fn broken_limit(call: &Call) -> Option<String> {
    let (kernel, queue) = (call.get("kernel")?, call.get("command_queue").filter(|queue| *queue != 0)?);
    let (device, name) = (driver::device_of(queue)?, driver::kernel_name(kernel));
    let item_limits = ask!(clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_ITEM_SIZES)).list::<usize>();
    let dimensions = call.get("work_dim").unwrap_or(1);
    if dimensions == 0 || dimensions > item_limits.len().max(3) {
        return Some(format!("work_dim is {dimensions}, but the device takes 1 to {}", item_limits.len()));
    }
    // A task is one work-item.
    let [global, local] =
        ["global_work_size", "local_work_size"].map(|name| call.position(name).map_or(&[1][..], |at| call.list(at)));
    let required =
        ask!(clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE)).one::<[usize; 3]>();
    let required = required.filter(|required| *required != [0; 3]);
    let items = local.iter().copied().fold(1, usize::saturating_mul);
    let too_wide = local.iter().zip(&item_limits).position(|(size, limit)| size > limit);
    let uneven = global.iter().zip(local).find(|(global, local)| global.checked_rem(**local) != Some(0));
    let device_limit = ask!(clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_GROUP_SIZE)).one::<usize>();
    let kernel_limit = ask!(clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_WORK_GROUP_SIZE)).one::<usize>();
    let local_memory = ask!(clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_LOCAL_MEM_SIZE)).one::<cl_ulong>();
    let local_limit = ask!(clGetDeviceInfo(device, CL_DEVICE_LOCAL_MEM_SIZE)).one::<cl_ulong>();

    let is_required =
        |required: &[usize; 3]| !local.is_empty() && (0..3).all(|at| local.get(at).unwrap_or(&1) == &required[at]);
    let is_about_groups = matches!(call.status, CL_INVALID_WORK_GROUP_SIZE | CL_INVALID_WORK_ITEM_SIZE);
    let rule = if call.status == CL_INVALID_GLOBAL_WORK_SIZE && (global.is_empty() || global.contains(&0)) {
        "the global size must be above 0".into()
    } else if let Some(required) = required.filter(|required| is_about_groups && !is_required(required)) {
        format!("its reqd_work_group_size is {required:?}")
    } else if let Some(limit) = device_limit.filter(|limit| items > *limit) {
        format!("a group of {items} work-items is over CL_DEVICE_MAX_WORK_GROUP_SIZE, {limit}")
    } else if let Some(limit) = kernel_limit.filter(|limit| items > *limit) {
        format!("a group of {items} work-items is over CL_KERNEL_WORK_GROUP_SIZE, {limit}")
    } else if let Some(at) = too_wide {
        format!("{} is over CL_DEVICE_MAX_WORK_ITEM_SIZES, {item_limits:?}", local[at])
    } else if let Some((global, local)) = uneven.filter(|_| is_about_groups) {
        format!("{global} is no multiple of {local}")
    } else {
        let (needed, limit) = local_memory.zip(local_limit).filter(|(needed, limit)| needed > limit)?;
        format!("{needed} bytes of local memory are over CL_DEVICE_LOCAL_MEM_SIZE, {limit}")
    };
    let [global, local] =
        [global, local].map(|sizes| if sizes.is_empty() { "null".into() } else { format!("{sizes:?}") });
    Some(format!("kernel {name:?} with global size {global} and local size {local}: {rule}"))
}
