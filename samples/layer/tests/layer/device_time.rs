//! Times on the device are reported, and the program notices nothing.

use crate::lab::*;
use crate::{beside_tests, traced};
use opencl_sys::*;
use serde_json::Value;
use std::ptr::{null, null_mut};
use std::sync::mpsc;
use test_support::{Runtime, Setup, Status};

#[test]
fn the_report_and_the_timeline_have_the_driver_s_own_times() {
    for setup in real_drivers() {
        let file = beside_tests(&format!("layer-{}.json", setup.runtimes[0]));
        let output = output(setup.env("TRACE_LAYER_TIMELINE", &file), |lab| unsafe {
            let ([scale, in_fours], buffer) = (lab.kernels([c"scale", c"in_fours"]), lab.buffer(4096));
            assert_eq!([set(scale, 0, buffer), set(scale, 1, 2.0_f32), set(in_fours, 0, 0)], [0; 3]);
            assert_eq!([(); 3].map(|()| lab.launch(scale, &[1024], &[])), [0; 3]);
            assert_eq!([(); 2].map(|()| lab.read(buffer, 0, &mut [0; 4096])), [0; 2]);

            let queue = clCreateCommandQueue(lab.context, lab.device, CL_QUEUE_PROFILING_ENABLE, null_mut());
            let mut event = null_mut();
            clEnqueueNDRangeKernel(queue, in_fours, 1, null(), &4096, &4, 0, null(), &mut event);
            clWaitForEvents(1, &event);
            let [start, end] = [CL_PROFILING_COMMAND_START, CL_PROFILING_COMMAND_END].map(|query| {
                let mut time = 0_u64;
                assert_eq!(clGetEventProfilingInfo(event, query, 8, (&raw mut time).cast(), null_mut()), CL_SUCCESS);
                time
            });
            println!("nanoseconds: {}", end - start);
            assert_eq!([clReleaseEvent(event), clReleaseCommandQueue(queue), clReleaseMemObject(buffer)], [0; 3]);
            assert_eq!([scale, in_fours].map(|kernel| clReleaseKernel(kernel)), [0; 2]);
        });
        assert!(output.ends_with("live objects: 0\n") && !output.contains("not seen to end"), "{output}");
        let nanoseconds: f64 =
            output.lines().find_map(|line| line.strip_prefix("nanoseconds: ")).unwrap().parse().unwrap();
        let (_, table) = output.split_once("kernel or transfer").expect(&output);
        let row =
            |name| Vec::from_iter(table.lines().find(|line| line.ends_with(name)).expect(table).split_whitespace());
        assert_eq!([row("scale")[1], row("clEnqueueReadBuffer")[1], row("clEnqueueReadBuffer")[4]], ["3", "2", "8192"]);
        assert!((row("in_fours")[2].parse::<f64>().unwrap() - nanoseconds / 1e6).abs() < 0.00051, "{output}");

        let events: Vec<Value> = serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap();
        let slices =
            |name, process| Vec::from_iter(events.iter().filter(|it| it["name"] == name && it["pid"] == process));
        let (launches, kernels) = (slices("clEnqueueNDRangeKernel", 1), slices("scale", 2));
        assert_eq!([launches.len(), kernels.len(), slices("clEnqueueReadBuffer", 2).len()], [4, 3, 2]);
        assert!(kernels[0]["ph"] == "X" && kernels[0]["ts"].as_f64() >= launches[0]["ts"].as_f64(), "{kernels:?}");
        assert_eq!((slices("in_fours", 2)[0]["dur"].as_f64().unwrap() * 1e3).round(), nanoseconds);
    }
}

/// Prints every answer that the layer's additions could change.
unsafe fn print_what_a_program_sees(has_lists: bool) {
    let lab = Lab::open();
    let print = |name: &str, ask: &dyn Fn(usize, *mut std::ffi::c_void, *mut usize) -> cl_int| {
        let (mut answer, mut size) = ([0_u8; 200], 0);
        let status = ask(answer.len(), answer.as_mut_ptr().cast(), &mut size);
        let too_small = ask(1, [0_u8; 200].as_mut_ptr().cast(), null_mut());
        println!("seen: {name} {status} {too_small} {}", answer[..if status == 0 { size } else { 0 }].escape_ascii());
    };
    let (empty, bits) = ([0], [CL_QUEUE_PROPERTIES.into(), 0, 0]);
    let lists = [null(), empty.as_ptr(), bits.as_ptr()].into_iter().filter(|_| has_lists);
    let queues = lists.map(|list| clCreateCommandQueueWithProperties(lab.context, lab.device, list, null_mut()));
    for queue in queues.chain([lab.queue]) {
        print("bits", &|room, to, size| clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, room, to, size));
        print("list", &|room, to, size| clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES_ARRAY, room, to, size));
        let mut event = null_mut();
        clEnqueueReadBuffer(queue, lab.buffer(4), CL_TRUE, 0, 4, [0_u32].as_mut_ptr().cast(), 0, null(), &mut event);
        println!(
            "seen: time {}",
            clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, 8, [0_u64].as_mut_ptr().cast(), &mut 0)
        );
    }
    let (buffer, gate, mut event) = (lab.buffer(4), clCreateUserEvent(lab.context, null_mut()), null_mut());
    clEnqueueWriteBuffer(lab.queue, buffer, CL_FALSE, 0, 4, c"abc".as_ptr().cast(), 1, &gate, &mut event);
    print("references", &|room, to, size| clGetEventInfo(event, CL_EVENT_REFERENCE_COUNT, room, to, size));
    assert_eq!([clSetUserEventStatus(gate, CL_COMPLETE), clFinish(lab.queue)], [0; 2]);
    for options in [null(), c"".as_ptr(), c"-DA=1  -DB".as_ptr(), c"-DA -cl-kernel-arg-info".as_ptr()] {
        let program = lab.source(c"kernel void nothing(int named) {}");
        assert_eq!(clBuildProgram(program, 0, null(), options, None, null_mut()), CL_SUCCESS);
        print("options", &|room, to, size| {
            clGetProgramBuildInfo(program, lab.device, CL_PROGRAM_BUILD_OPTIONS, room, to, size)
        });
        let kernel = clCreateKernel(program, c"nothing".as_ptr(), null_mut());
        print("name", &|room, to, size| clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_NAME, room, to, size));
    }
}

#[test]
fn the_program_sees_its_own_queue_properties_and_build_options() {
    for setup in real_drivers().into_iter().chain(Setup::each(&[Runtime::Oclgrind])) {
        let has_lists = !setup.has(Runtime::Oclgrind);
        let [plain, layered] =
            [setup.clone(), traced(setup.clone()).env("TRACE_LAYER_DEVICE_TIME", "1")].map(|setup| {
                let outcome = setup.outcome(|| unsafe { print_what_a_program_sees(has_lists) });
                assert_eq!(outcome.status, Status::Passed, "{setup}: {outcome}");
                Vec::from_iter(outcome.output.lines().filter(|line| line.starts_with("seen: ")).map(String::from))
            });
        assert!(plain.len() >= 11);
        assert_eq!(plain, layered, "{setup}");
    }
}

/// Rusticl deadlocks if the layer asks about its own events in a callback.
#[test]
fn a_callback_may_release_its_event() {
    unsafe extern "system" fn ended(event: cl_event, _: cl_int, sender: *mut std::ffi::c_void) {
        Box::<mpsc::Sender<cl_int>>::from_raw(sender.cast()).send(clReleaseEvent(event)).unwrap();
    }
    for setup in Setup::each(&[Runtime::Pocl, Runtime::Rusticl, Runtime::Nvidia]) {
        let output = output(setup.env("TRACE_LAYER_DEVICE_TIME", "1"), |lab| unsafe {
            let (buffer, gate, mut event) = (lab.buffer(4), clCreateUserEvent(lab.context, null_mut()), null_mut());
            let (sender, receiver) = mpsc::channel::<cl_int>();
            clEnqueueWriteBuffer(lab.queue, buffer, CL_FALSE, 0, 4, c"abc".as_ptr().cast(), 1, &gate, &mut event);
            clSetEventCallback(event, CL_COMPLETE, Some(ended), Box::into_raw(Box::new(sender)).cast());
            assert_eq!([clSetUserEventStatus(gate, CL_COMPLETE), clFlush(lab.queue)], [0; 2]);
            assert_eq!([receiver.recv().unwrap(), clReleaseEvent(gate), clReleaseMemObject(buffer)], [0; 3]);
        });
        assert!(output.ends_with("4  clEnqueueWriteBuffer\ntrace-layer: live objects: 0\n"), "{output}");
    }
}
