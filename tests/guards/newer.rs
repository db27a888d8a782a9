//! Newer forms work on older platforms, or fail: no property is dropped.

use std::ptr::{null, null_mut};

use opencl_sys::*;
use test_support::{Setup, on_each};

use crate::driver::{and_real_runtimes, platform, reached, under_loaders};
use crate::images::{COPY, Pixels, has_images};
use crate::session::{RGBA8, Session};

const FLAGS: cl_queue_properties = CL_QUEUE_PROPERTIES as _;
const PRIORITY: [cl_queue_properties; 3] = [CL_QUEUE_PRIORITY_KHR, CL_QUEUE_PRIORITY_LOW_KHR as _, 0];

fn everywhere() -> Vec<Setup> {
    and_real_runtimes(&["version=1.0", "version=1.1", "version=1.2", "version=2.2"])
}

fn queue(session: Session, properties: &[cl_queue_properties]) -> Result<cl_command_queue_properties, cl_int> {
    let list = if properties.is_empty() { null() } else { properties.as_ptr() };
    let queue = create!(clCreateCommandQueueWithProperties(session.context, session.device, list))?;
    Ok(query!(cl_command_queue_properties: clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES)))
}

#[test]
fn queues_have_the_properties_asked_for() {
    on_each(everywhere(), |_| {
        let session = Session::first();
        assert_eq!(queue(session, &[]), Ok(0));
        assert_eq!(queue(session, &[0]), Ok(0));
        assert_eq!(queue(session, &[FLAGS, CL_QUEUE_PROFILING_ENABLE, 0]), Ok(CL_QUEUE_PROFILING_ENABLE));
        if is_emulated(session.platform, Function::clCreateCommandQueueWithProperties) {
            assert_eq!(queue(session, &PRIORITY), Err(CL_INVALID_VALUE));
            assert_eq!(queue(session, &[FLAGS, 0, FLAGS, 0, 0]), Err(CL_INVALID_VALUE));
            assert_eq!(queue(session, &[CL_QUEUE_SIZE.into(), 1024, 0]), Err(CL_INVALID_VALUE));
            let on_device = CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
            assert_eq!(queue(session, &[FLAGS, on_device, 0]), Err(CL_INVALID_QUEUE_PROPERTIES));
        }
    });
}

#[test]
fn other_queue_properties_go_to_the_extension() {
    on_each(under_loaders(&["version=1.2 record extensions=cl_khr_create_command_queue"]), |_| {
        let session = Session::first();
        let reached = reached(session.platform, || assert_eq!(queue(session, &PRIORITY), Ok(0)));
        assert_eq!(reached[0], "clCreateCommandQueueWithPropertiesKHR");
    });
}

#[test]
fn samplers_have_the_properties_asked_for() {
    on_each(everywhere(), |_| {
        let session = Session::first();
        let names = [CL_SAMPLER_NORMALIZED_COORDS, CL_SAMPLER_ADDRESSING_MODE, CL_SAMPLER_FILTER_MODE];
        let sampler = |properties: &[cl_sampler_properties]| {
            let sampler = create!(clCreateSamplerWithProperties(session.context, properties.as_ptr()))?;
            Ok(names.map(|name| query!(cl_uint: clGetSamplerInfo(sampler, name))))
        };
        if !has_images(session) {
            return;
        }
        assert_eq!(sampler(&[0]), Ok([CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST]));
        let asked = [CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_LINEAR];
        let list = [names[2], asked[2], names[0], asked[0], names[1], asked[1], 0];
        assert_eq!(sampler(&list.map(Into::into)), Ok(asked));
        if is_emulated(session.platform, Function::clCreateSamplerWithProperties) {
            let too_wide = u64::from(CL_FILTER_LINEAR) | (1 << 32);
            assert_eq!(sampler(&[names[2].into(), too_wide, 0]), Err(CL_INVALID_VALUE));
            let mipmaps = [CL_SAMPLER_MIP_FILTER_MODE, CL_FILTER_LINEAR.into(), 0];
            assert_eq!(sampler(&mipmaps), Err(CL_INVALID_VALUE));
        }
    });
}

#[test]
fn buffers_and_images_hold_their_contents() {
    on_each(everywhere(), |setup| {
        let session @ Session { platform, context, queue, .. } = Session::first();
        let (pixels, mut read) = (Pixels::for_setup(setup), [0; 24]);
        let host = pixels.host();
        let (none, some) = ([0], [CL_MEM_ALLOC_FLAGS_IMG, 0, 0]);

        let buffer =
            |properties: &[_]| create!(clCreateBufferWithProperties(context, properties.as_ptr(), COPY, 96, host));
        let room = read.as_mut_ptr().cast();
        succeed!(clEnqueueReadBuffer(queue, buffer(&none).unwrap(), CL_TRUE, 0, 96, room, 0, null(), null_mut()));
        assert_eq!(read, pixels.values);
        if !has_images(session) {
            return;
        }

        let flat = cl_image_desc {
            image_type: CL_MEM_OBJECT_IMAGE2D,
            image_width: 3,
            image_height: 2,
            image_row_pitch: pixels.row_pitch,
            ..Default::default()
        };
        let deep = cl_image_desc {
            image_type: CL_MEM_OBJECT_IMAGE3D,
            image_depth: 2,
            image_slice_pitch: pixels.slice_pitch,
            ..flat
        };
        let image = |shape| create!(clCreateImage(context, COPY, &RGBA8, &shape, host));
        let with = |properties: &[_]| {
            create!(clCreateImageWithProperties(context, properties.as_ptr(), COPY, &RGBA8, &flat, host))
        };
        pixels.assert_in(session, image(flat).unwrap(), 1);
        pixels.assert_in(session, image(deep).unwrap(), 2);
        pixels.assert_in(session, with(&none).unwrap(), 1);

        if is_emulated(platform, Function::clCreateBufferWithProperties) {
            assert_eq!([buffer(&some), with(&some)], [Err(CL_INVALID_PROPERTY); 2]);
        }
        if is_emulated(platform, Function::clCreateImage) {
            let array = cl_image_desc { image_type: CL_MEM_OBJECT_IMAGE2D_ARRAY, image_array_size: 2, ..flat };
            let view = cl_image_desc { buffer: session.buffer(96), ..flat };
            assert_eq!([image(array), image(view)], [Err(CL_INVALID_OPERATION); 2]);
            assert_eq!(image(cl_image_desc::default()), Err(CL_INVALID_IMAGE_DESCRIPTOR));
        }
    });
}

#[test]
fn a_root_device_outlives_any_release() {
    on_each(under_loaders(&["version=1.1 record; version=3.0"]), |_| {
        let Session { platform, device, .. } = Session::on(platform(0));
        let reached = reached(platform, || {
            succeed!(clRetainDevice(device));
            succeed!(clReleaseDevice(device));
            succeed!(clReleaseDevice(device));
        });
        assert!(reached.is_empty(), "{reached:?}");
        assert_eq!(query!(cl_platform_id: clGetDeviceInfo(device, CL_DEVICE_PLATFORM)), platform);
    });
}
