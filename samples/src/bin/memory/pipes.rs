//! One kernel hands packets to another through a pipe, which the host can neither read nor write.

use std::ptr::{null, null_mut};

use opencl_sys::*;
use samples::steps::{context_and_queue, require, require_compiler, require_version, verify};
use samples::{Cleanup, Device, Result, build_program, check, create_program};

const SOURCE: &str = "
    kernel void produce(write_only pipe uint squares) {
        uint square = get_global_id(0) * get_global_id(0);
        write_pipe(squares, &square);
    }

    kernel void consume(read_only pipe uint squares, global uint *output) {
        uint square;
        output[get_global_id(0)] = read_pipe(squares, &square) == 0 ? square : UINT_MAX;
    }";

const PACKETS: cl_uint = 256;
const PACKET_SIZE: cl_uint = cl_uint::BITS / 8;

pub fn run(device: &Device) -> Result<String> {
    let length = usize::try_from(PACKETS)?;
    let mut output: Vec<cl_uint> = vec![0; length];
    let size = size_of_val(&output[..]);
    let mut cleanup = Cleanup::default();
    let mut status = CL_SUCCESS;
    // SAFETY: `cleanup` keeps each handle alive, and `output` and the buffer hold `size` bytes.
    unsafe {
        // Every OpenCL 2 device has pipes. OpenCL 3.0 made them optional, and then this limit is 0.
        require_version(device, 2, 0)?;
        require(
            info::device(device.id, info::CL_DEVICE_PIPE_MAX_PACKET_SIZE)? >= PACKET_SIZE,
            "the device has no pipes",
        )?;
        require_compiler(device)?;
        let is_3_0 = device_version(device.id).is_ok_and(|version| CL_VERSION_MAJOR(version) >= 3);

        let (context, queue) = context_and_queue(device, &mut cleanup)?;
        let program = cleanup.add(create_program(context, SOURCE)?);
        build_program(program, device.id, if is_3_0 { "-cl-std=CL3.0" } else { "-cl-std=CL2.0" })?;
        let produce = cleanup.add(check!(clCreateKernel(program, c"produce".as_ptr(), &mut status), status)?);
        let consume = cleanup.add(check!(clCreateKernel(program, c"consume".as_ptr(), &mut status), status)?);

        // It has room for every packet: a write to a full pipe fails rather than waits.
        let pipe = cleanup.add(check!(clCreatePipe(context, 0, PACKET_SIZE, PACKETS, null(), &mut status), status)?);
        let buffer =
            cleanup.add(check!(clCreateBuffer(context, CL_MEM_WRITE_ONLY, size, null_mut(), &mut status), status)?);
        check!(clSetKernelArg(produce, 0, size_of::<cl_mem>(), (&raw const pipe).cast()))?;
        check!(clSetKernelArg(consume, 0, size_of::<cl_mem>(), (&raw const pipe).cast()))?;
        check!(clSetKernelArg(consume, 1, size_of::<cl_mem>(), (&raw const buffer).cast()))?;

        check!(clEnqueueNDRangeKernel(queue, produce, 1, null(), &length, null(), 0, null(), null_mut()))?;
        check!(clEnqueueNDRangeKernel(queue, consume, 1, null(), &length, null(), 0, null(), null_mut()))?;
        let host = output.as_mut_ptr().cast();
        check!(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, host, 0, null(), null_mut()))?;
    }
    cleanup.release()?;
    // Work-items reach the pipe in any order.
    output.sort_unstable();
    verify(&output, (0..PACKETS).map(|n| n * n))?;
    Ok(format!("passed {PACKETS} packets from one kernel to another"))
}
