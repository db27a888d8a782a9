//! A well-formed argument for each parameter, by its name. Where a platform cannot make the right
//! kind of object, the nearest live one stands in.

use std::ffi::c_void;
use std::ptr::{null, null_mut};

use opencl_sys::*;

use super::fixture::Fixture;
use super::numbers::number;
use crate::session::{RGBA8, Session};

const UNSET: cl_int = 1;
pub const BYTES: usize = 4096;
#[rustfmt::skip]
pub const SPIR_V: [u32; 42] = [
    0x0723_0203, 0x1_0000, 0, 7, 0,            // the header
    0x2_0011, 4, 0x2_0011, 6, 0x3_000E, 2, 2,  // addresses, kernels, 64 bits
    0x4_000F, 6, 4, b'k' as u32,               // %4 is the kernel `k`
    0x4_0047, 6, 1, 0,                         // %6 is specialization constant 0
    0x2_0013, 1, 0x3_0021, 2, 1,               // void, and void ()
    0x4_0015, 3, 32, 0, 0x4_0032, 3, 6, 1,     // uint, and %6
    0x5_0036, 1, 4, 0, 2,                      // %4,
    0x2_00F8, 5, 0x1_00FD, 0x1_0038,           // which only returns
];

/// Host memory that a call may write.
pub type Room = [u64; BYTES / 8];

/// How a call differs from the usual one.
#[derive(Clone, Copy, Debug)]
#[allow(dead_code, reason = "only the comparison with C varies them")]
pub enum Variation {
    None,
    /// These parameters have this value.
    Set(&'static [&'static str], u64),
    /// The image is of this type.
    Image(cl_mem_object_type),
}

/// The arguments of one call. Its memory objects are new, so no call depends on another.
pub struct Arguments<'a> {
    pub(super) fixture: &'a Fixture,
    variation: Variation,
    pub(super) buffers: [cl_mem; 2],
    pub(super) images: [cl_mem; 2],
    pub(super) shared: Vec<*mut c_void>,
    pub(super) rooms: Vec<(String, Box<Room>)>,
    event: cl_event,
    errcode: Box<cl_int>,
    /// What the other pointer arguments point to.
    kept: Vec<Box<dyn std::any::Any>>,
}

/// Contents that differ for each `seed`.
fn contents(seed: u32) -> [u32; BYTES / 4] {
    std::array::from_fn(|at| seed * 10_000 + at as u32)
}

impl<'a> Arguments<'a> {
    pub fn new(fixture: &'a Fixture, variation: Variation) -> Self {
        let session @ Session { context, queue, .. } = fixture.session;
        let mut event = null_mut();
        let buffers = [1, 2].map(|seed| {
            let (buffer, values) = (session.buffer(BYTES), contents(seed));
            let host = values.as_ptr().cast();
            succeed!(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, BYTES, host, 0, null(), &mut event));
            buffer
        });
        let images = [0, 1].map(|at| {
            let (flags, mut pixels) = (CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, contents(3 + at as u32));
            create!(clCreateImage2D(context, flags, &RGBA8, 4, 4, 0, pixels.as_mut_ptr().cast())).unwrap_or(buffers[at])
        });
        let (shared, rooms, errcode, kept) = (Vec::new(), Vec::new(), Box::new(UNSET), Vec::new());
        Self { fixture, variation, buffers, images, shared, rooms, event, errcode, kept }
    }

    pub fn errcode(&self) -> Option<cl_int> {
        Some(*self.errcode).filter(|status| *status != UNSET)
    }

    pub fn word(&mut self, function: &str, parameter: &str) -> u64 {
        match self.variation {
            Variation::Set(parameters, value) if parameters.contains(&parameter) => return value,
            _ => {}
        }
        let word = self.object(function, parameter).or_else(|| self.pointer(function, parameter));
        let word = word.or_else(|| number(function, parameter));
        let word = word.unwrap_or_else(|| panic!("no argument for {function}({parameter})"));
        // The objects that outlast the call must survive its release.
        match function {
            "clReleaseContext" => succeed!(clRetainContext(word as _)),
            "clReleaseCommandQueue" => succeed!(clRetainCommandQueue(word as _)),
            "clReleaseMemObject" => succeed!(clRetainMemObject(word as _)),
            "clReleaseProgram" => succeed!(clRetainProgram(word as _)),
            "clReleaseKernel" => succeed!(clRetainKernel(word as _)),
            _ => {}
        }
        word
    }

    fn object(&mut self, function: &str, parameter: &str) -> Option<u64> {
        let Session { platform, device, context, queue } = self.fixture.session;
        let fixture = self.fixture;
        let fresh_program = || fixture.session.source_program().unwrap_or_else(|_| fixture.program());
        Some(match (function, parameter) {
            (_, "platform") => platform as u64,
            (_, "device" | "in_device") => device as u64,
            (_, "context") => context as u64,
            (_, "command_queue") => queue as u64,
            (_, "buffer" | "src_buffer" | "memobj") => self.buffers[0] as u64,
            (_, "dst_buffer") => self.buffers[1] as u64,
            (_, "image" | "src_image") => self.images[0] as u64,
            (_, "dst_image") => self.images[1] as u64,
            (_, "pipe") => create!(clCreatePipe(context, 0, 4, 4, null())).unwrap_or(self.buffers[0]) as u64,
            (_, "sampler") => create!(clCreateSampler(context, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST))
                .map_or(0, |made| made as u64),
            ("clBuildProgram" | "clCompileProgram", "program") => fresh_program() as u64,
            ("clSetProgramSpecializationConstant", "program") => {
                let module = SPIR_V.as_ptr().cast();
                create!(clCreateProgramWithIL(context, module, size_of_val(&SPIR_V)))
                    .unwrap_or_else(|_| fixture.program()) as u64
            }
            (_, "program") => fixture.program() as u64,
            (_, "kernel" | "source_kernel") => {
                let kernel = fixture.kernel();
                succeed!(clSetKernelArg(kernel, 0, size_of::<cl_mem>(), (&raw const self.buffers[0]).cast()));
                // Only the test driver's kernel has a second argument.
                if query!(cl_uint: clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS)) == 2 {
                    succeed!(clSetKernelArg(kernel, 1, 4, std::ptr::from_ref(&7_u32).cast()));
                }
                kernel as u64
            }
            ("clSetUserEventStatus", "event") => create!(clCreateUserEvent(context)).unwrap_or(self.event) as u64,
            (_, "event") if function.starts_with("clEnqueue") => self.room(parameter),
            (_, "event") => self.event as u64,
            (_, "input_programs") => {
                let program = fresh_program();
                unsafe { clCompileProgram(program, 0, null(), null(), 0, null(), null_mut(), None, null_mut()) };
                self.keep(program)
            }
            ("clGetDeviceIDs", "devices") => self.room(parameter),
            (_, "devices" | "device_list") => self.keep(device),
            (_, "event_list" | "event_wait_list") => self.keep(self.event),
            (_, "mem_objects") => self.keep(self.buffers[0]),
            _ => return None,
        })
    }

    fn pointer(&mut self, function: &str, parameter: &str) -> Option<u64> {
        let Session { platform, queue, .. } = self.fixture.session;
        Some(match (function, parameter) {
            (_, "errcode_ret") => &raw mut *self.errcode as u64,
            ("clCreateSubDevices", "properties") => self.keep([CL_DEVICE_PARTITION_EQUALLY, 1, 0]),
            ("clCreateContext" | "clCreateContextFromType" | "clGetGLContextInfoKHR", "properties") => {
                self.keep([CL_CONTEXT_PLATFORM, platform as cl_context_properties, 0])
            }
            ("clCreateSamplerWithProperties", "sampler_properties") => {
                self.keep([u64::from(CL_SAMPLER_NORMALIZED_COORDS), CL_TRUE.into(), 0])
            }
            ("clEnqueueMapImage", "image_row_pitch" | "image_slice_pitch") => self.room(parameter),
            ("clSetKernelArg", "arg_value") => self.keep(self.buffers[0]),
            ("clSetKernelExecInfo", "param_value") | (_, "svm_pointers") => {
                let memory = self.shared_memory(parameter);
                self.keep(memory as usize)
            }
            (_, "svm_pointer" | "svm_ptr" | "dst_ptr" | "src_ptr" | "arg_value") => {
                let memory = self.shared_memory(parameter);
                if function == "clEnqueueSVMUnmap" {
                    unsafe { clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, memory as _, 16, 0, null(), null_mut()) };
                }
                memory
            }
            (_, "mapped_ptr") => {
                let buffer = self.buffers[0];
                let mapped =
                    create!(clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, 16, 0, null(), null_mut()));
                mapped.map_or_else(|_| self.room(parameter), |mapped| mapped as u64)
            }
            (_, "buffer_create_info") => self.keep(cl_buffer_region { origin: 0, size: 16 }),
            (_, "image_format") => self.keep(RGBA8),
            (_, "image_desc") => {
                let image_type = if let Variation::Image(kind) = self.variation { kind } else { CL_MEM_OBJECT_IMAGE2D };
                let flat = cl_image_desc { image_type, image_width: 4, image_height: 4, ..Default::default() };
                self.keep(cl_image_desc { image_depth: 2, image_array_size: 2, ..flat })
            }
            (_, "strings") => self.keep(c"kernel void nothing() {}".as_ptr()),
            ("clCreateProgramWithBinary", "lengths") => self.keep(self.fixture.binary().len()),
            (_, "binaries") => {
                let binary = self.fixture.binary();
                let start = binary.as_ptr();
                self.keep(binary);
                self.keep(start)
            }
            (_, "il") => self.keep(SPIR_V),
            (_, "kernel_names") => self.keep(self.fixture.session.built_in_kernel()),
            (_, "kernel_name") => {
                let name = self.room(parameter);
                unsafe {
                    clGetKernelInfo(self.fixture.kernel(), CL_KERNEL_FUNCTION_NAME, BYTES, name as _, null_mut())
                };
                name
            }
            (_, "func_name") => c"clGetICDLoaderInfoOCLICD".as_ptr() as u64,
            (_, "region") => self.keep([4_usize, 4, 1]),
            (_, "global_work_size" | "input_value") => self.keep([1_usize; 3]),
            (_, name) if name.ends_with("origin") => self.room(parameter),
            (_, "param_value" | "param_value_size_ret" | "platforms" | "num_platforms" | "out_devices")
            | (_, "num_devices_ret" | "image_formats" | "num_image_formats" | "binary_status")
            | (_, "kernels" | "num_kernels_ret" | "ptr" | "pattern" | "fill_color" | "spec_value")
            | (_, "device_timestamp" | "host_timestamp" | "suggested_local_work_size" | "args")
            | (_, "old_properties" | "gl_object_type" | "gl_object_name")
            | ("clGetDeviceIDs", "num_devices") => self.room(parameter),
            _ => return None,
        })
    }

    fn keep<T: 'static>(&mut self, value: T) -> u64 {
        let kept = Box::new(value);
        let address = &raw const *kept as u64;
        self.kept.push(kept);
        address
    }

    /// Zeroed host memory.
    fn room(&mut self, parameter: &str) -> u64 {
        self.rooms.push((parameter.into(), Box::new([0; BYTES / 8])));
        self.rooms.last_mut().unwrap().1.as_mut_ptr() as u64
    }

    fn shared_memory(&mut self, parameter: &str) -> u64 {
        let Session { context, queue, .. } = self.fixture.session;
        let memory = unsafe { clSVMAlloc(context, CL_MEM_READ_WRITE, BYTES, 0) };
        if memory.is_null() {
            return self.room(parameter);
        }
        let values = contents(5 + self.shared.len() as u32);
        succeed!(clEnqueueSVMMemcpy(queue, CL_TRUE, memory, values.as_ptr().cast(), BYTES, 0, null(), null_mut()));
        self.shared.push(memory);
        memory as u64
    }
}
