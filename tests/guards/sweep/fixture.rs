//! What all the calls on one platform share. The program is built only when a call needs it.

use std::cell::OnceCell;
use std::ptr::null_mut;

use opencl_sys::*;

use crate::session::Session;

pub struct Fixture {
    pub session: Session,
    program: OnceCell<cl_program>,
}

impl Fixture {
    pub fn on(platform: cl_platform_id) -> Self {
        Self { session: Session::on(platform), program: OnceCell::new() }
    }

    /// A new one, so that nothing that an earlier call set is left in it.
    pub fn kernel(&self) -> cl_kernel {
        let mut kernel = null_mut();
        succeed!(clCreateKernelsInProgram(self.program(), 1, &mut kernel, null_mut()));
        kernel
    }

    pub fn program(&self) -> cl_program {
        *self.program.get_or_init(|| query!(cl_program: clGetKernelInfo(self.session.kernel(), CL_KERNEL_PROGRAM)))
    }

    pub fn binary(&self) -> Vec<u8> {
        let mut binary = vec![0; query!(usize: clGetProgramInfo(self.program(), CL_PROGRAM_BINARY_SIZES))];
        let (mut room, size) = (binary.as_mut_ptr(), size_of::<*mut u8>());
        succeed!(clGetProgramInfo(self.program(), CL_PROGRAM_BINARIES, size, (&raw mut room).cast(), null_mut()));
        binary
    }
}
