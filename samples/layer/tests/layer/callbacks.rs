//! What a program may do in a callback, or wait for from one, it may also do under the layer.

use crate::lab::*;
use opencl_sys::*;
use std::ffi::{c_char, c_void};
use std::ptr::{null, null_mut};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use test_support::{Runtime, Setup};

type Job = Box<dyn FnOnce()>;

/// Data for a callback that is to run `job`, and where its result arrives.
fn later<R: 'static>(job: impl FnOnce() -> R + 'static) -> (*mut c_void, Receiver<R>) {
    let (sender, receiver) = mpsc::channel();
    (Box::into_raw(Box::<Job>::new(Box::new(move || sender.send(job()).unwrap()))).cast(), receiver)
}

unsafe extern "system" fn run<T>(_: T, job: *mut c_void) {
    Box::<Job>::from_raw(job.cast())();
}

#[track_caller]
fn result<R>(receiver: Receiver<R>) -> R {
    receiver.recv_timeout(Duration::from_secs(10)).expect("the callback did not come")
}

unsafe fn ask_context(context: cl_context) -> cl_int {
    clGetContextInfo(context, CL_CONTEXT_DEVICES, 0, null_mut(), &mut 0)
}

#[test]
fn a_buffer_s_destructor_may_free_its_memory_in_a_released_context() {
    for setup in Setup::each(&[Runtime::Pocl, Runtime::Pocl7, Runtime::Nvidia]) {
        is_not_accused(setup, |_| unsafe {
            let lab @ Lab { context, .. } = Lab::open();
            let memory = clSVMAlloc(context, CL_MEM_READ_WRITE, 4096, 0);
            let buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 4096, memory, null_mut());
            let (job, freed) = later(move || clSVMFree(context, memory));
            assert_eq!(clSetMemObjectDestructorCallback(buffer, Some(run), job), CL_SUCCESS);
            lab.close();
            assert_eq!(clReleaseMemObject(buffer), CL_SUCCESS);
            result(freed);
        });
    }
}

#[test]
fn a_destructor_keeps_the_owner_alive_until_it_has_run_and_its_object_never() {
    for setup in Setup::each(&[Runtime::Pocl]) {
        output(setup, |_| unsafe {
            let lab @ Lab { context, .. } = Lab::open();
            let buffer = lab.buffer(4);
            let (job, asked) = later(move || (ask_context(context), clRetainMemObject(buffer)));
            clSetMemObjectDestructorCallback(buffer, Some(run), job);
            lab.close();
            clReleaseMemObject(buffer);
            assert_eq!(result(asked), (CL_SUCCESS, CL_INVALID_MEM_OBJECT));
            says!(ask_context(context) => CL_INVALID_CONTEXT, "a dead cl_context");
        });
    }
}

#[test]
fn a_context_s_destructor_may_use_its_released_sub_device() {
    for setup in Setup::each(&[Runtime::Pocl7]) {
        is_not_accused(setup.env("POCL_CPU_MAX_CU_COUNT", "2"), |lab| unsafe {
            let (equally, mut parts) = ([CL_DEVICE_PARTITION_EQUALLY, 1, 0], [null_mut(); 2]);
            assert_eq!(clCreateSubDevices(lab.device, equally.as_ptr(), 2, parts.as_mut_ptr(), null_mut()), 0);
            let context = clCreateContext(null(), 1, &parts[0], None, null_mut(), null_mut());
            // A reference that the layer does not see, as a driver has until the callback has run.
            driver(parts[0]).clRetainDevice.unwrap()(parts[0]);
            let (job, asked) = later(move || clGetDeviceInfo(parts[0], CL_DEVICE_NAME, 0, null_mut(), &mut 0));
            assert_eq!(clSetContextDestructorCallback(context, Some(run), job), CL_SUCCESS);
            assert_eq!((parts.map(|part| clReleaseDevice(part)), clReleaseContext(context)), ([0; 2], 0));
            assert_eq!(result(asked), CL_SUCCESS);
        });
    }
}

/// Runs `enqueue`'s command after the release of its queue and context, and checks that it may use the
/// context and that they die afterwards.
unsafe fn outlives_its_queue(enqueue: impl FnOnce(Lab, &cl_event, *mut c_void) -> cl_int) {
    let lab @ Lab { context, queue, .. } = Lab::open();
    let (gate, (open, is_open)) = (clCreateUserEvent(context, null_mut()), mpsc::channel());
    let (job, asked) = later(move || is_open.recv().map(|()| hear(|| ask_context(context))));
    assert_eq!([enqueue(lab, &gate, job), clSetUserEventStatus(gate, CL_COMPLETE), clReleaseEvent(gate)], [0; 3]);
    assert_eq!([clReleaseCommandQueue(queue), clReleaseContext(context)], [0; 2]);
    open.send(()).unwrap();
    assert_eq!(result(asked), Ok((CL_SUCCESS, vec![])));
    // The callback sent its result a moment before it returned.
    let dies = |_| {
        std::thread::sleep(Duration::from_millis(10));
        hear(|| clFlush(queue)).1.iter().any(|line| line.contains("a dead cl_command_queue"))
    };
    assert!((0..1000).any(dies));
}

#[test]
fn a_freeing_callback_and_a_native_kernel_may_use_their_released_context() {
    unsafe extern "system" fn free(_: cl_command_queue, _: cl_uint, _: *mut *mut c_void, job: *mut c_void) {
        run((), job);
    }
    unsafe extern "system" fn native(block: *mut c_void) {
        run((), *block.cast());
    }
    for setup in Setup::each(&[Runtime::Pocl]) {
        output(setup, |_| unsafe {
            // The queue stays safe to ask about, whatever the layer thinks of it.
            let keep = |queue: cl_command_queue| driver(queue).clRetainCommandQueue.unwrap()(queue);
            outlives_its_queue(|Lab { context, queue, .. }, gate, job| {
                let mut memory = clSVMAlloc(context, CL_MEM_READ_WRITE, 64, 0);
                keep(queue) | clEnqueueSVMFree(queue, 1, &mut memory, Some(free), job, 1, gate, null_mut())
            });
            outlives_its_queue(|Lab { queue, .. }, gate, mut job| {
                let (block, size) = ((&raw mut job).cast(), size_of_val(&job));
                keep(queue)
                    | clEnqueueNativeKernel(
                        queue,
                        Some(native),
                        block,
                        size,
                        0,
                        null(),
                        null_mut(),
                        1,
                        gate,
                        null_mut(),
                    )
            });
        });
    }
}

#[test]
fn a_native_kernel_gets_its_arguments_and_its_buffers() {
    static EMPTY_BLOCK: AtomicUsize = AtomicUsize::new(1);
    unsafe extern "system" fn store(block: *mut c_void) {
        let [value, target] = *block.cast::<[usize; 2]>();
        *(target as *mut u8) = value as u8;
    }
    extern "system" fn note(block: *mut c_void) {
        EMPTY_BLOCK.store(block.addr(), SeqCst);
    }
    for setup in Setup::each(&[Runtime::Pocl, Runtime::Intel, Runtime::Oclgrind]) {
        is_not_accused(setup, |lab @ Lab { queue, .. }| unsafe {
            let (buffer, mut stored) = (lab.buffer(1), [0]);
            let mut block = [42, buffer.addr()];
            let (start, size) = (block.as_mut_ptr(), size_of_val(&block));
            let (mut place, none) = (start.add(1).cast_const().cast(), null_mut());
            let statuses = [
                clEnqueueNativeKernel(queue, Some(store), start.cast(), size, 1, &buffer, &mut place, 0, null(), none),
                clEnqueueNativeKernel(queue, Some(note), null_mut(), 0, 0, null(), null_mut(), 0, null(), none),
                lab.read(buffer, 0, &mut stored),
                clReleaseMemObject(buffer),
            ];
            assert_eq!((statuses, stored, EMPTY_BLOCK.load(SeqCst)), ([0; 4], [42], 0));
        });
    }
}

#[test]
fn device_times_delay_no_destructor() {
    for setup in Setup::each(&[Runtime::Pocl, Runtime::Rusticl, Runtime::Nvidia]) {
        let has_context_destructors = !setup.has(Runtime::Rusticl);
        let output = output(setup.env("TRACE_LAYER_DEVICE_TIME", "1"), |_| unsafe {
            let lab @ Lab { context, queue, .. } = Lab::open();
            let (buffer, gate) = (lab.buffer(4), clCreateUserEvent(context, null_mut()));
            let [(for_buffer, buffer_ended), (for_context, context_ended)] = [(); 2].map(|()| later(|| ()));
            assert_eq!(clSetMemObjectDestructorCallback(buffer, Some(run), for_buffer), CL_SUCCESS);
            let write = |buffer, gate: &cl_event| {
                clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, 4, c"abc".as_ptr().cast(), 1, gate, null_mut())
            };
            assert_eq!([write(buffer, &gate), clReleaseMemObject(buffer)], [0; 2]);
            assert_eq!([clSetUserEventStatus(gate, CL_COMPLETE), clFlush(queue)], [0; 2]);
            result(buffer_ended);

            if has_context_destructors {
                assert_eq!(clSetContextDestructorCallback(context, Some(run), for_context), CL_SUCCESS);
            }
            // This is likely to be running still when the program makes its last call.
            let large = lab.buffer(1 << 27);
            let fill = clEnqueueFillBuffer(queue, large, c"".as_ptr().cast(), 1, 0, 1 << 27, 0, null(), null_mut());
            assert_eq!([fill, clReleaseEvent(gate), clReleaseMemObject(large)], [0; 3]);
            match has_context_destructors {
                true => assert_eq!([clReleaseCommandQueue(queue), clReleaseContext(context)], [0; 2]),
                false => return lab.close(),
            }
            result(context_ended);
        });
        assert!(output.contains("4  clEnqueueWriteBuffer\n") && !output.contains("not seen to end"), "{output}");
        assert!(output.ends_with("live objects: 0\n"), "{output}");
    }
}

static NOTIFICATIONS: AtomicUsize = AtomicUsize::new(0);

/// A second context, whose `pfn_notify` counts in [`NOTIFICATIONS`].
unsafe fn listening(lab: Lab) -> Lab {
    extern "system" fn count(_: *const c_char, _: *const c_void, _: usize, _: *mut c_void) {
        NOTIFICATIONS.fetch_add(1, SeqCst);
    }
    Lab { context: clCreateContext(null(), 1, &lab.device, Some(count), null_mut(), null_mut()), ..lab }
}

#[test]
fn a_kernel_with_no_names_takes_no_number_for_a_buffer_and_the_context_hears_nothing() {
    for setup in real_drivers().into_iter().chain(Setup::each(&[Runtime::Pocl7])) {
        output(setup, |lab| unsafe {
            for lab in [lab, listening(lab)] {
                let (dead, live) = (lab.buffer(8), lab.buffer(8));
                clReleaseMemObject(dead);
                for program in [lab.program_from_binary(), lab.linked_program()] {
                    let store = clCreateKernel(program, c"store".as_ptr(), null_mut());
                    says!(set(store, 0, 42_usize) => CL_INVALID_MEM_OBJECT, "argument 0", "\"store\" is 0x2a, no cl_mem");
                    says!(set(store, 0, dead) => CL_INVALID_MEM_OBJECT, "a dead cl_mem");
                    assert_eq!([set(store, 0, live), set(store, 1, 42_u64)], [0; 2]);
                    assert!(hear(|| set(store, 2, 42_u64)).1.iter().all(|line| !line.contains("refused")));
                    let look = clCreateKernel(program, c"look".as_ptr(), null_mut());
                    let sampler = clCreateSampler(lab.context, 0, CL_ADDRESS_NONE, CL_FILTER_NEAREST, null_mut());
                    assert_eq!([set(look, 0, lab.image(4, 4)), set(look, 1, sampler)], [0; 2]);
                }
            }
            assert_eq!(NOTIFICATIONS.load(SeqCst), 0);
        });
    }
}

/// Plays the loader, over a driver that tells the context of each argument that it turns down.
#[test]
fn a_context_hears_of_the_program_s_failures_alone() {
    type Notify = Option<unsafe extern "system" fn(*const c_char, *const c_void, usize, *mut c_void)>;
    static LISTENER: OnceLock<(Notify, usize)> = OnceLock::new();
    unsafe extern "system" fn create(
        properties: *const cl_context_properties,
        count: cl_uint,
        devices: *const cl_device_id,
        notify: Notify,
        data: *mut c_void,
        status: *mut cl_int,
    ) -> cl_context {
        LISTENER.set((notify, data.addr())).unwrap();
        clCreateContext(properties, count, devices, None, null_mut(), status)
    }
    unsafe extern "system" fn set(kernel: cl_kernel, index: cl_uint, size: usize, value: *const c_void) -> cl_int {
        let status = clSetKernelArg(kernel, index, size, value);
        if let Some((Some(notify), data)) = LISTENER.get().filter(|_| status != CL_SUCCESS) {
            notify(c"bad argument".as_ptr(), null(), 0, *data as _);
        }
        status
    }
    unsafe extern "system" fn count(_: *const c_char, _: *const c_void, _: usize, counter: *mut c_void) {
        *counter.cast::<u32>() += 1;
    }
    for setup in Setup::each(&[Runtime::Pocl]) {
        setup.run(|| unsafe {
            let next =
                cl_icd_dispatch { clCreateContext: Some(create), clSetKernelArg: Some(set), ..Default::default() };
            let (lab, layer, mut heard) = (Lab::open(), layer_over(&next), 0_u32);
            let counter = (&raw mut heard).cast();
            let context = layer.clCreateContext.unwrap()(null(), 1, &lab.device, Some(count), counter, null_mut());
            let store = clCreateKernel(Lab { context, ..lab }.linked_program(), c"store".as_ptr(), null_mut());
            let set = |index| layer.clSetKernelArg.unwrap()(store, index, 8, [42_u64].as_ptr().cast());
            assert_eq!(([set(0), set(1)], heard), ([CL_INVALID_MEM_OBJECT, CL_SUCCESS], 0));
            assert_eq!((set(9), heard), (CL_INVALID_ARG_INDEX, 1));
        });
    }
}
