//! A program that has crates.io's opencl-sys in its graph too, and passes handles both ways.

use opencl_sys::*;
use opencl3::context::Context;
use opencl3::device::{Device, get_all_devices};
use opencl3::memory::{Buffer, ClMem};
use std::ptr::null_mut;

fn main() {
    let device = Device::new(get_all_devices(opencl3::device::CL_DEVICE_TYPE_ALL).unwrap()[0]);
    let context = Context::from_device(&device).unwrap();

    let (theirs, mut status) = (context.get().cast(), CL_SUCCESS);
    let ours = unsafe { clCreateBuffer(theirs, CL_MEM_READ_WRITE, 4096, null_mut(), &mut status) };
    assert_eq!(status, CL_SUCCESS);

    let buffer = Buffer::<u8>::new(ours.cast());
    assert_eq!(buffer.size().unwrap(), 4096);
    assert_eq!(buffer.context().unwrap(), context.get());
}
