//! Wait lists, property lists and the list of image formats, as the real runtimes take and give them.

use std::ptr::{null, null_mut};

use opencl_sys::*;

use crate::fixture::{create, end, ok, on_each_runtime, on_test_driver};

#[test]
fn a_wait_list_may_be_empty_and_holds_its_command_back() {
    on_each_runtime(|_, fixture| unsafe {
        let buffer = fixture.buffer(&[0_u32]);
        let write = |events: &[cl_event]| {
            let (after, data, mut event) = (wait_list(events), std::ptr::from_ref(&7_u32).cast(), null_mut());
            let (count, list) = (after.count(), after.as_ptr());
            ok(clEnqueueWriteBuffer(fixture.queue, buffer, CL_FALSE, 0, 4, data, count, list, &mut event));
            event
        };
        let status = |event| info::event(event, info::CL_EVENT_COMMAND_EXECUTION_STATUS).unwrap();
        let (first, gate) = (write(&[]), fixture.user_event());
        ok(clWaitForEvents(1, &first));
        let second = write(&[first, gate]);
        assert!(status(second) > CL_RUNNING);
        end(gate, CL_COMPLETE);
        ok(clFinish(fixture.queue));
        assert_eq!(status(second), CL_COMPLETE);
    });
}

#[test]
fn a_wait_list_is_null_only_when_empty() {
    let (none, two) = (wait_list(Vec::new()), wait_list([null_mut(); 2]));
    assert_eq!((none.count(), none.as_ptr()), (0, null()));
    assert_eq!((two.count(), two.as_ptr().is_null()), (2, false));
}

#[test]
fn a_property_list_widens_as_c_does() {
    let wide: [cl_properties; 7] = properties![u32::MAX => -1, 1_u64 << 40 => true, 5_usize => null::<u8>(),];
    assert_eq!(wide, [0xFFFF_FFFF, u64::MAX, 1 << 40, 1, 5, 0, 0]);
    let counts: [isize; 5] = properties![CL_DEVICE_PARTITION_BY_COUNTS => 3, 1, CL_DEVICE_PARTITION_BY_COUNTS_LIST_END];
    assert_eq!(counts, [0x1087, 3, 1, 0, 0]);
    let empty: [cl_properties; 1] = properties![];
    assert_eq!(empty, [0]);
}

#[test]
fn a_property_list_takes_its_type_from_the_call() {
    on_each_runtime(|_, fixture| unsafe {
        let properties = properties![CL_CONTEXT_PLATFORM => fixture.platform];
        let context = create!(clCreateContext(properties.as_ptr(), 1, &fixture.device, None, null_mut()));
        let kept = info::context(context, info::CL_CONTEXT_PROPERTIES).unwrap();
        assert_eq!(kept, [0x1084, fixture.platform as isize, 0]);

        let properties = properties![CL_QUEUE_PROPERTIES => CL_QUEUE_PROFILING_ENABLE];
        let queue = create!(clCreateCommandQueueWithProperties(context, fixture.device, properties.as_ptr()));
        assert_eq!(info::queue(queue, info::CL_QUEUE_PROPERTIES), Ok(CL_QUEUE_PROFILING_ENABLE));
    });
}

#[test]
fn the_image_formats_are_those_that_the_driver_lists() {
    on_each_runtime(|_, fixture| unsafe {
        let pair = |format: &cl_image_format| (format.image_channel_order, format.image_channel_data_type);
        let (context, flags, kind) = (fixture.context, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D);
        let (mut raw, mut count) = ([cl_image_format::default(); 1000], 0);
        ok(clGetSupportedImageFormats(context, flags, kind, 1000, raw.as_mut_ptr(), &mut count));
        let listed = Vec::from_iter(info::image_formats(context, flags, kind).unwrap().iter().map(pair));
        assert_eq!(listed, Vec::from_iter(raw[..count as usize].iter().map(pair)));
        if info::device(fixture.device, info::CL_DEVICE_IMAGE_SUPPORT).unwrap() {
            assert!(listed.contains(&(CL_RGBA, CL_FLOAT)), "{listed:?}");
        }
    });
}

#[test]
fn no_image_format_is_an_empty_list_and_a_failure_is_an_error() {
    on_test_driver("fail=clGetSupportedImageFormats#3", |fixture| unsafe {
        let count = |kind| info::image_formats(fixture.context, CL_MEM_READ_ONLY, kind).map(|formats| formats.len());
        assert_eq!(count(CL_MEM_OBJECT_IMAGE1D), Ok(0));
        let error = count(CL_MEM_OBJECT_IMAGE2D).unwrap_err();
        assert_eq!(error.to_string(), "clGetSupportedImageFormats: CL_OUT_OF_RESOURCES (-5)");
    });
}
