//! Reading a kernel's signature back from the driver.

use anyhow::ensure;
use opencl_sys::*;
use samples::steps::{build_kernel, create_context, require_version};
use samples::{Cleanup, Device, Result};

use crate::scale;

pub fn run(device: &Device) -> Result<String> {
    let mut arguments = Vec::new();
    let mut cleanup = Cleanup::default();
    // SAFETY: `cleanup` keeps each handle alive.
    unsafe {
        require_version(device, 1, 2)?;
        let context = create_context(device, &mut cleanup)?;
        // Without this option, a driver may keep no names.
        let kernel = build_kernel(context, device, scale::SOURCE, "-cl-kernel-arg-info", c"scale", &mut cleanup)?;

        for index in 0..info::kernel(kernel, info::CL_KERNEL_NUM_ARGS)? {
            let space = match info::kernel_arg(kernel, index, info::CL_KERNEL_ARG_ADDRESS_QUALIFIER)? {
                CL_KERNEL_ARG_ADDRESS_GLOBAL => "global ",
                CL_KERNEL_ARG_ADDRESS_CONSTANT => "constant ",
                CL_KERNEL_ARG_ADDRESS_LOCAL => "local ",
                _ => "",
            };
            let qualifiers = info::kernel_arg(kernel, index, info::CL_KERNEL_ARG_TYPE_QUALIFIER)?;
            let constness = if qualifiers & CL_KERNEL_ARG_TYPE_CONST != 0 { "const " } else { "" };
            let type_name = info::kernel_arg(kernel, index, info::CL_KERNEL_ARG_TYPE_NAME)?;
            let name = info::kernel_arg(kernel, index, info::CL_KERNEL_ARG_NAME)?;
            arguments.push(format!("{space}{constness}{type_name} {name}"));
        }
    }
    cleanup.release()?;
    let signature = format!("scale({})", arguments.join(", "));
    ensure!(scale::SOURCE.replace(' ', "").contains(&signature.replace(' ', "")), "the source has no {signature}");
    Ok(signature)
}
