//! A context and a queue under the layer, and a way to hear what the layer says of one call.

use crate::{CLEAN, findings, traced};
use opencl_sys::*;
use std::ffi::CStr;
use std::fs;
use std::ptr::{null, null_mut};
use test_support::{Runtime, Setup, Status, cdylib};

pub const KERNELS: &CStr = c"
    kernel void scale(global float *values, float factor) { values[get_global_id(0)] *= factor; }
    kernel void store(global ulong *target, ulong value, local int *scratch) { *target = value; }
    kernel __attribute__((reqd_work_group_size(4, 1, 1))) void in_fours(int unused) {}
    kernel void look(read_only image2d_t image, sampler_t sampler, global float4 *pixel) {
        *pixel = read_imagef(image, sampler, (int2)(0, 0));
    }";

/// The runtimes that each mistake is made on.
pub fn real_drivers() -> Vec<Setup> {
    Setup::each(&[Runtime::Pocl, Runtime::Intel, Runtime::Nvidia])
}

#[derive(Clone, Copy)]
pub struct Lab {
    pub platform: cl_platform_id,
    pub device: cl_device_id,
    pub context: cl_context,
    pub queue: cl_command_queue,
}

// SAFETY: OpenCL's objects may be used from any thread.
unsafe impl Sync for Lab {}

impl Lab {
    pub unsafe fn open() -> Self {
        let mut platform = null_mut();
        assert_eq!(clGetPlatformIDs(1, &mut platform, null_mut()), CL_SUCCESS);
        Self::on(platform)
    }

    pub unsafe fn on(platform: cl_platform_id) -> Self {
        let mut device = null_mut();
        assert_eq!(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &mut device, null_mut()), CL_SUCCESS);
        let context = clCreateContext(null(), 1, &device, None, null_mut(), null_mut());
        Self { platform, device, context, queue: clCreateCommandQueue(context, device, 0, null_mut()) }
    }

    pub unsafe fn close(self) {
        assert_eq!([clFinish(self.queue), clReleaseCommandQueue(self.queue), clReleaseContext(self.context)], [0; 3]);
    }

    pub unsafe fn is_nvidia(self) -> bool {
        let mut vendor: cl_uint = 0;
        clGetDeviceInfo(self.device, CL_DEVICE_VENDOR_ID, size_of_val(&vendor), (&raw mut vendor).cast(), null_mut());
        vendor == 0x10de
    }

    pub unsafe fn buffer(self, size: usize) -> cl_mem {
        made(clCreateBuffer(self.context, CL_MEM_READ_WRITE, size, null_mut(), null_mut()))
    }

    /// With four bytes in a pixel.
    pub unsafe fn image(self, width: usize, height: usize) -> cl_mem {
        made(clCreateImage(self.context, CL_MEM_READ_WRITE, &RGBA, &plane(width, height), null_mut(), null_mut()))
    }

    pub unsafe fn source(self, source: &CStr) -> cl_program {
        made(clCreateProgramWithSource(self.context, 1, &mut source.as_ptr(), null(), null_mut()))
    }

    /// [`KERNELS`], built with options that do not ask for their arguments' names.
    pub unsafe fn program(self) -> cl_program {
        let program = self.source(KERNELS);
        assert_eq!(build(program, c"-DUNUSED=1"), CL_SUCCESS);
        program
    }

    /// The binary comes from a build that the layer has not touched.
    pub unsafe fn program_from_binary(self) -> cl_program {
        let (program, mut size) = (self.source(KERNELS), 0_usize);
        let untouched = driver(program).clBuildProgram.unwrap();
        assert_eq!(untouched(program, 0, null(), c"-DUNUSED=1".as_ptr(), None, null_mut()), CL_SUCCESS);
        clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, size_of_val(&size), (&raw mut size).cast(), null_mut());
        let mut binary = vec![0_u8; size];
        let mut start = binary.as_mut_ptr().cast_const();
        clGetProgramInfo(program, CL_PROGRAM_BINARIES, size_of_val(&start), (&raw mut start).cast(), null_mut());
        let loaded =
            clCreateProgramWithBinary(self.context, 1, &self.device, &size, &mut start, null_mut(), null_mut());
        assert_eq!(build(loaded, c"-DUNUSED=1"), CL_SUCCESS);
        loaded
    }

    pub unsafe fn linked_program(self) -> cl_program {
        let part = self.source(KERNELS);
        assert_eq!(clCompileProgram(part, 0, null(), null(), 0, null(), null_mut(), None, null_mut()), CL_SUCCESS);
        made(clLinkProgram(self.context, 1, &self.device, c"".as_ptr(), 1, &part, None, null_mut(), null_mut()))
    }

    pub unsafe fn kernels<const N: usize>(self, names: [&CStr; N]) -> [cl_kernel; N] {
        let program = self.program();
        let kernels = names.map(|name| made(clCreateKernel(program, name.as_ptr(), null_mut())));
        clReleaseProgram(program);
        kernels
    }

    pub unsafe fn launch(self, kernel: cl_kernel, global: &[usize], local: &[usize]) -> cl_int {
        let (dimensions, local) = (global.len() as cl_uint, if local.is_empty() { null() } else { local.as_ptr() });
        clEnqueueNDRangeKernel(self.queue, kernel, dimensions, null(), global.as_ptr(), local, 0, null(), null_mut())
    }

    pub unsafe fn read(self, buffer: cl_mem, offset: usize, target: &mut [u8]) -> cl_int {
        let (size, target) = (target.len(), target.as_mut_ptr().cast());
        clEnqueueReadBuffer(self.queue, buffer, CL_TRUE, offset, size, target, 0, null(), null_mut())
    }
}

#[track_caller]
fn made<T>(object: *mut T) -> *mut T {
    assert!(!object.is_null());
    object
}

/// The table that an object starts with. Calls through it bypass the loader and the layer.
pub unsafe fn driver<T>(object: *mut T) -> &'static cl_icd_dispatch {
    &**object.cast::<*const cl_icd_dispatch>()
}

/// Does what a loader does, and returns the layer's functions.
pub unsafe fn layer_over(next: &cl_icd_dispatch) -> &'static cl_icd_dispatch {
    let library = libloading::Library::new(cdylib("trace_layer")).unwrap();
    let (slots, mut layer) = (size_of_val(next) / size_of::<usize>(), null());
    library.get::<clInitLayer_t>(b"clInitLayer").unwrap()(slots as cl_uint, next, &mut 0, &mut layer);
    std::mem::forget(library);
    &*layer
}

pub const RGBA: cl_image_format =
    cl_image_format { image_channel_order: CL_RGBA, image_channel_data_type: CL_UNORM_INT8 };

pub fn plane(image_width: usize, image_height: usize) -> cl_image_desc {
    cl_image_desc { image_type: CL_MEM_OBJECT_IMAGE2D, image_width, image_height, ..Default::default() }
}

pub unsafe fn build(program: cl_program, options: &CStr) -> cl_int {
    clBuildProgram(program, 0, null(), options.as_ptr(), None, null_mut())
}

pub unsafe fn set<T>(kernel: cl_kernel, index: cl_uint, value: T) -> cl_int {
    clSetKernelArg(kernel, index, size_of::<T>(), (&raw const value).cast())
}

/// The status of a function that returns a pointer, which must be null.
pub fn status<T>(call: impl FnOnce(*mut cl_int) -> *mut T) -> cl_int {
    let mut status = CL_SUCCESS;
    assert!(call(&mut status).is_null());
    status
}

/// All that a process writes that runs `body` under the layer.
#[track_caller]
pub fn output(setup: Setup, body: impl FnOnce(Lab)) -> String {
    let setup = traced(setup);
    let outcome = setup.outcome(|| unsafe {
        let lab = Lab::open();
        body(lab);
        lab.close();
    });
    assert_eq!(outcome.status, Status::Passed, "{setup}: {outcome}");
    outcome.output
}

#[track_caller]
pub fn on_real_drivers(body: impl Fn(Lab)) {
    real_drivers().into_iter().for_each(|setup| drop(output(setup, &body)));
}

/// Checks that the layer finds nothing to say about `body`.
#[track_caller]
pub fn is_not_accused(setup: Setup, body: impl FnOnce(Lab)) {
    let output = output(setup.clone(), body);
    assert_eq!(findings(&output), CLEAN, "{setup}: {output}");
}

/// The layer's lines during `call`, without their prefix. In a body, standard error is a file.
pub fn hear<R>(call: impl FnOnce() -> R) -> (R, Vec<String>) {
    let written = || fs::read("/proc/self/fd/2").unwrap();
    let start = written().len();
    let result = call();
    let text = String::from_utf8_lossy(&written()[start..]).into_owned();
    (result, text.lines().filter_map(|line| Some(line.split_once("trace-layer: ")?.1.to_owned())).collect())
}

/// `says!(call => statuses, "text with {values}", ..)`: the call gives one of these statuses, and the
/// layer writes one line, which names that status and has each text.
macro_rules! says {
    ($call:expr => $statuses:pat $(, $fact:literal)+) => {{
        let (status, lines) = $crate::lab::hear(|| $call);
        assert!(matches!(status, $statuses), "status {status}, {lines:?}");
        assert_eq!(lines.len(), 1, "{lines:?}");
        for fact in [format!(" with {}: ", error_name(status).unwrap()), $(format!($fact)),+] {
            assert!(lines[0].contains(&fact), "no {fact:?} in {:?}", lines[0]);
        }
    }};
}
pub(crate) use says;
