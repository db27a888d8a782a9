//! Host memory for an image of 3 by 2 by 2 pixels.

use std::ffi::c_void;
use std::ptr::{null, null_mut};

use opencl_sys::*;
use test_support::{Runtime, Setup};

use crate::session::Session;

pub const COPY: cl_mem_flags = CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR;

pub fn has_images(session: Session) -> bool {
    query!(cl_bool: clGetDeviceInfo(session.device, CL_DEVICE_IMAGE_SUPPORT)) == CL_TRUE
}

pub struct Pixels {
    pub values: [u32; 24],
    pub row_pitch: usize,
    pub slice_pitch: usize,
}

impl Pixels {
    /// With padding, except for the runtimes that ignore a pitch.
    pub fn for_setup(setup: &Setup) -> Self {
        let tight = setup.has(Runtime::Oclgrind) || setup.has(Runtime::Clover);
        let (row_pitch, slice_pitch) = if tight { (12, 24) } else { (16, 48) };
        Self { values: std::array::from_fn(|at| 100 + at as u32), row_pitch, slice_pitch }
    }

    pub fn host(&self) -> *mut c_void {
        self.values.as_ptr().cast_mut().cast()
    }

    pub fn assert_in(&self, session: Session, image: cl_mem, slices: usize) {
        let mut read = vec![0_u32; 6 * slices];
        let (origin, region, room) = ([0; 3], [3, 2, slices], read.as_mut_ptr().cast());
        succeed!(clEnqueueReadImage(
            session.queue,
            image,
            CL_TRUE,
            origin.as_ptr(),
            region.as_ptr(),
            0,
            0,
            room,
            0,
            null(),
            null_mut()
        ));
        for (at, pixel) in read.into_iter().enumerate() {
            let (x, y, z) = (at % 3, at / 3 % 2, at / 6);
            assert_eq!(pixel, self.values[x + (y * self.row_pitch + z * self.slice_pitch) / 4]);
        }
    }
}
