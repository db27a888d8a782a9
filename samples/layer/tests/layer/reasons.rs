//! A call that fails gets its cause, with the numbers.
//!
//! NVIDIA's driver accepts some of these mistakes, and then there is no failure to explain.

use crate::lab::*;
use opencl_sys::*;
use std::ptr::{null, null_mut};
use test_support::test_driver;

#[test]
fn a_range_outside_a_buffer() {
    on_real_drivers(|lab @ Lab { queue, .. }| unsafe {
        let (small, large, mut host) = (lab.buffer(1024), lab.buffer(4096), [0_u8; 4096]);
        let (data, has) = (host.as_mut_ptr().cast(), format!("buffer {small:p} has 1024 bytes"));
        says!(lab.read(small, 8, &mut [0; 1024]) => CL_INVALID_VALUE, "offset 8 and size 1024 are bytes 8..1032, but {has}");
        says!(clEnqueueWriteBuffer(queue, small, CL_TRUE, 0, 4096, data, 0, null(), null_mut()) => CL_INVALID_VALUE,
            "bytes 0..4096, but {has}");
        says!(clEnqueueCopyBuffer(queue, large, small, 0, 512, 1000, 0, null(), null_mut()) => CL_INVALID_VALUE,
            ": dst_offset 512 and size 1000 are bytes 512..1512, but dst_{has}; called");
        says!(clEnqueueCopyBuffer(queue, small, small, 0, 8, 16, 0, null(), null_mut()) => CL_MEM_COPY_OVERLAP,
            "bytes 0..16 overlap the destination's 8..24");
        says!(clEnqueueFillBuffer(queue, small, data, 4, 1024, 4, 0, null(), null_mut()) => CL_INVALID_VALUE,
            "bytes 1024..1028, but {has}");
        if !lab.is_nvidia() {
            says!(clEnqueueFillBuffer(queue, small, data, 4, 0, 6, 0, null(), null_mut()) => CL_INVALID_VALUE,
                "size 6 must be multiples of pattern_size 4");
        }
        says!(status(|status| clEnqueueMapBuffer(queue, small, CL_TRUE, CL_MAP_READ, 1000, 100, 0, null(), null_mut(), status))
            => CL_INVALID_VALUE, "bytes 1000..1100, but {has}");
        let [at, zero, region] = [&[8, 2, 0], &[0; 3], &[16, 8, 1]].map(|sizes: &[usize; 3]| sizes.as_ptr());
        says!(clEnqueueReadBufferRect(queue, small, CL_TRUE, at, zero, region, 128, 0, 0, 0, data, 0, null(), null_mut())
            => CL_INVALID_VALUE, "[8, 2, 0] and region [16, 8, 1], with pitches 128 and 1024, are bytes 264..1176, but {has}");
        says!(clEnqueueWriteBufferRect(queue, small, CL_TRUE, at, zero, region, 128, 0, 0, 0, data, 0, null(), null_mut())
            => CL_INVALID_VALUE, "bytes 264..1176, but {has}");
        says!(clEnqueueCopyBufferRect(queue, large, small, at, at, region, 128, 0, 128, 0, 0, null(), null_mut())
            => CL_INVALID_VALUE, ": dst_origin [8, 2, 0]", "bytes 264..1176, but dst_{has}; called");
        // A rectangle may end at the last byte, although its last row's pitch would not fit.
        let corner = [112, 0, 0].as_ptr();
        let read = || {
            clEnqueueReadBufferRect(
                queue,
                small,
                CL_TRUE,
                corner,
                zero,
                region,
                128,
                0,
                0,
                0,
                data,
                0,
                null(),
                null_mut(),
            )
        };
        assert_eq!(hear(read), (CL_SUCCESS, vec![]));
        let part = cl_buffer_region { origin: 0, size: 2048 };
        if !lab.is_nvidia() {
            says!(status(|status| clCreateSubBuffer(small, 0, CL_BUFFER_CREATE_TYPE_REGION, (&raw const part).cast(), status))
                => CL_INVALID_VALUE, "bytes 0..2048, but {has}");
        }
    });
}

#[test]
fn a_region_outside_an_image() {
    on_real_drivers(|lab @ Lab { queue, .. }| unsafe {
        let (image, large, buffer, mut host) = (lab.image(16, 8), lab.image(64, 64), lab.buffer(100), [0_u32; 4096]);
        let sizes = [&[4, 0, 0], &[0; 3], &[16, 8, 1], &[16, 8, 0]];
        let [at, zero, all, flat] = sizes.map(|sizes: &[usize; 3]| sizes.as_ptr());
        let (data, asked) = (host.as_mut_ptr().cast(), "origin [4, 0, 0] and region [16, 8, 1] end at [20, 8, 1]");
        let is = format!("image {image:p} is 16 x 8 x 1");
        says!(clEnqueueReadImage(queue, image, CL_TRUE, at, all, 0, 0, data, 0, null(), null_mut()) => CL_INVALID_VALUE,
            "{asked}, but {is}");
        says!(clEnqueueWriteImage(queue, image, CL_TRUE, at, all, 0, 0, data, 0, null(), null_mut()) => CL_INVALID_VALUE,
            "{asked}, but {is}");
        says!(clEnqueueFillImage(queue, image, data, at, all, 0, null(), null_mut()) => CL_INVALID_VALUE, "{asked}, but {is}");
        says!(clEnqueueCopyImage(queue, large, image, at, at, all, 0, null(), null_mut()) => CL_INVALID_VALUE,
            ": dst_{asked}, but dst_{is}; called");
        let map = |status| {
            clEnqueueMapImage(
                queue,
                image,
                CL_TRUE,
                CL_MAP_READ,
                at,
                all,
                &mut 0,
                &mut 0,
                0,
                null(),
                null_mut(),
                status,
            )
        };
        says!(status(map) => CL_INVALID_VALUE, "{asked}, but {is}");
        says!(clEnqueueCopyImageToBuffer(queue, image, buffer, zero, all, 4, 0, null(), null_mut()) => CL_INVALID_VALUE,
            "of 4-byte pixels are bytes 4..516, but dst_buffer {buffer:p} has 100 bytes");
        says!(clEnqueueReadImage(queue, image, CL_TRUE, zero, flat, 0, 0, data, 0, null(), null_mut()) => CL_INVALID_VALUE,
            "region is [16, 8, 0], but an unused dimension takes 1");
    });
}

#[test]
fn an_argument_that_is_unset_or_of_the_wrong_size() {
    on_real_drivers(|lab| unsafe {
        let [scale] = lab.kernels([c"scale"]);
        let factor = r#"argument 1 (float factor) of kernel "scale""#;
        assert_eq!(set(scale, 0, lab.buffer(64)), CL_SUCCESS);
        says!(lab.launch(scale, &[16], &[]) => CL_INVALID_KERNEL_ARGS, ": {factor} is not set; called");
        says!(set(scale, 1, 2.0_f64) => CL_INVALID_ARG_SIZE, "{factor} takes 4 bytes, but arg_size is 8");
        says!(set(scale, 0, 7_u16) => CL_INVALID_ARG_SIZE, "(global float* values)", "takes a cl_mem", "arg_size is 2");
        says!(set(scale, 2, 0) => CL_INVALID_ARG_INDEX, "arg_index is 2, but kernel \"scale\" has 2 arguments");
    });
}

unsafe fn device_limit<T: Default>(lab: Lab, query: cl_device_info) -> T {
    let mut limit = T::default();
    assert_eq!(clGetDeviceInfo(lab.device, query, size_of::<T>(), (&raw mut limit).cast(), null_mut()), CL_SUCCESS);
    limit
}

#[test]
fn a_bad_work_group_size() {
    on_real_drivers(|lab| unsafe {
        let [scale, in_fours] = lab.kernels([c"scale", c"in_fours"]);
        assert_eq!([set(scale, 0, lab.buffer(1 << 20)), set(scale, 1, 2.0_f32), set(in_fours, 0, 0)], [0; 3]);
        says!(lab.launch(scale, &[100], &[16]) => CL_INVALID_WORK_GROUP_SIZE,
            "kernel \"scale\" with global size [100] and local size [16]: 100 is no multiple of 16");
        let limit: usize = device_limit(lab, CL_DEVICE_MAX_WORK_GROUP_SIZE);
        let twice = 2 * limit;
        says!(lab.launch(scale, &[limit, 2], &[limit, 2]) => CL_INVALID_WORK_GROUP_SIZE,
            "local size [{limit}, 2]: a group of {twice} work-items is over CL_DEVICE_MAX_WORK_GROUP_SIZE, {limit}");
        says!(lab.launch(in_fours, &[16], &[8]) => CL_INVALID_WORK_GROUP_SIZE, "[8]: its reqd_work_group_size is [4, 1, 1]");
        says!(lab.launch(scale, &[1; 4], &[]) => CL_INVALID_WORK_DIMENSION, "work_dim is 4, but the device takes 1 to 3");
    });
}

#[test]
fn memory_that_cannot_be_made() {
    on_real_drivers(|lab @ Lab { context, .. }| unsafe {
        let buffer = |flags, size, host| status(|status| clCreateBuffer(context, flags, size, host, status));
        let mut host = [0_u8; 64];
        let host = host.as_mut_ptr().cast();
        says!(buffer(CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 64, null_mut()) => CL_INVALID_VALUE,
            "the flags CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY exclude each other");
        if !lab.is_nvidia() {
            says!(buffer(CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR, 64, host) => CL_INVALID_VALUE,
                "CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR exclude");
        }
        says!(buffer(CL_MEM_COPY_HOST_PTR, 64, null_mut()) => CL_INVALID_HOST_PTR,
            "host_ptr is null, but the flags have CL_MEM_COPY_HOST_PTR");
        says!(buffer(CL_MEM_READ_ONLY, 64, host) => CL_INVALID_HOST_PTR, "{host:p}, but the flags, CL_MEM_READ_ONLY, have neither");
        let (limit, size): (u64, _) = (device_limit(lab, CL_DEVICE_MAX_MEM_ALLOC_SIZE), usize::MAX / 4);
        if !lab.is_nvidia() {
            says!(buffer(0, size, null_mut()) => CL_INVALID_BUFFER_SIZE, "size {size} is over CL_DEVICE_MAX_MEM_ALLOC_SIZE, {limit}");
        }

        let image =
            |format, description| status(|status| clCreateImage(context, 0, &format, &description, null_mut(), status));
        let rare = cl_image_format { image_channel_order: CL_RGBx, image_channel_data_type: CL_UNORM_SHORT_555 };
        says!(image(rare, plane(4, 4)) => CL_IMAGE_FORMAT_NOT_SUPPORTED | CL_INVALID_IMAGE_FORMAT_DESCRIPTOR | CL_INVALID_OPERATION,
            "CL_RGBx with CL_UNORM_SHORT_555 is not supported for a CL_MEM_READ_WRITE CL_MEM_OBJECT_IMAGE2D");
        let limit: usize = device_limit(lab, CL_DEVICE_IMAGE2D_MAX_WIDTH);
        let width = limit + 1;
        if !lab.is_nvidia() {
            says!(image(RGBA, plane(width, 1)) => CL_INVALID_IMAGE_SIZE | CL_INVALID_OPERATION,
                "image_width {width} is not from 1 to CL_DEVICE_IMAGE2D_MAX_WIDTH, {limit}");
        }

        let hidden = clCreateBuffer(context, CL_MEM_HOST_NO_ACCESS, 64, null_mut(), null_mut());
        says!(lab.read(hidden, 0, &mut [0; 4]) => CL_INVALID_OPERATION, "{hidden:p} was made with CL_MEM_HOST_NO_ACCESS");
    });
}

#[test]
fn objects_of_different_contexts_and_a_wait_list_that_disagrees() {
    on_real_drivers(|lab @ Lab { queue, context, .. }| unsafe {
        let other = Lab::open();
        let (buffer, event, foreign) = (other.buffer(4), clCreateUserEvent(other.context, null_mut()), other.context);
        clSetUserEventStatus(event, CL_COMPLETE);
        let both = format!("belongs to context {foreign:p}, but command_queue {queue:p} to context {context:p}");
        says!(lab.read(buffer, 0, &mut [0; 4]) => CL_INVALID_CONTEXT, "buffer {buffer:p} {both}");
        let (own, mut host) = (lab.buffer(4), 0_u32);
        let host = (&raw mut host).cast();
        let read_after = |count, list| clEnqueueReadBuffer(queue, own, CL_TRUE, 0, 4, host, count, list, null_mut());
        says!(read_after(1, &event) => CL_INVALID_CONTEXT, "event_wait_list[0] {event:p} {both}");
        says!(read_after(2, null()) => CL_INVALID_EVENT_WAIT_LIST, "num_events_in_wait_list is 2, but event_wait_list is null");
        says!(read_after(0, &event) => CL_INVALID_EVENT_WAIT_LIST, "is 0, but event_wait_list is not null");
    });
}

#[test]
fn a_failed_build_and_an_unknown_kernel() {
    on_real_drivers(|lab| unsafe {
        let has_log = |(status, lines): (cl_int, Vec<String>), function: &str, word: &str| {
            assert!(
                lines[0].starts_with(&format!("{function} failed with {}", error_name(status).unwrap())),
                "{lines:?}"
            );
            assert!(lines[1..].iter().all(|line| line.starts_with("  | ")), "{lines:?}");
            assert!(lines[1..].iter().any(|line| line.contains(word)), "{lines:?}");
            status
        };
        let compile = |program| clCompileProgram(program, 0, null(), null(), 0, null(), null_mut(), None, null_mut());
        let broken = c"kernel void broken(global int *out) { *out = misspelt; }";
        assert_eq!(
            has_log(hear(|| build(lab.source(broken), c"")), "clBuildProgram", "misspelt"),
            CL_BUILD_PROGRAM_FAILURE
        );
        let status = has_log(hear(|| compile(lab.source(broken))), "clCompileProgram", "misspelt");
        assert!(matches!(status, CL_COMPILE_PROGRAM_FAILURE | CL_BUILD_PROGRAM_FAILURE), "{status}");

        let part = lab.source(c"int absent(int); kernel void calls(global int *out) { *out = absent(*out); }");
        assert_eq!(compile(part), CL_SUCCESS);
        let mut status = CL_SUCCESS;
        let (whole, lines) =
            hear(|| clLinkProgram(lab.context, 0, null(), null(), 1, &part, None, null_mut(), &mut status));
        match whole.is_null() {
            true => assert!(lines[0].contains("no program, and so no log"), "{lines:?}"),
            false => assert_eq!(has_log((status, lines), "clLinkProgram", "absent"), CL_LINK_PROGRAM_FAILURE),
        }

        let program = lab.program();
        says!(crate::lab::status(|status| clCreateKernel(program, c"scael".as_ptr(), status)) => CL_INVALID_KERNEL_NAME,
            "has no kernel \"scael\"; it has ", "\"scale\"", "\"store\"", "\"in_fours\"", "\"look\"");
    });
}

#[test]
fn a_query_that_probes_for_support_and_a_release_of_null_are_quiet() {
    for setup in real_drivers() {
        is_not_accused(setup, |lab| unsafe {
            assert_ne!(clGetDeviceInfo(lab.device, CL_DEVICE_BOARD_NAME_AMD, 0, null_mut(), &mut 0), CL_SUCCESS);
            assert_ne!(clGetDeviceIDs(lab.platform, CL_DEVICE_TYPE_CUSTOM, 0, null_mut(), &mut 0), CL_SUCCESS);
            assert_eq!(clReleaseMemObject(null_mut()), CL_INVALID_MEM_OBJECT);
        });
    }
}

#[test]
fn a_failure_with_no_known_cause_shows_the_call_and_a_flood_ends() {
    output(test_driver("fail=clFlush"), |Lab { queue, .. }| unsafe {
        says!(clFlush(queue) => CL_OUT_OF_RESOURCES, "it was given command_queue={queue:p}");
        let (_, lines) = hear(|| (0..500).map(|_| clFlush(queue)).min());
        assert!(lines.len() == 100 && lines[99].contains("the rest are only counted"), "{lines:?}");
    });
}
