//! Shift an image sideways, with a sampler that wraps round at the edge.

use std::ptr::{null, null_mut};

use opencl_sys::*;
use samples::steps::{build_kernel, context_and_queue, require, verify};
use samples::{Cleanup, Device, Result, check};

const SOURCE: &str = "
    kernel void shift(read_only image2d_t input, sampler_t sampler, write_only image2d_t output) {
        int2 pixel = (int2)(get_global_id(0), get_global_id(1));
        float2 size = (float2)(get_global_size(0), get_global_size(1));
        float2 centre = convert_float2(pixel) + 0.5f;
        write_imagef(output, pixel, read_imagef(input, sampler, (centre + (float2)(1, 0)) / size));
    }";

const WIDTH: usize = 16;
const HEIGHT: usize = 8;

pub fn run(device: &Device) -> Result<String> {
    let format = cl_image_format { image_channel_order: CL_RGBA, image_channel_data_type: CL_UNORM_INT8 };
    let shape = cl_image_desc {
        image_type: CL_MEM_OBJECT_IMAGE2D,
        image_width: WIDTH,
        image_height: HEIGHT,
        ..Default::default()
    };
    // Unlike a buffer's rectangle, these count pixels.
    let (origin, region) = ([0, 0, 0], [WIDTH, HEIGHT, 1]);

    let input: Vec<[cl_uchar; 4]> = (0..=255).map(|n| [n, 255 - n, n / 2, 255]).take(WIDTH * HEIGHT).collect();
    let mut output = vec![[0; 4]; WIDTH * HEIGHT];
    let mut cleanup = Cleanup::default();
    let mut status = CL_SUCCESS;
    // SAFETY: both vectors hold a whole image and outlive `cleanup`.
    unsafe {
        require(info::device(device.id, info::CL_DEVICE_IMAGE_SUPPORT)?, "the device has no images")?;
        let platform = info::platform(device.platform, info::CL_PLATFORM_NAME)?;
        require(platform != "Clover", "Clover's compiler can abort on a kernel that takes a sampler")?;
        let (context, queue) = context_and_queue(device, &mut cleanup)?;
        // Each use of an image has its own list of formats.
        for flags in [CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY] {
            let formats = info::image_formats(context, flags, shape.image_type)?;
            require(formats.contains(&format), "the device has no images of four 8-bit channels")?;
        }
        let kernel = build_kernel(context, device, SOURCE, "", c"shift", &mut cleanup)?;

        // On drivers that are too old for these two functions, opencl-sys calls their predecessors.
        let from = check!(clCreateImage(context, CL_MEM_READ_ONLY, &format, &shape, null_mut(), &mut status), status)?;
        cleanup.add(from);
        let to = check!(clCreateImage(context, CL_MEM_WRITE_ONLY, &format, &shape, null_mut(), &mut status), status)?;
        cleanup.add(to);
        let properties = properties![
            CL_SAMPLER_NORMALIZED_COORDS => CL_TRUE,
            CL_SAMPLER_ADDRESSING_MODE => CL_ADDRESS_REPEAT,
            CL_SAMPLER_FILTER_MODE => CL_FILTER_NEAREST,
        ];
        let sampler = check!(clCreateSamplerWithProperties(context, properties.as_ptr(), &mut status), status)?;
        cleanup.add(sampler);

        check!(clSetKernelArg(kernel, 0, size_of::<cl_mem>(), (&raw const from).cast()))?;
        check!(clSetKernelArg(kernel, 1, size_of::<cl_sampler>(), (&raw const sampler).cast()))?;
        check!(clSetKernelArg(kernel, 2, size_of::<cl_mem>(), (&raw const to).cast()))?;

        let (origin, region) = (origin.as_ptr(), region.as_ptr());
        let (pixels, shifted) = (input.as_ptr().cast(), output.as_mut_ptr().cast());
        check!(clEnqueueWriteImage(queue, from, CL_FALSE, origin, region, 0, 0, pixels, 0, null(), null_mut()))?;
        check!(clEnqueueNDRangeKernel(queue, kernel, 2, null(), region, null(), 0, null(), null_mut()))?;
        check!(clEnqueueReadImage(queue, to, CL_TRUE, origin, region, 0, 0, shifted, 0, null(), null_mut()))?;
    }
    cleanup.release()?;
    verify(&output, input.chunks(WIDTH).flat_map(|row| [&row[1..], &row[..1]].concat()))?;
    Ok(format!("shifted an image of {WIDTH} by {HEIGHT} through a repeating sampler"))
}
