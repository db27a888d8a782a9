//! The objects that most tests start from.

use std::ptr::{null, null_mut};

use opencl_sys::*;

pub const RGBA8: cl_image_format =
    cl_image_format { image_channel_order: CL_RGBA, image_channel_data_type: CL_UNORM_INT8 };

pub fn platforms() -> Vec<cl_platform_id> {
    list(|room, ids, count| unsafe { clGetPlatformIDs(room, ids, count) })
}

pub fn devices(platform: cl_platform_id) -> Vec<cl_device_id> {
    list(|room, ids, count| unsafe { clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, room, ids, count) })
}

fn list<T>(ask: impl Fn(cl_uint, *mut *mut T, *mut cl_uint) -> cl_int) -> Vec<*mut T> {
    let (mut handles, mut count) = (vec![null_mut(); 16], 0);
    assert_eq!(ask(16, handles.as_mut_ptr(), &mut count), CL_SUCCESS);
    handles.truncate(count as usize);
    handles
}

/// Calls a function that returns its status, which must be success.
macro_rules! succeed {
    ($call:expr) => {{
        #[allow(unused_unsafe)]
        let status = unsafe { $call };
        assert_eq!(opencl_sys::error_name(status), Some("CL_SUCCESS"), "{}", stringify!($call));
    }};
}

/// Calls a function whose last parameter is `errcode_ret`: its result, or its status.
macro_rules! create {
    ($($function:ident).+($($argument:expr),* $(,)?)) => {{
        let mut status = 1;
        #[allow(unused_unsafe)]
        let result = unsafe { $($function).+($($argument,)* &mut status) };
        assert_eq!(result.is_null(), status != opencl_sys::CL_SUCCESS, "status {status}");
        if result.is_null() { Err(status) } else { Ok(result) }
    }};
}

/// Calls a `clGet*Info` function for an answer of a fixed size.
macro_rules! query {
    ($type:ty: $function:ident($($argument:expr),*)) => {{
        let mut answer = std::mem::MaybeUninit::<$type>::zeroed();
        let (size, no_size) = (size_of::<$type>(), std::ptr::null_mut());
        #[allow(unused_unsafe)]
        unsafe {
            assert_eq!($function($($argument,)* size, answer.as_mut_ptr().cast(), no_size), 0);
            answer.assume_init()
        }
    }};
}

/// A context and a queue on a platform's first device. They last as long as the test's process.
#[derive(Clone, Copy)]
pub struct Session {
    pub platform: cl_platform_id,
    pub device: cl_device_id,
    pub context: cl_context,
    pub queue: cl_command_queue,
}

impl Session {
    pub fn on(platform: cl_platform_id) -> Self {
        let device = devices(platform)[0];
        let properties = [CL_CONTEXT_PLATFORM, platform as cl_context_properties, 0];
        let context = create!(clCreateContext(properties.as_ptr(), 1, &device, None, null_mut())).unwrap();
        let queue = create!(clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE)).unwrap();
        Self { platform, device, context, queue }
    }

    pub fn first() -> Self {
        Self::on(platforms()[0])
    }

    pub fn buffer(&self, size: usize) -> cl_mem {
        create!(clCreateBuffer(self.context, CL_MEM_READ_WRITE, size, null_mut())).unwrap()
    }

    /// A program with the kernel `twice`, which doubles a buffer of `uint`; not built yet.
    pub fn source_program(&self) -> Result<cl_program, cl_int> {
        let mut source = c"kernel void twice(global uint *x) { x[get_global_id(0)] *= 2; }".as_ptr();
        create!(clCreateProgramWithSource(self.context, 1, &mut source, null()))
    }

    /// That kernel, or on the test driver, which has no compiler, its `add_constant`.
    pub fn kernel(&self) -> cl_kernel {
        let (context, device) = (self.context, self.device);
        let program = match query!(cl_bool: clGetDeviceInfo(device, CL_DEVICE_COMPILER_AVAILABLE)) {
            CL_TRUE => self.source_program(),
            _ => {
                let (mut binary, length) = (c"add_constant".as_ptr().cast(), "add_constant".len());
                create!(clCreateProgramWithBinary(context, 1, &device, &length, &mut binary, null_mut()))
            }
        };
        let (program, mut kernel) = (program.unwrap(), null_mut());
        succeed!(clBuildProgram(program, 0, null(), c"".as_ptr(), None, null_mut()));
        succeed!(clCreateKernelsInProgram(program, 1, &mut kernel, null_mut()));
        kernel
    }

    /// The name of the device's built-in kernel, or an empty one.
    pub fn built_in_kernel(&self) -> [std::ffi::c_char; 256] {
        let mut name = [0; 256];
        let room = name.as_mut_ptr().cast();
        unsafe { clGetDeviceInfo(self.device, CL_DEVICE_BUILT_IN_KERNELS, 255, room, null_mut()) };
        name
    }
}
