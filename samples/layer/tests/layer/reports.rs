//! What the layer reports for programs whose faults are known.

use crate::{totals, traced};
use opencl_sys::*;
use std::ptr::{null, null_mut};
use test_support::{Runtime, Setup, Status, test_driver, with_each_loader};

#[derive(Clone, Copy)]
struct Start {
    platform: cl_platform_id,
    device: cl_device_id,
    context: cl_context,
}

/// The layer's output for a program that runs `body` with a context on each platform.
fn output(setup: Setup, body: impl Fn(Start)) -> String {
    let outcome = traced(setup).outcome(|| unsafe {
        let (mut platforms, mut count) = ([null_mut(); 2], 0);
        clGetPlatformIDs(2, platforms.as_mut_ptr(), &mut count);
        for &platform in &platforms[..count as usize] {
            let mut device = null_mut();
            clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &mut device, null_mut());
            let context = clCreateContext(null(), 1, &device, None, null_mut(), null_mut());
            body(Start { platform, device, context });
            assert_eq!(clReleaseContext(context), CL_SUCCESS);
        }
    });
    assert_eq!(outcome.status, Status::Passed, "{outcome}");
    outcome.output
}

/// The report's lines about objects, without their addresses, sorted.
fn findings(output: &str) -> Vec<String> {
    let (_, rest) = output.split_once("trace-layer: live objects: ").expect(output);
    let without_address =
        |line: &str| Vec::from_iter(line.split(' ').skip(1).filter(|word| !word.starts_with("0x"))).join(" ");
    let mut lines = Vec::from_iter(rest.lines().skip(1).map(without_address));
    lines.sort();
    let live = lines.iter().filter(|line| line.starts_with("never")).count();
    assert_eq!(rest.lines().next(), Some(live.to_string().as_str()), "{output}");
    lines
}

#[test]
fn planted_leaks_are_reported() {
    for setup in with_each_loader([test_driver("")]) {
        let output = output(setup, |Start { device, context, .. }| unsafe {
            let [freed, kept] = [(); 2].map(|()| clCreateBuffer(context, 0, 4, null_mut(), null_mut()));
            clRetainMemObject(kept);
            clReleaseMemObject(freed);
            clRetainDevice(device);
            let queue = clCreateCommandQueue(context, device, 0, null_mut());
            clEnqueueMarkerWithWaitList(queue, 0, null(), &mut null_mut());
            clReleaseCommandQueue(queue);
            let program = clCreateProgramWithBuiltInKernels(context, 1, &device, c"add_constant".as_ptr(), null_mut());
            clCreateKernelsInProgram(program, 2, [null_mut(), 8 as _].as_mut_ptr(), null_mut());
            // The kernel's own reference keeps this from crashing.
            clReleaseProgram(program);
            clReleaseProgram(program);
        });
        let expected = [
            "never released: cl_event from clEnqueueMarkerWithWaitList, references: 1",
            "never released: cl_kernel from clCreateKernelsInProgram, references: 1",
            "never released: cl_mem from clCreateBuffer, references: 2",
            "released more often than seen acquired: cl_program by clReleaseProgram",
        ];
        assert_eq!(findings(&output), expected, "{output}");
    }
}

#[test]
fn allocations_sub_devices_and_extensions_objects_are_followed() {
    for setup in with_each_loader(Setup::each(&[Runtime::Pocl7])) {
        let output = output(setup.env("POCL_CPU_MAX_CU_COUNT", "2"), |Start { platform, device, context }| unsafe {
            let usm = ext::intel_unified_shared_memory::Functions::load(platform).unwrap();
            let commands = ext::khr_command_buffer::Functions::load(platform).unwrap();
            let queue = clCreateCommandQueue(context, device, 0, null_mut());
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
                clReleaseCommandQueue(queue),
            ];
            assert_eq!(statuses, [CL_SUCCESS; 7]);
        });
        let expected = [
            "never released: allocation from clHostMemAllocINTEL, references: 1",
            "never released: allocation from clSVMAlloc, references: 1",
            "never released: cl_command_buffer_khr from clCreateCommandBufferKHR, references: 1",
            "never released: cl_device_id from clCreateSubDevices, references: 1",
        ];
        assert_eq!(findings(&output), expected, "{output}");
    }
}

#[test]
fn each_platform_keeps_its_own_extension_function() {
    let options = "extensions=cl_khr_create_command_queue";
    for setup in with_each_loader([test_driver(&format!("{options}; {options}"))]) {
        let output = output(setup, |Start { platform, device, context }| unsafe {
            let functions = ext::khr_create_command_queue::Functions::load(platform).unwrap();
            let queue = functions.clCreateCommandQueueWithPropertiesKHR(context, device, null(), null_mut());
            assert_eq!(clReleaseCommandQueue(queue), CL_SUCCESS);
        });
        assert_eq!(totals(&output, "clCreateCommandQueueWithPropertiesKHR"), Some((2, 0)), "{output}");
        assert_eq!(findings(&output), [""; 0]);
    }
}

#[test]
fn a_provisional_function_is_wrapped_only_at_a_known_revision() {
    for (revision, expected) in [("0.9.0", None), ("0.9.5", Some((1, 1)))] {
        let output = output(test_driver(&format!("extensions=cl_khr_command_buffer@{revision}")), |start| unsafe {
            let address =
                clGetExtensionFunctionAddressForPlatform(start.platform, c"clCreateCommandBufferKHR".as_ptr());
            let create: clCreateCommandBufferKHR_t = std::mem::transmute(address);
            assert!(create(0, null(), null(), null_mut()).is_null());
        });
        assert_eq!(totals(&output, "clCreateCommandBufferKHR"), expected, "{output}");
    }
}

#[test]
fn calls_are_counted_logged_and_failed_on_request() {
    let setup = test_driver("").env("TRACE_LAYER_LOG", "1").env("TRACE_LAYER_FAIL", "clCreateBuffer#2");
    let output = output(setup, |Start { context, .. }| unsafe {
        let mut status = 1;
        assert!(clCreateBuffer(context, 0, 0, null_mut(), null_mut()).is_null());
        assert!(clCreateBuffer(context, 0, 4, null_mut(), &mut status).is_null());
        assert_eq!(status, CL_OUT_OF_RESOURCES);
        clReleaseMemObject(clCreateBuffer(context, 0, 4, null_mut(), &mut status));
        assert_eq!(status, CL_SUCCESS);
    });
    assert_eq!(totals(&output, "clCreateBuffer"), Some((3, 2)), "{output}");
    let log = Vec::from_iter(output.lines().filter(|line| line.contains("clCreateBuffer(")));
    assert!(
        log[0].ends_with("flags=0, size=0, host_ptr=null, errcode_ret=null) -> null CL_INVALID_BUFFER_SIZE"),
        "{output}"
    );
    assert!(log[1].ends_with("-> null CL_OUT_OF_RESOURCES") && log[2].ends_with(" CL_SUCCESS"), "{output}");
}

#[test]
fn a_misspelt_fault_is_named() {
    let output = output(test_driver("").env("TRACE_LAYER_FAIL", "clFinnish"), |_| {});
    assert!(output.contains("ignoring TRACE_LAYER_FAIL=clFinnish: no such function"), "{output}");
}

#[test]
fn threads_that_reuse_each_other_s_addresses_leave_nothing() {
    let output = output(test_driver(""), |start| {
        let context = start.context as usize;
        let churn = move || {
            (0..5000).for_each(|_| unsafe {
                assert_eq!(clReleaseEvent(clCreateUserEvent(context as _, null_mut())), CL_SUCCESS)
            })
        };
        [(); 8].map(|()| std::thread::spawn(churn)).into_iter().for_each(|thread| thread.join().unwrap());
    });
    assert_eq!(totals(&output, "clCreateUserEvent"), Some((40_000, 0)), "{output}");
    assert_eq!(findings(&output), [""; 0]);
}
