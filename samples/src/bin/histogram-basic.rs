//! A whole OpenCL application in one file: it counts random values into bins on a device, and checks
//! the counts on the host. Run it as `histogram-basic [BINS [VALUES]]`.

use std::ffi::CString;
use std::process::ExitCode;
use std::ptr::{from_ref, null, null_mut};

use opencl_sys::*;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const SOURCE: &str = "
// The bins divide the range of a uint evenly: this is value * BINS / 2^32.
uint bin_of(uint value) { return mul_hi(value, (uint)BINS); }

// The work-items take turns at the values, so any number of them covers all.
#define FOR_OWN_VALUES(i) for (size_t i = get_global_id(0); i < length; i += get_global_size(0))

kernel void count_global(global const uint *values, uint length, global uint *counts)
{
    FOR_OWN_VALUES(i)
        atomic_inc(&counts[bin_of(values[i])]);
}

// Each work-group counts in its own fast memory, and adds to the global counts once.
kernel void count_local(global const uint *values, uint length, global uint *counts, local uint *own)
{
    for (uint bin = get_local_id(0); bin < BINS; bin += get_local_size(0))
        own[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_OWN_VALUES(i)
        atomic_inc(&own[bin_of(values[i])]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint bin = get_local_id(0); bin < BINS; bin += get_local_size(0))
        atomic_add(&counts[bin], own[bin]);
}";

/// Rust's `goto cleanup`: it runs what it is given, last first, however the function ends.
#[derive(Default)]
struct Releases(Vec<Box<dyn FnOnce() -> std::result::Result<(), Error>>>);

impl Releases {
    fn later(&mut self, release: impl FnOnce() -> std::result::Result<(), Error> + 'static) {
        self.0.push(Box::new(release));
    }

    fn now(&mut self) -> std::result::Result<(), Error> {
        let outcomes: Vec<_> = self.0.drain(..).rev().map(|release| release()).collect();
        outcomes.into_iter().collect()
    }
}

impl Drop for Releases {
    fn drop(&mut self) {
        // An earlier error is on its way out, and that is the one to show.
        let _ = self.now();
    }
}

fn main() -> ExitCode {
    let argument =
        |index, default| std::env::args_os().nth(index).map_or(Some(default), |text| text.to_str()?.parse().ok());
    let outcome = match (argument(1, 100), argument(2, 1 << 20)) {
        // SAFETY: every handle comes from OpenCL, and every pointer outlives the command that uses it.
        (Some(bins @ 1..=0x100_0000), Some(length @ 1..=0x1000_0000)) => unsafe { histogram(bins, length) },
        _ => Err("usage: histogram-basic [BINS [VALUES]], with 1 to 2^24 bins and 1 to 2^28 values".into()),
    };
    outcome.inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

#[allow(unsafe_op_in_unsafe_fn, reason = "nearly every line is an OpenCL call")]
unsafe fn histogram(bins: cl_uint, length: cl_uint) -> Result<()> {
    // Host memory comes before `releases`, so it is freed after the device has finished with it.
    let mut values: Vec<cl_uint> = Xoshiro256PlusPlus::seed_from_u64(0).random_iter().take(length as usize).collect();
    let mut counts: Vec<cl_uint> = vec![0; bins as usize];
    let (value_bytes, count_bytes) = (size_of_val(&values[..]), size_of_val(&counts[..]));
    let mut releases = Releases::default();
    let mut status = CL_SUCCESS;

    // 1. Query. A list takes two calls: one for its length, and one for its contents.
    load()?;
    let mut listed = 0;
    check!(clGetPlatformIDs(0, null_mut(), &mut listed))?;
    let mut platforms = vec![null_mut(); listed as usize];
    check!(clGetPlatformIDs(listed, platforms.as_mut_ptr(), null_mut()))?;

    // The first GPU that can build a program, or else any such device. One that fails a query is passed over.
    let mut usable = Vec::new();
    for kind in [CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ALL] {
        for &platform in &platforms {
            if check!(clGetDeviceIDs(platform, kind, 0, null_mut(), &mut listed)).is_err() {
                continue;
            }
            let mut devices = vec![null_mut(); listed as usize];
            check!(clGetDeviceIDs(platform, kind, listed, devices.as_mut_ptr(), null_mut()))?;
            // `info::device` is clGetDeviceInfo, with the type of each answer known.
            let is = |device, query| info::device(device, query).unwrap_or(false);
            devices.retain(|&it| is(it, info::CL_DEVICE_AVAILABLE) && is(it, info::CL_DEVICE_COMPILER_AVAILABLE));
            usable.extend(devices.into_iter().map(|device| (platform, device)));
        }
    }
    let &(platform, device) =
        usable.first().ok_or("there is no OpenCL device with a compiler: see the sample `devices`")?;
    println!("Device: {}", info::device(device, info::CL_DEVICE_NAME)?);
    let compute_units = info::device(device, info::CL_DEVICE_MAX_COMPUTE_UNITS)?;
    // Drivers keep a little local memory for themselves.
    let bins_fit = count_bytes as cl_ulong + 256 <= info::device(device, info::CL_DEVICE_LOCAL_MEM_SIZE)?;

    // 2. Initialise: a context, a queue, a program, a kernel and two buffers.
    let properties = properties![CL_CONTEXT_PLATFORM => platform];
    let context = check!(clCreateContext(properties.as_ptr(), 1, &device, None, null_mut(), &mut status), status)?;
    releases.later(move || check!(clReleaseContext(context)));
    let queue = check!(clCreateCommandQueue(context, device, 0, &mut status), status)?;
    releases.later(move || check!(clReleaseCommandQueue(queue)));

    let mut source = SOURCE.as_ptr().cast();
    let program = check!(clCreateProgramWithSource(context, 1, &mut source, &SOURCE.len(), &mut status), status)?;
    releases.later(move || check!(clReleaseProgram(program)));
    let options = CString::new(format!("-D BINS={bins}"))?;
    if let Err(error) = check!(clBuildProgram(program, 1, &device, options.as_ptr(), None, null_mut())) {
        return Err(format!("{error}\n{}", info::build(program, device, info::CL_PROGRAM_BUILD_LOG)?).into());
    }
    let name = if bins_fit { c"count_local" } else { c"count_global" };
    let kernel = check!(clCreateKernel(program, name.as_ptr(), &mut status), status)?;
    releases.later(move || check!(clReleaseKernel(kernel)));

    // The values move lazily: the runtime fetches them from our memory when a kernel needs them.
    let (flags, host) = (CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, values.as_mut_ptr().cast());
    let value_buffer = check!(clCreateBuffer(context, flags, value_bytes, host, &mut status), status)?;
    releases.later(move || check!(clReleaseMemObject(value_buffer)));
    // The counts move explicitly: we write and read them.
    let count_buffer =
        check!(clCreateBuffer(context, CL_MEM_READ_WRITE, count_bytes, null_mut(), &mut status), status)?;
    releases.later(move || check!(clReleaseMemObject(count_buffer)));

    // 3. Compute. The queue runs its commands in order, and none of these calls waits for one.
    releases.later(move || check!(clFinish(queue)));
    let host = counts.as_mut_ptr().cast();
    check!(clEnqueueWriteBuffer(queue, count_buffer, CL_FALSE, 0, count_bytes, host, 0, null(), null_mut()))?;

    check!(clSetKernelArg(kernel, 0, size_of::<cl_mem>(), from_ref(&value_buffer).cast()))?;
    check!(clSetKernelArg(kernel, 1, size_of::<cl_uint>(), from_ref(&length).cast()))?;
    check!(clSetKernelArg(kernel, 2, size_of::<cl_mem>(), from_ref(&count_buffer).cast()))?;
    if bins_fit {
        // A size without a value asks for local memory.
        check!(clSetKernelArg(kernel, 3, count_bytes, null()))?;
    }
    let group_size = info::work_group(kernel, device, info::CL_KERNEL_WORK_GROUP_SIZE)?.min(256);
    // Enough to fill the device, and to keep each one's loop short: some drivers cut a long one off.
    let work_items = (group_size * compute_units as usize * 4).max(length as usize / 4096).next_multiple_of(group_size);
    check!(clEnqueueNDRangeKernel(queue, kernel, 1, null(), &work_items, &group_size, 0, null(), null_mut()))?;

    let mut read = null_mut();
    check!(clEnqueueReadBuffer(queue, count_buffer, CL_FALSE, 0, count_bytes, host, 0, null(), &mut read))?;
    releases.later(move || check!(clReleaseEvent(read)));
    check!(clFlush(queue))?;

    // While the device works, the host counts the same values. Then it waits.
    let mut expected: Vec<cl_uint> = vec![0; bins as usize];
    for &value in &values {
        expected[((u64::from(value) * u64::from(bins)) >> 32) as usize] += 1;
    }
    check!(clWaitForEvents(1, &read))?;

    // 4. Clean up: the event, the buffers, the kernel, the program, the queue and the context.
    releases.now()?;

    let atomics = if bins_fit { "local" } else { "global" };
    println!("{} values in {bins} bins, with {atomics} atomics", counts.iter().sum::<cl_uint>());
    println!("The first bins: {:?}", &counts[..counts.len().min(8)]);
    if counts != expected {
        return Err("the device's counts differ from the host's".into());
    }
    println!("Verification passed.");
    Ok(())
}
