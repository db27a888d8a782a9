//! A well-formed argument for each parameter, by its name. Where a platform cannot make the right
//! kind of object, the nearest live one stands in.

use std::ptr::{null, null_mut};

use opencl_sys::*;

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

pub struct Arguments {
    pub session: Session,
    buffers: [cl_mem; 2],
    images: [cl_mem; 2],
    sampler: cl_sampler,
    program: cl_program,
    kernel: cl_kernel,
    binary: Vec<u8>,
    event: cl_event,
    errcode: Box<cl_int>,
    /// What pointer arguments point to.
    kept: Vec<Box<dyn std::any::Any>>,
}

impl Arguments {
    pub fn on(platform: cl_platform_id) -> Self {
        let session = Session::on(platform);
        let Session { context, queue, .. } = session;
        let buffers = [(); 2].map(|()| session.buffer(BYTES));
        let images = buffers.map(|buffer| {
            create!(clCreateImage2D(context, CL_MEM_READ_WRITE, &RGBA8, 4, 4, 0, null_mut())).unwrap_or(buffer)
        });
        let sampler = create!(clCreateSampler(context, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST));
        let kernel = session.kernel();
        let program = query!(cl_program: clGetKernelInfo(kernel, CL_KERNEL_PROGRAM));
        let mut binary = vec![0; query!(usize: clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES))];
        let (mut room, size) = (binary.as_mut_ptr(), size_of::<*mut u8>());
        succeed!(clGetProgramInfo(program, CL_PROGRAM_BINARIES, size, (&raw mut room).cast(), null_mut()));
        let (zeros, mut event) = ([0_u8; BYTES], null_mut());
        succeed!(clEnqueueWriteBuffer(
            queue,
            buffers[0],
            CL_TRUE,
            0,
            BYTES,
            zeros.as_ptr().cast(),
            0,
            null(),
            &mut event
        ));
        let (sampler, errcode) = (sampler.unwrap_or(null_mut()), Box::new(UNSET));
        Self { session, buffers, images, sampler, program, kernel, binary, event, errcode, kept: Vec::new() }
    }

    pub fn take_errcode(&mut self) -> Option<cl_int> {
        Some(std::mem::replace(&mut *self.errcode, UNSET)).filter(|status| *status != UNSET)
    }

    pub fn word(&mut self, function: &str, parameter: &str) -> u64 {
        let word = self.object(function, parameter).or_else(|| self.pointer(function, parameter));
        word.or_else(|| number(function, parameter))
            .unwrap_or_else(|| panic!("no argument for {function}({parameter})"))
    }

    fn object(&mut self, function: &str, parameter: &str) -> Option<u64> {
        let Session { platform, device, context, queue } = self.session;
        let fresh_program = || self.session.source_program().unwrap_or(self.program);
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
            (_, "sampler") => self.sampler as u64,
            ("clBuildProgram" | "clCompileProgram", "program") => fresh_program() as u64,
            ("clSetProgramSpecializationConstant", "program") => {
                let module = SPIR_V.as_ptr().cast();
                create!(clCreateProgramWithIL(context, module, size_of_val(&SPIR_V))).unwrap_or(self.program) as u64
            }
            (_, "program") => self.program as u64,
            (_, "kernel" | "source_kernel") => {
                let buffer = (&raw const self.buffers[0]).cast();
                succeed!(clSetKernelArg(self.kernel, 0, size_of::<cl_mem>(), buffer));
                // Only the test driver's kernel has a second argument.
                unsafe { clSetKernelArg(self.kernel, 1, 4, buffer) };
                self.kernel as u64
            }
            ("clSetUserEventStatus", "event") => create!(clCreateUserEvent(context)).unwrap_or(self.event) as u64,
            (_, "event") if function.starts_with("clEnqueue") => self.room(),
            (_, "event") => self.event as u64,
            (_, "input_programs") => {
                let program = fresh_program();
                unsafe { clCompileProgram(program, 0, null(), null(), 0, null(), null_mut(), None, null_mut()) };
                self.keep(program)
            }
            ("clGetDeviceIDs", "devices") => self.room(),
            (_, "devices" | "device_list") => self.keep(device),
            (_, "event_list" | "event_wait_list") => self.keep(self.event),
            (_, "mem_objects") => self.keep(self.buffers[0]),
            _ => return None,
        })
    }

    fn pointer(&mut self, function: &str, parameter: &str) -> Option<u64> {
        let Session { platform, queue, .. } = self.session;
        Some(match (function, parameter) {
            (_, "errcode_ret") => &raw mut *self.errcode as u64,
            ("clCreateSubDevices", "properties") => self.keep([CL_DEVICE_PARTITION_EQUALLY, 1, 0]),
            ("clCreateContext" | "clCreateContextFromType" | "clGetGLContextInfoKHR", "properties") => {
                self.keep([CL_CONTEXT_PLATFORM, platform as cl_context_properties, 0])
            }
            ("clCreateSamplerWithProperties", "sampler_properties") => {
                self.keep([u64::from(CL_SAMPLER_NORMALIZED_COORDS), CL_TRUE.into(), 0])
            }
            ("clEnqueueMapImage", "image_row_pitch" | "image_slice_pitch") => self.room(),
            ("clSetKernelArg", "arg_value") => self.keep(self.buffers[0]),
            ("clSetKernelExecInfo", "param_value") | (_, "svm_pointers") => {
                let memory = self.shared_memory();
                self.keep(memory as usize)
            }
            (_, "svm_pointer" | "svm_ptr" | "dst_ptr" | "src_ptr" | "arg_value") => {
                let memory = self.shared_memory();
                if function == "clEnqueueSVMUnmap" {
                    unsafe { clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, memory as _, 16, 0, null(), null_mut()) };
                }
                memory
            }
            (_, "mapped_ptr") => {
                let buffer = self.buffers[0];
                let mapped =
                    create!(clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, 16, 0, null(), null_mut()));
                mapped.map_or_else(|_| self.room(), |mapped| mapped as u64)
            }
            (_, "buffer_create_info") => self.keep(cl_buffer_region { origin: 0, size: 16 }),
            (_, "image_format") => self.keep(RGBA8),
            (_, "image_desc") => {
                let image_type = CL_MEM_OBJECT_IMAGE2D;
                self.keep(cl_image_desc { image_type, image_width: 4, image_height: 4, ..Default::default() })
            }
            (_, "strings") => self.keep(c"kernel void nothing() {}".as_ptr()),
            ("clCreateProgramWithBinary", "lengths") => self.keep(self.binary.len()),
            (_, "binaries") => self.keep(self.binary.as_ptr()),
            (_, "il") => self.keep(SPIR_V),
            (_, "kernel_names") => self.keep(self.session.built_in_kernel()),
            (_, "kernel_name") => {
                let name = self.room();
                unsafe { clGetKernelInfo(self.kernel, CL_KERNEL_FUNCTION_NAME, BYTES, name as _, null_mut()) };
                name
            }
            (_, "func_name") => c"clGetICDLoaderInfoOCLICD".as_ptr() as u64,
            (_, "region") => self.keep([4_usize, 4, 1]),
            (_, "global_work_size" | "input_value") => self.keep([1_usize; 3]),
            (_, name) if name.ends_with("origin") => self.room(),
            (_, "param_value" | "param_value_size_ret" | "platforms" | "num_platforms" | "out_devices")
            | (_, "num_devices_ret" | "image_formats" | "num_image_formats" | "binary_status")
            | (_, "kernels" | "num_kernels_ret" | "ptr" | "pattern" | "fill_color" | "spec_value")
            | (_, "device_timestamp" | "host_timestamp" | "suggested_local_work_size" | "args")
            | (_, "old_properties" | "gl_object_type" | "gl_object_name")
            | ("clGetDeviceIDs", "num_devices") => self.room(),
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
    fn room(&mut self) -> u64 {
        self.keep([0_u64; BYTES / 8])
    }

    fn shared_memory(&mut self) -> u64 {
        let memory = unsafe { clSVMAlloc(self.session.context, CL_MEM_READ_WRITE, BYTES, 0) };
        if memory.is_null() { self.room() } else { memory as u64 }
    }
}
