//! Handles that would crash the driver are refused, and no others.

use crate::lab::*;
use opencl_sys::*;
use std::ffi::c_void;
use std::ptr::{null, null_mut};
use std::sync::mpsc;
use test_support::{Runtime, Setup, test_driver, with_each_loader};

#[test]
fn a_second_release_says_where_the_object_was_made_and_released() {
    for setup in with_each_loader(real_drivers()) {
        output(setup, |lab| unsafe {
            let (buffer, made) = (clCreateBuffer(lab.context, 0, 64, null_mut(), null_mut()), line!());
            let (_, released) = (clReleaseMemObject(buffer), line!());
            let ((status, lines), called) = (hear(|| clReleaseMemObject(buffer)), line!());
            assert_eq!((status, lines.len()), (CL_INVALID_MEM_OBJECT, 1), "{lines:?}");
            let mut rest = lines[0].as_str();
            for part in [
                &format!("clReleaseMemObject refused with CL_INVALID_MEM_OBJECT: memobj is {buffer:p}, a dead cl_mem "),
                "made by clCreateBuffer in ",
                &format!("(dead_handles.rs:{made}) and released by clReleaseMemObject in "),
                &format!("(dead_handles.rs:{released}); called in "),
                &format!("(dead_handles.rs:{called})"),
            ] {
                rest = rest.split_once(part).unwrap_or_else(|| panic!("no {part:?} in {lines:?}")).1;
            }
        });
    }
}

#[test]
fn each_kind_of_dead_handle_is_refused() {
    on_real_drivers(|lab| unsafe {
        let (other, program, buffer) = (Lab::open(), lab.program(), lab.buffer(64));
        let kernel = clCreateKernel(program, c"scale".as_ptr(), null_mut());
        let sampler = clCreateSampler(lab.context, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST, null_mut());
        let [live, event] = [(); 2].map(|()| clCreateUserEvent(lab.context, null_mut()));
        assert_eq!([live, event].map(|event| clSetUserEventStatus(event, CL_COMPLETE)), [0; 2]);
        let statuses = [clReleaseKernel(kernel), clReleaseProgram(program), clReleaseSampler(sampler)];
        assert_eq!((statuses, clReleaseMemObject(buffer), clReleaseEvent(event)), ([0; 3], 0, 0));
        other.close();

        let Lab { queue, context, .. } = other;
        says!(lab.read(buffer, 0, &mut [0; 4]) => CL_INVALID_MEM_OBJECT, "buffer is {buffer:p}, a dead cl_mem");
        says!(clRetainMemObject(buffer) => CL_INVALID_MEM_OBJECT, "a dead cl_mem made by clCreateBuffer");
        says!(set(kernel, 1, 2.0_f32) => CL_INVALID_KERNEL, "kernel is {kernel:p}, a dead cl_kernel");
        says!(build(program, c"") => CL_INVALID_PROGRAM, "program is {program:p}, a dead cl_program");
        says!(clReleaseSampler(sampler) => CL_INVALID_SAMPLER, "sampler is {sampler:p}, a dead cl_sampler");
        says!(clFinish(queue) => CL_INVALID_COMMAND_QUEUE, "command_queue is {queue:p}, a dead cl_command_queue");
        says!(status(|status| clCreateUserEvent(context, status)) => CL_INVALID_CONTEXT, "{context:p}, a dead cl_context");
        says!(clGetEventInfo(event, CL_EVENT_CONTEXT, 0, null_mut(), &mut 0) => CL_INVALID_EVENT, "a dead cl_event");

        let list = [live, event];
        says!(clWaitForEvents(2, list.as_ptr()) => CL_INVALID_EVENT, "event_list[1] is {event:p}, a dead cl_event");
        says!(clEnqueueMarkerWithWaitList(lab.queue, 2, list.as_ptr(), null_mut()) => CL_INVALID_EVENT_WAIT_LIST,
            "event_wait_list[1] is {event:p}, a dead cl_event made by clCreateUserEvent");
        says!(clEnqueueMigrateMemObjects(lab.queue, 1, &buffer, 0, 0, null(), null_mut()) => CL_INVALID_MEM_OBJECT,
            "mem_objects[0] is {buffer:p}, a dead cl_mem");
        let over = cl_image_desc { image_type: CL_MEM_OBJECT_IMAGE1D_BUFFER, buffer, ..plane(4, 0) };
        says!(status(|status| clCreateImage(lab.context, 0, &RGBA, &over, null_mut(), status)) => CL_INVALID_IMAGE_DESCRIPTOR,
            "image_desc.buffer is {buffer:p}, a dead cl_mem");
    });
}

#[test]
fn a_handle_of_the_wrong_kind_is_refused() {
    on_real_drivers(|lab @ Lab { context, device, queue, .. }| unsafe {
        says!(clFinish(context.cast()) => CL_INVALID_COMMAND_QUEUE,
            "command_queue is {context:p}, no cl_command_queue but a cl_context made by clCreateContext");
        says!(clReleaseMemObject(queue.cast()) => CL_INVALID_MEM_OBJECT, "no cl_mem but a cl_command_queue");
        says!(clRetainContext(device.cast()) => CL_INVALID_CONTEXT, "no cl_context but a cl_device_id");
        let buffer = lab.buffer(4);
        let address = &raw const buffer;
        says!(lab.read(address as _, 0, &mut [0; 4]) => CL_INVALID_MEM_OBJECT, "{address:p}, no cl_mem, nor any OpenCL object");
    });
}

#[test]
fn a_kernel_takes_no_dead_buffer_and_no_number_for_one() {
    on_real_drivers(|lab| unsafe {
        let [scale, look] = lab.kernels([c"scale", c"look"]);
        let (live, dead, floats) = (lab.buffer(64), lab.buffer(64), [1.0_f32; 16]);
        assert_eq!([set(scale, 0, dead), set(scale, 1, 2.0_f32), clReleaseMemObject(dead)], [0; 3]);
        let argument = r#"argument 0 (global float* values) of kernel "scale""#;
        says!(lab.launch(scale, &[16], &[]) => CL_INVALID_KERNEL_ARGS, "{argument} is {dead:p}, a dead cl_mem");
        assert_eq!(set(scale, 0, live), CL_SUCCESS);
        says!(set(scale, 0, dead) => CL_INVALID_MEM_OBJECT, "{argument} is {dead:p}, a dead cl_mem made by clCreateBuffer");
        says!(set(scale, 0, 42_usize) => CL_INVALID_MEM_OBJECT, "{argument} is 0x2a, no cl_mem");
        says!(set(scale, 0, 1.5_f64) => CL_INVALID_MEM_OBJECT, "{argument} is 0x3ff8000000000000, no cl_mem");
        says!(set(scale, 0, floats.as_ptr()) => CL_INVALID_MEM_OBJECT, "{argument}", "no cl_mem");
        says!(set(scale, 0, lab.queue) => CL_INVALID_MEM_OBJECT, "no cl_mem but a cl_command_queue");
        says!(set(look, 0, dead) => CL_INVALID_MEM_OBJECT, "argument 0 (image2d_t image)", "a dead cl_mem");
        says!(set(look, 1, live) => CL_INVALID_SAMPLER, "argument 1 (sampler_t sampler)", "no cl_sampler but a cl_mem");
        // What was refused has left the good value in place.
        assert_eq!(lab.launch(scale, &[16], &[]), CL_SUCCESS);
    });
}

#[test]
fn a_released_buffer_may_be_unmapped_while_the_driver_holds_it() {
    for setup in Setup::each(&[Runtime::Pocl, Runtime::Pocl7, Runtime::Oclgrind, Runtime::Nvidia]) {
        output(setup, |lab @ Lab { queue, context, .. }| unsafe {
            let (buffer, gate) = (lab.buffer(64), clCreateUserEvent(context, null_mut()));
            let mapped =
                clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, 32, 0, null(), null_mut(), null_mut());
            clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 32, 4, c"abc".as_ptr().cast(), 1, &gate, null_mut());
            let unmap = || clEnqueueUnmapMemObject(queue, buffer, mapped, 0, null(), null_mut());
            assert_eq!(hear(|| [clReleaseMemObject(buffer), unmap()]), ([0; 2], vec![]));
            assert_eq!([clSetUserEventStatus(gate, CL_COMPLETE), clFinish(queue)], [0; 2]);
            says!(unmap() => CL_INVALID_MEM_OBJECT, "a dead cl_mem");
        });
    }
    // This driver frees a buffer although it is mapped.
    output(test_driver(""), |lab @ Lab { queue, .. }| unsafe {
        let buffer = lab.buffer(64);
        let mapped = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, 32, 0, null(), null_mut(), null_mut());
        assert!(!mapped.is_null() && clReleaseMemObject(buffer) == CL_SUCCESS);
        says!(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, null(), null_mut()) => CL_INVALID_MEM_OBJECT, "a dead cl_mem");
    });
}

#[test]
fn a_second_free_is_refused() {
    on_real_drivers(|lab| unsafe {
        let mut memory = clSVMAlloc(lab.context, CL_MEM_READ_WRITE, 64, 0);
        clSVMFree(lab.context, memory);
        let ((), lines) = hear(|| clSVMFree(lab.context, memory));
        assert!(lines[0].contains(&format!("{memory:p}, a dead allocation made by clSVMAlloc")), "{lines:?}");
        says!(clEnqueueSVMFree(lab.queue, 1, &mut memory, None, null_mut(), 0, null(), null_mut()) => CL_INVALID_VALUE,
            "freed by clSVMFree");
    });
}

#[test]
fn a_number_that_equals_a_dead_handle_is_still_a_number() {
    for setup in real_drivers() {
        is_not_accused(setup, |lab| unsafe {
            let ([store], target, dead) = (lab.kernels([c"store"]), lab.buffer(8), lab.buffer(8));
            clReleaseMemObject(dead);
            assert_eq!(set(store, 0, null::<u8>()), CL_SUCCESS);
            assert_eq!(
                [set(store, 0, target), set(store, 1, dead as u64), clSetKernelArg(store, 2, 8, null())],
                [0; 3]
            );
            let mut stored = [0; 8];
            assert_eq!([lab.launch(store, &[1], &[]), lab.read(target, 0, &mut stored)], [0; 2]);
            assert_eq!(u64::from_ne_bytes(stored), dead as u64);
            assert_eq!([clReleaseKernel(store), clReleaseMemObject(target)], [0; 2]);
        });
    }
}

#[test]
fn children_keep_their_parents_alive() {
    // Intel's driver turns such handles down by itself.
    for setup in Setup::each(&[Runtime::Pocl, Runtime::Oclgrind, Runtime::Nvidia]) {
        output(setup, |_| unsafe {
            let lab @ Lab { context, .. } = Lab::open();
            let (program, buffer) = (lab.program(), lab.buffer(4096));
            let kernel = clCreateKernel(program, c"scale".as_ptr(), null_mut());
            let region = cl_buffer_region { origin: 0, size: 64 };
            let part =
                clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, (&raw const region).cast(), null_mut());
            assert_eq!([clReleaseProgram(program), clReleaseMemObject(buffer)], [0; 2]);
            lab.close();

            let ask_buffer = || clGetMemObjectInfo(buffer, CL_MEM_SIZE, 0, null_mut(), &mut 0);
            let ask_context = || clGetContextInfo(context, CL_CONTEXT_DEVICES, 0, null_mut(), &mut 0);
            assert_eq!(hear(|| [ask_buffer(), clRetainProgram(program), clReleaseProgram(program)]), ([0; 3], vec![]));
            says!(clReleaseProgram(program) => CL_INVALID_PROGRAM, "{program:p}", "which only its children");
            clReleaseMemObject(part);
            says!(ask_buffer() => CL_INVALID_MEM_OBJECT, "a dead cl_mem");
            // Through the kernel, and its program.
            assert_eq!(hear(ask_context), (CL_SUCCESS, vec![]));
            clReleaseKernel(kernel);
            says!(ask_context() => CL_INVALID_CONTEXT, "a dead cl_context");
        });
    }
}

#[test]
fn a_driver_that_turns_down_a_released_parent_is_explained() {
    for setup in Setup::each(&[Runtime::Intel]) {
        output(setup, |lab| unsafe {
            let program = lab.program();
            clCreateKernel(program, c"scale".as_ptr(), null_mut());
            clReleaseProgram(program);
            says!(clRetainProgram(program) => CL_INVALID_PROGRAM, "failed with", "released by", "which only its children");
        });
    }
}

#[test]
fn a_callback_may_use_the_handle_that_it_is_given() {
    type Sender = mpsc::Sender<cl_int>;
    unsafe extern "system" fn ended(event: cl_event, _: cl_int, sender: *mut c_void) {
        Box::<Sender>::from_raw(sender.cast())
            .send(clGetEventInfo(event, CL_EVENT_CONTEXT, 0, null_mut(), &mut 0))
            .unwrap();
    }
    unsafe extern "system" fn linked(program: cl_program, sender: *mut c_void) {
        Box::<Sender>::from_raw(sender.cast()).send(clRetainProgram(program)).unwrap();
    }
    for setup in real_drivers() {
        // That is the driver's own answer.
        let in_callback = if setup.has(Runtime::Intel) { CL_INVALID_EVENT } else { CL_SUCCESS };
        is_not_accused(setup, |lab| unsafe {
            let (sender, receiver) = mpsc::channel::<cl_int>();
            let user_data = || Box::into_raw(Box::new(sender.clone())).cast();
            let (gate, mut event) = (clCreateUserEvent(lab.context, null_mut()), null_mut());
            clEnqueueMarkerWithWaitList(lab.queue, 1, &gate, &mut event);
            assert_eq!(
                [clSetEventCallback(event, CL_COMPLETE, Some(ended), user_data()), clReleaseEvent(event)],
                [0; 2]
            );
            assert_eq!([clSetUserEventStatus(gate, CL_COMPLETE), clReleaseEvent(gate), clFinish(lab.queue)], [0; 3]);
            assert_eq!(receiver.recv(), Ok(in_callback));

            let part = lab.source(KERNELS);
            assert_eq!(clCompileProgram(part, 0, null(), null(), 0, null(), null_mut(), None, null_mut()), CL_SUCCESS);
            // The linked program is likely to get this address.
            clReleaseProgram(lab.source(KERNELS));
            let whole = clLinkProgram(lab.context, 0, null(), null(), 1, &part, Some(linked), user_data(), null_mut());
            assert_eq!(receiver.recv(), Ok(CL_SUCCESS));
            assert_eq!([whole, whole, part].map(|program| clReleaseProgram(program)), [0; 3]);
        });
    }
}

#[test]
fn a_program_that_was_built_with_a_callback_still_dies() {
    extern "system" fn built(_: cl_program, sender: *mut c_void) {
        unsafe { &*sender.cast::<mpsc::Sender<()>>() }.send(()).unwrap();
    }
    on_real_drivers(|lab| unsafe {
        let (program, (mut sender, receiver)) = (lab.source(KERNELS), mpsc::channel::<()>());
        assert_eq!(clBuildProgram(program, 0, null(), null(), Some(built), (&raw mut sender).cast()), CL_SUCCESS);
        assert_eq!((receiver.recv(), clReleaseProgram(program)), (Ok(()), CL_SUCCESS));
        says!(clRetainProgram(program) => CL_INVALID_PROGRAM, "a dead cl_program");
    });
}

/// Releases every `step`th of some buffers, and uses as many new ones that the layer has not seen made.
unsafe fn use_unseen_buffers(lab: Lab, step: usize) {
    let seen = [(); 64].map(|()| lab.buffer(64));
    let (dead, kept): (Vec<_>, Vec<_>) = (0..seen.len()).partition(|index| index % step == 0);
    dead.iter().for_each(|index| assert_eq!(clReleaseMemObject(seen[*index]), CL_SUCCESS));
    let create = driver(lab.context).clCreateBuffer.unwrap();
    let unseen = [(); 64].map(|()| create(lab.context, CL_MEM_READ_WRITE, 64, null_mut(), null_mut()));
    assert!(unseen.iter().any(|buffer| seen.contains(buffer)), "the driver used no address again");
    for buffer in unseen.into_iter().chain(kept.into_iter().map(|index| seen[index])) {
        assert_eq!([lab.read(buffer, 0, &mut [0; 4]), clReleaseMemObject(buffer)], [0; 2]);
    }
}

#[test]
fn an_object_made_behind_the_layer_is_not_refused_at_a_dead_one_s_address() {
    // The program has a function that the layer does not know, and which might make anything.
    is_not_accused(test_driver(""), |lab| unsafe {
        assert!(!clGetExtensionFunctionAddressForPlatform(lab.platform, c"clTakeRecordTEST".as_ptr()).is_null());
        use_unseen_buffers(lab, 1);
    });
    // With no such sign, the layer goes by the memory: `free` overwrites the start of a block between two in use.
    for setup in Setup::each(&[Runtime::Pocl, Runtime::Oclgrind]) {
        is_not_accused(setup, |lab| unsafe { use_unseen_buffers(lab, 4) });
    }
}

#[test]
fn an_object_made_behind_the_layer_keeps_its_context_alive() {
    for setup in Setup::each(&[Runtime::Pocl]) {
        is_not_accused(setup, |_| unsafe {
            let lab @ Lab { context, .. } = Lab::open();
            let buffer = driver(context).clCreateBuffer.unwrap()(context, 0, 4, null_mut(), null_mut());
            lab.close();
            assert_eq!(clGetMemObjectInfo(buffer, CL_MEM_CONTEXT, 0, null_mut(), &mut 0), CL_SUCCESS);
            assert_eq!([clRetainContext(context), clReleaseContext(context), clReleaseMemObject(buffer)], [0; 3]);
        });
    }
}

#[test]
fn refusing_can_be_turned_off() {
    output(test_driver("").env("TRACE_LAYER_REFUSE", "0"), |lab| unsafe {
        let buffer = lab.buffer(4);
        driver(buffer).clRetainMemObject.unwrap()(buffer);
        clReleaseMemObject(buffer);
        let (status, lines) = hear(|| lab.read(buffer, 0, &mut [0; 4]));
        assert!(status == CL_SUCCESS && lines[0].contains("should be refused with CL_INVALID_MEM_OBJECT"), "{lines:?}");
        assert_eq!(hear(|| clReleaseMemObject(buffer)).1.len(), 1);
    });
}
