//! The plain way to move values to a device, for the benchmark: prints the median time, in
//! milliseconds, of one blocking write from ordinary memory.

use std::process::ExitCode;
use std::ptr::{null, null_mut};
use std::time::Instant;

use opencl_sys::*;
use samples::{Cleanup, DeviceOptions, Result, check};

#[derive(clap::Parser)]
struct Options {
    /// Number of 32-bit values
    length: usize,
    #[command(flatten)]
    device: DeviceOptions,
}

fn main() -> ExitCode {
    samples::run(measure)
}

fn measure(options: Options) -> Result<()> {
    let device = options.device.choose()?;
    let values: Vec<f32> = (0..options.length).map(|index| index as f32).collect();
    let (source, bytes) = (values.as_ptr().cast(), size_of_val(&values[..]));
    let mut cleanup = Cleanup::default();
    let mut status = CL_SUCCESS;
    let mut times = Vec::new();
    // SAFETY: the handles are fresh from OpenCL, and each write ends before it returns.
    unsafe {
        let context =
            cleanup.add(check!(clCreateContext(null(), 1, &device.id, None, null_mut(), &mut status), status)?);
        let queue = cleanup.add(check!(clCreateCommandQueue(context, device.id, 0, &mut status), status)?);
        let buffer =
            cleanup.add(check!(clCreateBuffer(context, CL_MEM_READ_ONLY, bytes, null_mut(), &mut status), status)?);
        for _ in 0..7 {
            let began = Instant::now();
            check!(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, bytes, source, 0, null(), null_mut()))?;
            check!(clFinish(queue))?;
            times.push(began.elapsed());
        }
    }
    times.sort();
    println!("{}", times[times.len() / 2].as_secs_f64() * 1e3);
    Ok(())
}
