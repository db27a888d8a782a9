//! A program that knows only opencl3, and makes its queue the way that OpenCL 2.0 does.

use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_TYPE_ALL, Device, get_all_devices};
use opencl3::memory::{Buffer, CL_MEM_READ_WRITE};
use opencl3::types::CL_BLOCKING;
use std::ptr::null_mut;

fn main() -> opencl3::Result<()> {
    let device = Device::new(get_all_devices(CL_DEVICE_TYPE_ALL)?[0]);
    let context = Context::from_device(&device)?;
    let queue = CommandQueue::create_default_with_properties(&context, 0, 0)?;
    let (written, mut read) = ([1u32, 2, 3], [0; 3]);
    unsafe {
        let mut buffer = Buffer::create(&context, CL_MEM_READ_WRITE, written.len(), null_mut())?;
        queue.enqueue_write_buffer(&mut buffer, CL_BLOCKING, 0, &written, &[])?;
        queue.enqueue_read_buffer(&buffer, CL_BLOCKING, 0, &mut read, &[])?;
    }
    assert_eq!(read, written);
    Ok(())
}
