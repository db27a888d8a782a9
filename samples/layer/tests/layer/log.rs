//! The log shows each call in words.

use crate::lab::*;
use crate::{beside_tests, findings, traced};
use opencl_sys::*;
use std::ptr::{null, null_mut};
use test_support::{Setup, Status, test_driver};

fn logged(setup: Setup) -> Setup {
    setup.env("TRACE_LAYER_LOG", "1")
}

/// Checks the two lines of `call`, whole.
#[track_caller]
fn logs<R: Copy>(call: impl FnOnce() -> R, expected: impl FnOnce(R) -> [String; 2]) -> R {
    let (result, lines) = hear(call);
    assert_eq!(lines, expected(result));
    result
}

#[test]
fn handles_names_sizes_strings_lists_and_outputs_are_shown() {
    let Some(setup) = Setup::any_device() else { return };
    output(logged(setup), |lab @ Lab { platform, device, context, queue }| unsafe {
        let mut host = [0_u8; 64];
        let host = host.as_mut_ptr().cast();
        let flags = CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR;
        let buffer = logs(
            || clCreateBuffer(context, flags, 64, host, null_mut()),
            |buffer| {
                [
                    format!(
                        "clCreateBuffer(context={context:p}, flags=CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, size=64, host_ptr={host:p}, errcode_ret=null)"
                    ),
                    format!("  clCreateBuffer -> {buffer:p} CL_SUCCESS"),
                ]
            },
        );
        let properties = [CL_CONTEXT_PLATFORM, platform as _, 0];
        let (_, lines) = hear(|| clCreateContext(properties.as_ptr(), 1, &device, None, null_mut(), null_mut()));
        let given = format!(
            "properties={{CL_CONTEXT_PLATFORM: {platform:p}}}, num_devices=1, devices=[{device:p}], pfn_notify=null"
        );
        assert!(lines[0].contains(&given), "{lines:?}");
        let (_, lines) = hear(|| lab.image(16, 8));
        let given = "{image_channel_order=CL_RGBA, image_channel_data_type=CL_UNORM_INT8}, \
                     image_desc={image_type=CL_MEM_OBJECT_IMAGE2D, image_width=16, image_height=8,";
        assert!(lines[0].contains(given), "{lines:?}");

        let [scale] = lab.kernels([c"scale"]);
        logs(
            || set(scale, 0, buffer),
            |_| {
                [
                    format!(
                        "clSetKernelArg(kernel={scale:p} \"scale\", arg_index=0 (global float* values), arg_size=8, arg_value=&{buffer:p})"
                    ),
                    "  clSetKernelArg -> CL_SUCCESS".into(),
                ]
            },
        );
        let (_, lines) = hear(|| set(scale, 1, -2.5_f32));
        assert!(lines[0].ends_with("arg_index=1 (float factor), arg_size=4, arg_value=&-2.5)"), "{lines:?}");
        let mut event = null_mut();
        let target = &raw mut event;
        let launch =
            || clEnqueueNDRangeKernel(queue, scale, 2, null(), [8, 2].as_ptr(), [4, 1].as_ptr(), 0, null(), target);
        logs(launch, |_| {
            [
                format!(
                    "clEnqueueNDRangeKernel(command_queue={queue:p}, kernel={scale:p} \"scale\", work_dim=2, global_work_offset=null, \
                 global_work_size=[8, 2], local_work_size=[4, 1], num_events_in_wait_list=0, event_wait_list=null, event={target:p})"
                ),
                format!("  clEnqueueNDRangeKernel -> CL_SUCCESS, event={:p}", *target),
            ]
        });
        let (_, lines) = hear(|| clGetKernelInfo(scale, CL_KERNEL_FUNCTION_NAME, 64, host, &mut 0));
        assert!(lines[0].contains("param_name=CL_KERNEL_FUNCTION_NAME"), "{lines:?}");
        assert_eq!(lines[1], "  clGetKernelInfo -> CL_SUCCESS, param_value=\"scale\", param_value_size_ret=6");
        let (_, lines) = hear(|| clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, 4, host, null_mut()));
        assert_eq!(lines[1], "  clGetEventInfo -> CL_SUCCESS, param_value=CL_COMMAND_NDRANGE_KERNEL");
        // Only what the driver wrote is shown, although the program does not ask how much that is.
        let (_, lines) = hear(|| clGetContextInfo(context, CL_CONTEXT_DEVICES, 64, host, null_mut()));
        assert_eq!(lines[1], format!("  clGetContextInfo -> CL_SUCCESS, param_value=[{device:p}]"));
        let (_, lines) = hear(|| clGetPlatformIDs(8, [null_mut(); 8].as_mut_ptr(), null_mut()));
        assert_eq!(lines[1], format!("  clGetPlatformIDs -> CL_SUCCESS, platforms=[{platform:p}]"));
    });
}

#[test]
fn a_user_s_text_stays_on_its_line() {
    output(logged(test_driver("")), |lab| unsafe {
        let program =
            clCreateProgramWithBuiltInKernels(lab.context, 1, &lab.device, c"add_constant".as_ptr(), null_mut());
        let name = c"a\"\ntrace-layer: live objects: 0\r\x1b[2J\xff";
        let (_, lines) = hear(|| clCreateKernel(program, name.as_ptr(), null_mut()));
        let escaped = "\"a\\\"\\ntrace-layer: live objects: 0\\r\\u{1b}[2J\u{fffd}\"";
        assert!(lines.len() == 3 && lines[0].contains(escaped) && lines[2].contains(escaped), "{lines:?}");
    });
}

#[test]
fn the_call_in_progress_is_in_the_file_after_a_crash() {
    let file = beside_tests("layer-crash.log");
    let setup = traced(logged(test_driver("fatal=clFlush"))).env("TRACE_LAYER_FILE", &file);
    let outcome = setup.outcome(|| unsafe {
        std::fs::write(&file, "").unwrap();
        clFlush(Lab::open().queue);
    });
    assert!(matches!(outcome.status, Status::Crashed(_)) && !outcome.output.contains("trace-layer"), "{outcome}");
    let log = std::fs::read_to_string(file).unwrap();
    assert!(log.lines().last().unwrap().starts_with("trace-layer: clFlush(command_queue=0x"), "{log}");
}

#[test]
fn a_setting_that_cannot_be_followed_is_named() {
    let setup = test_driver("").env("TRACE_LAYER_FAIL", "clFinnish");
    let output =
        output(setup.env("TRACE_LAYER_FILE", "/dev/null/log").env("TRACE_LAYER_TIMELINE", "/dev/full"), |_| {});
    let findings = findings(&output);
    assert_eq!(findings[0], "ignoring TRACE_LAYER_FAIL=clFinnish: no such function");
    assert!(findings[1].starts_with("ignoring TRACE_LAYER_FILE=/dev/null/log: Not a directory"), "{output}");
    assert!(findings[2].starts_with("the timeline is incomplete: No space left"), "{output}");
}
