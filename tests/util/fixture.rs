//! A context and a queue on the first device, and short ways to make objects in it.

use std::ffi::{CStr, c_char};
use std::ptr::{null, null_mut};
use std::time::{Duration, Instant};
use std::{fs, mem, thread};

use opencl_sys::callback::{Kind, Message, Receiver};
use opencl_sys::*;
pub use test_support::test_driver;
use test_support::{Runtime, Setup, on_each};

pub const PATIENCE: Duration = Duration::from_secs(30);

/// Calls a function whose last argument is `errcode_ret`, and wants success.
macro_rules! create {
    ($($function:ident).+($($argument:expr),*)) => {{
        let mut status = CL_SUCCESS;
        let object = $($function).+($($argument,)* &mut status);
        assert_eq!(status, CL_SUCCESS, stringify!($($function).+));
        object
    }};
}
pub(crate) use create;

#[track_caller]
pub fn ok(status: cl_int) {
    assert_eq!(error_name(status), Some("CL_SUCCESS"));
}

/// Ends a user event. Clover sets a failure and then reports it as the call's own.
#[track_caller]
pub unsafe fn end(event: cl_event, status: cl_int) {
    let returned = clSetUserEventStatus(event, status);
    if status == CL_COMPLETE || returned != CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST {
        ok(returned);
    }
}

pub fn on_each_runtime(body: impl Fn(&Setup, Fixture)) {
    let limited = |setup: Setup| setup.time_limit(2 * PATIENCE);
    let setups = Setup::each(Runtime::ALL).into_iter().map(limited);
    on_each(setups, |setup| body(setup, Fixture::new()));
}

pub fn on_test_driver(options: &str, body: impl FnOnce(Fixture)) {
    test_driver(options).run(|| body(Fixture::new()));
}

/// Registers commands that wait for a gate, then lets `open` end it. Oclgrind's flush runs the queue
/// to its end, so there the registration needs a thread of its own.
pub fn register_behind_gate(setup: &Setup, register: impl FnOnce(), open: impl FnOnce()) {
    struct OfHandles<F>(F);
    unsafe impl<F> Send for OfHandles<F> {}

    if !setup.has(Runtime::Oclgrind) {
        register();
        return open();
    }
    let register = OfHandles(register);
    thread::scope(|scope| {
        scope.spawn(move || { register }.0());
        open();
    });
}

/// No thread gets the stack that this makes the default, so the harness runs the test on the main thread.
pub fn without_default_threads(setup: Setup) -> Setup {
    setup.env("RUST_MIN_STACK", (isize::MAX / 2).to_string()).env("RUST_TEST_THREADS", "1")
}

pub fn thread_names() -> Vec<String> {
    let name = |task: fs::DirEntry| fs::read_to_string(task.path().join("comm")).ok();
    fs::read_dir("/proc/self/task").unwrap().flatten().filter_map(name).collect()
}

#[track_caller]
pub fn eventually(condition: impl Fn() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < PATIENCE, "it never came true");
        thread::sleep(Duration::from_millis(1));
    }
}

#[track_caller]
pub fn next<T>(receiver: &Receiver<T>) -> Message<T> {
    receiver.recv_timeout(PATIENCE).expect("a message")
}

#[track_caller]
pub fn next_status<T>(receiver: &Receiver<T>) -> (T, cl_int) {
    let message = next(receiver);
    match message.kind {
        Kind::Status { status, .. } => (message.tag, status),
        other => panic!("{other:?}"),
    }
}

#[derive(Clone, Copy)]
pub struct Fixture {
    pub platform: cl_platform_id,
    pub device: cl_device_id,
    pub context: cl_context,
    pub queue: cl_command_queue,
}

unsafe impl Send for Fixture {}
unsafe impl Sync for Fixture {}

impl Fixture {
    /// The context has all of the platform's devices.
    pub fn new() -> Self {
        unsafe {
            let platform = info::platforms().unwrap()[0];
            let devices = info::devices(platform, CL_DEVICE_TYPE_ALL).unwrap();
            let (device, count) = (devices[0], devices.len() as cl_uint);
            let context = create!(clCreateContext(null(), count, devices.as_ptr(), None, null_mut()));
            let queue = create!(clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE));
            Self { platform, device, context, queue }
        }
    }

    pub unsafe fn release(self) {
        ok(clReleaseCommandQueue(self.queue));
        ok(clReleaseContext(self.context));
    }

    pub unsafe fn is_at_least(self, major: cl_uint, minor: cl_uint) -> bool {
        device_version(self.device).unwrap() >= CL_MAKE_VERSION(major, minor, 0)
    }

    pub unsafe fn buffer<T>(self, values: &[T]) -> cl_mem {
        let (size, data) = (size_of_val(values), values.as_ptr().cast_mut().cast());
        create!(clCreateBuffer(self.context, CL_MEM_COPY_HOST_PTR, size, data))
    }

    pub unsafe fn read<const N: usize>(self, buffer: cl_mem) -> [cl_uint; N] {
        let mut values = [0; N];
        let (size, data) = (size_of_val(&values), values.as_mut_ptr().cast());
        ok(clEnqueueReadBuffer(self.queue, buffer, CL_TRUE, 0, size, data, 0, null(), null_mut()));
        values
    }

    /// Enqueues a write to the buffer's first `cl_uint`, and does not flush.
    pub unsafe fn write(self, buffer: cl_mem, value: &'static cl_uint, after: Option<cl_event>) -> cl_event {
        let (mut event, data) = (null_mut(), std::ptr::from_ref(value).cast());
        let (count, list) = after.as_ref().map_or((0, null()), |gate| (1, &raw const *gate));
        ok(clEnqueueWriteBuffer(self.queue, buffer, CL_FALSE, 0, 4, data, count, list, &mut event));
        event
    }

    pub unsafe fn user_event(self) -> cl_event {
        create!(clCreateUserEvent(self.context))
    }

    pub unsafe fn program(self, source: &CStr) -> cl_program {
        create!(clCreateProgramWithSource(self.context, 1, &mut source.as_ptr(), null()))
    }

    pub unsafe fn kernel(self, source: &CStr, options: &CStr, name: &CStr) -> cl_kernel {
        let program = self.program(source);
        ok(clBuildProgram(program, 0, null(), options.as_ptr(), None, null_mut()));
        create!(clCreateKernel(program, name.as_ptr()))
    }

    pub unsafe fn run_once(self, kernel: cl_kernel) {
        ok(clEnqueueNDRangeKernel(self.queue, kernel, 1, null(), &1, &1, 0, null(), null_mut()));
    }

    /// A program from one binary for each device.
    pub unsafe fn program_of(self, binaries: &[&[u8]]) -> cl_program {
        let devices = info::context(self.context, info::CL_CONTEXT_DEVICES).unwrap();
        let sizes: Vec<_> = binaries.iter().map(|binary| binary.len()).collect();
        let mut starts: Vec<_> = binaries.iter().map(|binary| binary.as_ptr()).collect();
        create!(clCreateProgramWithBinary(
            self.context,
            sizes.len() as cl_uint,
            devices.as_ptr(),
            sizes.as_ptr(),
            starts.as_mut_ptr(),
            null_mut()
        ))
    }

    /// The calls that the test driver has had since this was last asked.
    pub unsafe fn take_record(self) -> String {
        type Take = unsafe extern "system" fn(cl_platform_id) -> *const c_char;
        let name = c"clTakeRecordTEST".as_ptr();
        let take = clGetExtensionFunctionAddressForPlatform(self.platform, name);
        let record = mem::transmute::<*mut _, Option<Take>>(take).unwrap()(self.platform);
        let calls = CStr::from_ptr(record).to_str().unwrap().split_whitespace();
        let calls: Vec<_> = calls.filter(|call| !call.starts_with("clGetExtension")).collect();
        calls.join(" ")
    }
}
