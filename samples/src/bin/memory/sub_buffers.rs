//! A kernel that sees only the middle third of a buffer.

use std::ptr::{null, null_mut};

use opencl_sys::*;
use samples::steps::{build_triple_plus_one, context_and_queue, numbers, require_version, triple_plus_one, verify};
use samples::{Cleanup, Device, Result, check};

pub fn run(device: &Device) -> Result<String> {
    // A sub-buffer must start at a multiple of this alignment, which is given in bits.
    // SAFETY: the device is valid.
    let alignment = unsafe { info::device(device.id, info::CL_DEVICE_MEM_BASE_ADDR_ALIGN) }?;
    let third = usize::try_from(alignment.div_ceil(cl_uint::BITS))?;
    let region = cl_buffer_region { origin: third * size_of::<cl_uint>(), size: third * size_of::<cl_uint>() };

    let mut values = numbers(3 * third);
    let (size, host) = (size_of_val(&values[..]), values.as_mut_ptr().cast());
    let mut cleanup = Cleanup::default();
    let mut status = CL_SUCCESS;
    // SAFETY: `values` and the whole buffer hold `size` bytes, and the part holds `third` values.
    unsafe {
        require_version(device, 1, 1)?;
        let (context, queue) = context_and_queue(device, &mut cleanup)?;
        let kernel = build_triple_plus_one(context, device, &mut cleanup)?;

        let whole =
            cleanup.add(check!(clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, host, &mut status), status)?);
        let part = check!(
            clCreateSubBuffer(
                whole,
                CL_MEM_READ_WRITE,
                CL_BUFFER_CREATE_TYPE_REGION,
                (&raw const region).cast(),
                &mut status
            ),
            status
        )?;
        cleanup.add(part);

        check!(clSetKernelArg(kernel, 0, size_of::<cl_mem>(), (&raw const part).cast()))?;
        check!(clEnqueueNDRangeKernel(queue, kernel, 1, null(), &third, null(), 0, null(), null_mut()))?;
        check!(clEnqueueReadBuffer(queue, whole, CL_TRUE, 0, size, host, 0, null(), null_mut()))?;
    }
    cleanup.release()?;

    let mut expected = numbers(3 * third);
    expected[third..2 * third].iter_mut().for_each(|value| *value = triple_plus_one(*value));
    verify(&values, expected)?;
    Ok(format!("changed {} bytes from offset {}, and no others", region.size, region.origin))
}
