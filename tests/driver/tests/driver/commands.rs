//! The kernel, images, and the order in which commands run.

use crate::harness::*;
use opencl_sys::*;
use std::ffi::c_void;
use std::ptr::{null, null_mut};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use test_support::{Loader, has_program, on_each, with_each_loader};

unsafe fn context_and_queue(flags: cl_command_queue_properties) -> (cl_context, cl_command_queue) {
    let device = first_device().1;
    let context = new_context(device);
    (context, create!(clCreateCommandQueue(context, device, flags)).unwrap())
}

unsafe fn status(event: cl_event) -> cl_int {
    info!(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS) as cl_int)[0]
}

/// Enqueues a write of `value` to the buffer's start.
unsafe fn write(queue: cl_command_queue, buffer: cl_mem, value: &'static u32, after: Option<&cl_event>) -> cl_event {
    let (count, list) = after.map_or((0, null()), |event| (1, event));
    let (value, mut event) = (std::ptr::from_ref(value).cast(), null_mut());
    assert_eq!(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, 4, value, count, list, &mut event), CL_SUCCESS);
    event
}

unsafe fn read<const N: usize>(queue: cl_command_queue, buffer: cl_mem) -> [u32; N] {
    let mut values = [0; N];
    let target = values.as_mut_ptr().cast();
    assert_eq!(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4 * N, target, 0, null(), null_mut()), CL_SUCCESS);
    values
}

#[test]
fn the_kernel_adds_however_the_driver_is_reached() {
    let mut setups = with_each_loader(["", "icd2", "version=1.0"].map(test_driver));
    setups.extend(test_driver("icd2-pure").with_loader(Loader::Khronos));
    setups.push(without_loader("no-icd"));
    on_each(setups, |_| unsafe {
        let (context, queue) = context_and_queue(0);
        let (device, name) = (first_device().1, c"add_constant");
        let (length, mut binary) = (name.count_bytes(), name.as_ptr().cast());
        let program =
            create!(clCreateProgramWithBinary(context, 1, &device, &length, &mut binary, null_mut())).unwrap();
        assert_eq!(create!(clCreateKernel(program, name.as_ptr())), Err(CL_INVALID_PROGRAM_EXECUTABLE));
        assert_eq!(clBuildProgram(program, 0, null(), null(), None, null_mut()), CL_SUCCESS);
        let kernel = create!(clCreateKernel(program, name.as_ptr())).unwrap();
        let launch =
            |first, count| clEnqueueNDRangeKernel(queue, kernel, 1, &first, &count, null(), 0, null(), null_mut());
        assert_eq!(launch(0, 4), CL_INVALID_KERNEL_ARGS);
        let (buffer, amount) = (new_buffer(context, &[1, 2, 3, 4]), 10_u32);
        assert_eq!(clSetKernelArg(kernel, 0, size_of::<cl_mem>(), (&raw const buffer).cast()), CL_SUCCESS);
        assert_eq!(clSetKernelArg(kernel, 1, 4, (&raw const amount).cast()), CL_SUCCESS);
        assert_eq!([launch(1, 2), launch(1, 4)], [CL_SUCCESS, CL_INVALID_GLOBAL_WORK_SIZE]);
        assert_eq!(read(queue, buffer), [1, 12, 13, 4]);
    });
}

#[test]
fn it_admits_to_having_no_compiler() {
    test_driver("").run(|| unsafe {
        let device = first_device().1;
        assert_eq!(info!(clGetDeviceInfo(device, CL_DEVICE_COMPILER_AVAILABLE) as cl_bool), [CL_FALSE]);
        let mut source = c"kernel void k() {}".as_ptr();
        let program = create!(clCreateProgramWithSource(new_context(device), 1, &mut source, null())).unwrap();
        assert_eq!(clBuildProgram(program, 0, null(), null(), None, null_mut()), CL_COMPILER_NOT_AVAILABLE);
    });
}

#[test]
fn part_of_a_padded_image_is_read_back() {
    test_driver("version=1.1").run(|| unsafe {
        let (context, queue) = context_and_queue(0);
        let format = cl_image_format { image_channel_order: CL_RG, image_channel_data_type: CL_UNSIGNED_INT8 };
        let mut bytes = Vec::from_iter(0..48_u8);
        let host = bytes.as_mut_ptr().cast();
        let image = create!(clCreateImage3D(context, CL_MEM_COPY_HOST_PTR, &format, 3, 2, 2, 8, 24, host)).unwrap();
        let (origin, region, mut part) = ([1, 1, 0], [2, 1, 2], [0_u8; 8]);
        let target = part.as_mut_ptr().cast();
        let status = clEnqueueReadImage(
            queue,
            image,
            CL_TRUE,
            origin.as_ptr(),
            region.as_ptr(),
            0,
            0,
            target,
            0,
            null(),
            null_mut(),
        );
        assert_eq!((status, part), (CL_SUCCESS, [10, 11, 12, 13, 34, 35, 36, 37]));
    });
}

#[test]
fn a_long_chain_in_order_waits_for_its_user_event() {
    test_driver("").run(|| unsafe {
        let (context, queue) = context_and_queue(0);
        let (buffer, gate) = (new_buffer(context, &[0]), create!(clCreateUserEvent(context)).unwrap());
        write(queue, buffer, &1, Some(&gate));
        (0..50_000).for_each(|_| assert_eq!(clEnqueueBarrier(queue), CL_SUCCESS));
        let last = write(queue, buffer, &2, None);
        assert_eq!(status(last), CL_SUBMITTED);
        assert_eq!(clSetUserEventStatus(gate, CL_COMPLETE), CL_SUCCESS);
        assert_eq!(clSetUserEventStatus(gate, CL_COMPLETE), CL_INVALID_OPERATION);
        assert_eq!(read(queue, buffer), [2]);
    });
}

#[test]
fn out_of_order_only_wait_lists_and_barriers_hold_commands_back() {
    test_driver("").run(|| unsafe {
        let (context, queue) = context_and_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
        let (buffer, gate) = (new_buffer(context, &[0]), create!(clCreateUserEvent(context)).unwrap());
        let (held, mut marker) = (write(queue, buffer, &1, Some(&gate)), null_mut());
        assert_eq!(clEnqueueMarker(queue, &mut marker), CL_SUCCESS);
        let free = write(queue, buffer, &2, None);
        assert_eq!(clEnqueueBarrier(queue), CL_SUCCESS);
        let barred = write(queue, buffer, &3, None);
        let statuses = || [held, marker, free, barred].map(|event| status(event));
        assert_eq!(statuses(), [CL_SUBMITTED, CL_SUBMITTED, CL_COMPLETE, CL_SUBMITTED]);
        assert_eq!(clSetUserEventStatus(gate, -99), CL_SUCCESS);
        assert_eq!(statuses(), [CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, CL_COMPLETE, CL_COMPLETE, CL_COMPLETE]);
        assert_eq!(read(queue, buffer), [3]);
    });
}

static CALLBACKS: AtomicUsize = AtomicUsize::new(0);

unsafe extern "system" fn count_event(_: cl_event, _: cl_int, _: *mut c_void) {
    CALLBACKS.fetch_add(1, SeqCst);
}

unsafe extern "system" fn count_context(_: cl_context, _: *mut c_void) {
    CALLBACKS.fetch_add(1, SeqCst);
}

/// Every event holds its context, so the context's end shows that no event is left.
unsafe fn race_events(rounds: usize) {
    let (context, queue) = context_and_queue(0);
    let handles = (context as usize, queue as usize);
    let round = move || {
        let (gate, mut marker) = (create!(clCreateUserEvent(handles.0 as _)).unwrap(), null_mut());
        assert_eq!(clEnqueueMarkerWithWaitList(handles.1 as _, 1, &gate, &mut marker), CL_SUCCESS);
        clSetEventCallback(marker, CL_COMPLETE, Some(count_event), null_mut());
        clSetUserEventStatus(gate, CL_COMPLETE);
        assert_eq!([clReleaseEvent(gate), clReleaseEvent(marker)], [CL_SUCCESS; 2]);
    };
    let threads = [(); 8].map(|()| std::thread::spawn(move || (0..rounds / 8).for_each(|_| round())));
    threads.into_iter().for_each(|thread| thread.join().unwrap());
    assert_eq!(CALLBACKS.swap(0, SeqCst), rounds);
    clSetContextDestructorCallback(context, Some(count_context), null_mut());
    assert_eq!([clReleaseCommandQueue(queue), clReleaseContext(context)], [CL_SUCCESS; 2]);
    assert_eq!(CALLBACKS.load(SeqCst), 1);
}

#[test]
fn events_from_eight_threads_call_back_once_and_leave_nothing() {
    test_driver("").run(|| unsafe { race_events(100_000) });
    if has_program("valgrind") {
        let valgrind =
            ["valgrind", "--error-exitcode=9", "--leak-check=full", "--errors-for-leak-kinds=definite,indirect"];
        without_loader("").wrapper(valgrind).run(|| unsafe { race_events(400) });
    }
}

#[test]
fn silent_callbacks_skips_failed_and_finished_events() {
    for (options, expected) in [("", 3), ("silent-callbacks", 1)] {
        test_driver(options).run(|| unsafe {
            let context = new_context(first_device().1);
            let [done, failing, normal] = [(); 3].map(|()| create!(clCreateUserEvent(context)).unwrap());
            clSetUserEventStatus(done, CL_COMPLETE);
            for event in [done, failing, normal] {
                clSetEventCallback(event, CL_COMPLETE, Some(count_event), null_mut());
            }
            clSetUserEventStatus(failing, -1);
            clSetUserEventStatus(normal, CL_COMPLETE);
            assert_eq!(CALLBACKS.load(SeqCst), expected);
        });
    }
}
