//! What the layer reports for programs whose faults are known.

use crate::lab::*;
use crate::{CLEAN, findings, totals};
use opencl_sys::*;
use std::ptr::{null, null_mut};
use test_support::{Runtime, Setup, test_driver, with_each_loader};

/// The report's lines about objects, up to their example.
fn groups(output: &str) -> Vec<&str> {
    findings(output).into_iter().map(|line| line.split(';').next().unwrap()).collect()
}

#[test]
fn leaks_are_grouped_by_kind_and_function() {
    for setup in with_each_loader([test_driver("")]) {
        let output = output(setup, |lab @ Lab { device, context, queue, .. }| unsafe {
            let [freed, kept, _] = [4, 100, 1000].map(|size| lab.buffer(size));
            clRetainMemObject(kept);
            clReleaseMemObject(freed);
            lab.image(8, 2);
            clRetainDevice(device);
            let mut event = null_mut();
            clEnqueueMarkerWithWaitList(queue, 0, null(), &mut event);
            println!("event: {event:p}, made in line {}.", line!() - 1);
            let program = clCreateProgramWithBuiltInKernels(context, 1, &device, c"add_constant".as_ptr(), null_mut());
            clCreateKernelsInProgram(program, 2, [null_mut(), 8 as _].as_mut_ptr(), null_mut());
            clReleaseProgram(program);
        });
        let expected = [
            "live objects: 5",
            "never released: 2 cl_mem from clCreateBuffer, 1100 bytes, references: 3",
            "never released: 1 cl_mem from clCreateImage, 64 bytes, references: 1",
            "never released: 1 cl_event from clEnqueueMarkerWithWaitList, references: 1",
            "never released: 1 cl_kernel from clCreateKernelsInProgram, references: 1",
        ];
        assert_eq!(groups(&output), expected, "{output}");
        let printed =
            output.split_once("event: ").and_then(|(_, rest)| rest.split_once('.')?.0.split_once(", made in line "));
        let ((event, line), found) = (printed.unwrap(), findings(&output)[3]);
        assert!(found.contains(&format!("; it is {event}, made in ")), "{output}");
        assert!(found.ends_with(&format!("(reports.rs:{line})")), "{output}");
    }
}

#[test]
fn a_leak_has_a_backtrace_on_request_however_late_it_comes() {
    #[inline(never)]
    unsafe fn forgetful(lab: Lab) {
        lab.buffer(8);
    }
    let output = output(test_driver("").env("TRACE_LAYER_BACKTRACE", "1"), |lab| unsafe {
        (0..300).for_each(|_| _ = clReleaseMemObject(lab.buffer(4)));
        forgetful(lab);
        lab.buffer(4);
    });
    let (forgotten, other) = output.split_once("never released: 1 cl_mem from clCreateBuffer, 4 bytes").expect(&output);
    let (_, forgotten) = forgotten.split_once("never released: 1 cl_mem from clCreateBuffer, 8 bytes").expect(&output);
    let frames = findings(forgotten);
    assert!(frames[0].starts_with("    in ") && frames[0].contains("buffer (lab.rs:"), "{output}");
    assert!(frames[1].contains("::forgetful (reports.rs:") && !other.contains("forgetful"), "{output}");
}

#[test]
fn mappings_that_are_never_unmapped_are_listed() {
    for setup in real_drivers() {
        let output = output(setup, |lab @ Lab { queue, .. }| unsafe {
            let (buffer, image) = (lab.buffer(1024), lab.image(8, 8));
            let map =
                || clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, 256, 0, null(), null_mut(), null_mut());
            let [first, ..] = [map(), map(), map()];
            assert_eq!(clEnqueueUnmapMemObject(queue, buffer, first, 0, null(), null_mut()), CL_SUCCESS);
            let (origin, region, read) = ([0, 0, 0].as_ptr(), [4, 2, 1].as_ptr(), CL_MAP_READ);
            clEnqueueMapImage(
                queue,
                image,
                CL_TRUE,
                read,
                origin,
                region,
                &mut 0,
                &mut 0,
                0,
                null(),
                null_mut(),
                null_mut(),
            );
            assert_eq!([buffer, image].map(|object| clReleaseMemObject(object)), [0; 2]);
        });
        let expected = [
            "live objects: 0",
            "never unmapped: 2 mapping from clEnqueueMapBuffer, 512 bytes",
            "never unmapped: 1 mapping from clEnqueueMapImage, 32 bytes",
        ];
        assert_eq!(groups(&output), expected, "{output}");
    }
}

#[test]
fn allocations_sub_devices_and_extensions_objects_are_followed() {
    for setup in with_each_loader(Setup::each(&[Runtime::Pocl7])) {
        let output =
            output(setup.env("POCL_CPU_MAX_CU_COUNT", "2"), |Lab { platform, device, context, queue }| unsafe {
                let usm = ext::intel_unified_shared_memory::Functions::load(platform).unwrap();
                let commands = ext::khr_command_buffer::Functions::load(platform).unwrap();
                let [mut svm, _] = [(); 2].map(|()| clSVMAlloc(context, CL_MEM_READ_WRITE, 64, 0));
                let [host, _] = [(); 2].map(|()| usm.clHostMemAllocINTEL(context, null(), 64, 0, null_mut()));
                let [buffer, _] = [(); 2].map(|()| commands.clCreateCommandBufferKHR(1, &queue, null(), null_mut()));
                let (equally, mut parts) = ([CL_DEVICE_PARTITION_EQUALLY, 1, 0], [null_mut(); 2]);
                let statuses = [
                    clCreateSubDevices(device, equally.as_ptr(), 2, parts.as_mut_ptr(), null_mut()),
                    clReleaseDevice(parts[0]),
                    clEnqueueSVMFree(queue, 1, &mut svm, None, null_mut(), 0, null(), null_mut()),
                    clFinish(queue),
                    usm.clMemBlockingFreeINTEL(context, host),
                    commands.clReleaseCommandBufferKHR(buffer),
                ];
                assert_eq!(statuses, [CL_SUCCESS; 6]);
            });
        let expected = [
            "live objects: 4",
            "never released: 1 allocation from clHostMemAllocINTEL, 64 bytes, references: 1",
            "never released: 1 allocation from clSVMAlloc, 64 bytes, references: 1",
            "never released: 1 cl_command_buffer_khr from clCreateCommandBufferKHR, references: 1",
            "never released: 1 cl_device_id from clCreateSubDevices, references: 1",
        ];
        assert_eq!(groups(&output), expected, "{output}");
    }
}

#[test]
fn each_platform_keeps_its_own_extension_function() {
    let options = "extensions=cl_khr_create_command_queue";
    for setup in with_each_loader([test_driver(&format!("{options}; {options}"))]) {
        let output = output(setup, |_| unsafe {
            let mut platforms = [null_mut(); 2];
            clGetPlatformIDs(2, platforms.as_mut_ptr(), null_mut());
            for lab in platforms.map(|platform| Lab::on(platform)) {
                let functions = ext::khr_create_command_queue::Functions::load(lab.platform).unwrap();
                let queue =
                    functions.clCreateCommandQueueWithPropertiesKHR(lab.context, lab.device, null(), null_mut());
                assert_eq!(clReleaseCommandQueue(queue), CL_SUCCESS);
                lab.close();
            }
        });
        assert_eq!(totals(&output, "clCreateCommandQueueWithPropertiesKHR"), Some((2, 0)), "{output}");
        assert_eq!(findings(&output), CLEAN);
    }
}

#[test]
fn a_provisional_function_is_wrapped_only_at_a_known_revision() {
    for (revision, expected) in [("0.9.0", None), ("0.9.5", Some((1, 1)))] {
        let output = output(test_driver(&format!("extensions=cl_khr_command_buffer@{revision}")), |lab| unsafe {
            let address = clGetExtensionFunctionAddressForPlatform(lab.platform, c"clCreateCommandBufferKHR".as_ptr());
            let create: clCreateCommandBufferKHR_t = std::mem::transmute(address);
            assert!(create(0, null(), null(), null_mut()).is_null());
        });
        assert_eq!(totals(&output, "clCreateCommandBufferKHR"), expected, "{output}");
    }
}

#[test]
fn calls_are_counted_logged_and_failed_on_request() {
    let setup = test_driver("").env("TRACE_LAYER_LOG", "1").env("TRACE_LAYER_FAIL", "clCreateBuffer#2");
    let output = output(setup, |Lab { context, .. }| unsafe {
        let mut status = 1;
        assert!(clCreateBuffer(context, 0, 0, null_mut(), null_mut()).is_null());
        assert!(clCreateBuffer(context, 0, 4, null_mut(), &mut status).is_null());
        assert_eq!(status, CL_OUT_OF_RESOURCES);
        clReleaseMemObject(clCreateBuffer(context, 0, 4, null_mut(), &mut status));
        assert_eq!(status, CL_SUCCESS);
    });
    assert_eq!(totals(&output, "clCreateBuffer"), Some((3, 2)), "{output}");
    let results =
        Vec::from_iter(output.lines().filter_map(|line| line.strip_prefix("trace-layer:   clCreateBuffer -> ")));
    assert_eq!(results[..2], ["null CL_INVALID_BUFFER_SIZE", "null CL_OUT_OF_RESOURCES"], "{output}");
    assert!(results[2].ends_with(" CL_SUCCESS"), "{output}");
}

/// Against the same call by the system's clock, with room for a pause between the layer's readings.
#[test]
fn the_time_in_a_call_is_in_milliseconds() {
    extern "system" fn pause(_: cl_mem, _: *mut std::ffi::c_void) {
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
    let output = output(test_driver(""), |lab| unsafe {
        let (buffer, start) = (lab.buffer(4), std::time::Instant::now());
        clSetMemObjectDestructorCallback(buffer, Some(pause), null_mut());
        clReleaseMemObject(buffer);
        println!("{} ms at most", start.elapsed().as_secs_f64() * 1e3);
    });
    let number = |end, word| -> f64 {
        output.lines().find(|line| line.ends_with(end)).unwrap().split_whitespace().nth(word).unwrap().parse().unwrap()
    };
    assert!((25.0..2.0 * number("at most", 0)).contains(&number("clReleaseMemObject", 3)), "{output}");
}
