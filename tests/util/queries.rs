//! Every query of the table on the real runtimes.

use std::collections::BTreeSet;
use std::ffi::CStr;
use std::ptr::{null, null_mut};

use opencl_sys::*;
use test_support::{Runtime, Setup, Status};

use crate::fixture::{Fixture, create, ok, on_each_runtime, on_test_driver};

const SOURCE: &CStr = c"__attribute__((reqd_work_group_size(1, 1, 1)))
kernel void fill(global uint *values) { values[get_global_id(0)] = 7; }";

/// Core queries that need what no real runtime here has: a built-in kernel or a custom device.
const NEVER_ANSWERED: &[&str] = &["CL_KERNEL_GLOBAL_WORK_SIZE"];

/// Asks each query of a list. The driver's own word on the size decides whether it should succeed.
macro_rules! ask_all {
    ($misfits:ident, $of:ident, $typed:ident($($argument:expr),*), $($raw:ident).+($($first:expr),*)) => {
        for &query in info::$of::QUERIES {
            let mut size = 0;
            let status = $($raw).+($($first,)* query.param_name(), 0, null_mut(), &mut size);
            match info::$typed($($argument,)* query) {
                Ok(_) => println!("answered {query:?}"),
                Err(error) if status == CL_SUCCESS || error.answer_size().is_some() => {
                    $misfits.push(format!("{error}; the driver reports {size} bytes"));
                }
                Err(_) => {}
            }
        }
    };
    ($misfits:ident, $of:ident, $typed:ident, $raw:ident($($argument:expr),*)) => {
        ask_all!($misfits, $of, $typed($($argument),*), $raw($($argument),*))
    };
}

unsafe fn ask_everything(fixture: Fixture) -> Vec<String> {
    let Fixture { platform, device, context, queue } = fixture;
    let mut misfits = Vec::new();
    ask_all!(misfits, Platform, platform, clGetPlatformInfo(platform));
    ask_all!(misfits, Device, device, clGetDeviceInfo(device));
    ask_all!(misfits, Context, context, clGetContextInfo(context));
    ask_all!(misfits, Queue, queue, clGetCommandQueueInfo(queue));
    if info::device(device, info::CL_DEVICE_MAX_ON_DEVICE_QUEUES).is_ok_and(|most| most > 0) {
        let on_device = CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
        let properties = [CL_QUEUE_PROPERTIES.into(), on_device, 0];
        let queue = create!(clCreateCommandQueueWithProperties(context, device, properties.as_ptr()));
        ask_all!(misfits, Queue, queue, clGetCommandQueueInfo(queue));
    }

    let buffer = fixture.buffer(&[0_u32; 4]);
    ask_all!(misfits, Memory, memory, clGetMemObjectInfo(buffer));
    ask_all!(misfits, GlTexture, gl_texture, clGetGLTextureInfo(buffer));
    let properties = [CL_CONTEXT_PLATFORM, platform as cl_context_properties, 0];
    ask_all!(misfits, GlContext, gl_context, clGetGLContextInfoKHR(properties.as_ptr()));
    if info::device(device, info::CL_DEVICE_IMAGE_SUPPORT).unwrap() {
        let format = cl_image_format { image_channel_order: CL_RGBA, image_channel_data_type: CL_FLOAT };
        let image = create!(clCreateImage2D(context, CL_MEM_READ_ONLY, &format, 8, 4, 0, null_mut()));
        ask_all!(misfits, Image, image, clGetImageInfo(image));
        let sampler = create!(clCreateSampler(context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST));
        ask_all!(misfits, Sampler, sampler, clGetSamplerInfo(sampler));
    }
    if info::device(device, info::CL_DEVICE_PIPE_SUPPORT) == Ok(true) {
        let pipe = create!(clCreatePipe(context, 0, 4, 16, null()));
        ask_all!(misfits, Pipe, pipe, clGetPipeInfo(pipe));
    }

    let options = if fixture.is_at_least(1, 2) { c"-cl-kernel-arg-info" } else { c"" };
    let kernel = fixture.kernel(SOURCE, options, c"fill");
    let program = info::kernel(kernel, info::CL_KERNEL_PROGRAM).unwrap();
    ask_all!(misfits, Program, program, clGetProgramInfo(program));
    ask_all!(misfits, Build, build, clGetProgramBuildInfo(program, device));
    ask_all!(misfits, Kernel, kernel, clGetKernelInfo(kernel));
    ask_all!(misfits, KernelArg, kernel_arg, clGetKernelArgInfo(kernel, 0));
    ask_all!(misfits, WorkGroup, work_group, clGetKernelWorkGroupInfo(kernel, device));
    // These take their count of dimensions from the size of the buffer, so there is none to ask for.
    for &query in info::SubGroup::QUERIES {
        match info::sub_group(kernel, device, &[1], query) {
            Ok(_) => println!("answered {query:?}"),
            Err(error) => misfits.extend(error.answer_size().map(|_| error.to_string())),
        }
    }

    let event = fixture.write(buffer, &1, None);
    ok(clFinish(queue));
    ask_all!(misfits, Event, event, clGetEventInfo(event));
    ask_all!(misfits, Profiling, profiling, clGetEventProfilingInfo(event));

    if let Ok(functions) = ext::khr_semaphore::Functions::load(platform) {
        let properties = [CL_SEMAPHORE_TYPE_KHR.into(), CL_SEMAPHORE_TYPE_BINARY_KHR.into(), 0];
        let made = create!(functions.clCreateSemaphoreWithPropertiesKHR(context, properties.as_ptr()));
        ask_all!(misfits, Semaphore, semaphore(&functions, made), functions.clGetSemaphoreInfoKHR(made));
    }
    if let Ok(usm) = ext::intel_unified_shared_memory::Functions::load(platform) {
        let pointer = create!(usm.clHostMemAllocINTEL(context, null(), 64, 0));
        ask_all!(
            misfits,
            UsmPointer,
            usm_pointer(&usm, context, pointer),
            usm.clGetMemAllocInfoINTEL(context, pointer)
        );
    }
    #[cfg(feature = "beta")]
    ask_provisional(fixture, kernel, buffer, &mut misfits);
    misfits
}

#[cfg(feature = "beta")]
unsafe fn ask_provisional(fixture: Fixture, kernel: cl_kernel, buffer: cl_mem, misfits: &mut Vec<String>) {
    let Fixture { platform, device, context, .. } = fixture;
    if let Ok(svm) = ext::khr_unified_svm::Functions::load(platform) {
        let pointer = clSVMAlloc(context, CL_MEM_READ_WRITE, 64, 0);
        ask_all!(
            misfits,
            SvmPointer,
            svm_pointer(&svm, context, device, pointer),
            svm.clGetSVMPointerInfoKHR(context, device, pointer)
        );
    }
    let Ok(buffers) = ext::khr_command_buffer::Functions::load(platform) else {
        return;
    };
    let queue = create!(clCreateCommandQueue(context, device, 0));
    let made = create!(buffers.clCreateCommandBufferKHR(1, &queue, null()));
    ask_all!(misfits, CommandBuffer, command_buffer(&buffers, made), buffers.clGetCommandBufferInfoKHR(made));

    if let Ok(mutable) = ext::khr_command_buffer_mutable_dispatch::Functions::load(platform) {
        let properties = [CL_COMMAND_BUFFER_FLAGS_KHR, CL_COMMAND_BUFFER_MUTABLE_KHR, 0];
        let made = create!(buffers.clCreateCommandBufferKHR(1, &queue, properties.as_ptr()));
        let mut command = null_mut();
        args::set(kernel, buffer).unwrap();
        ok(buffers.clCommandNDRangeKernelKHR(
            made,
            null_mut(),
            null(),
            kernel,
            1,
            null(),
            &1,
            &1,
            0,
            null(),
            null_mut(),
            &mut command,
        ));
        ask_all!(
            misfits,
            MutableCommand,
            mutable_command(&mutable, command),
            mutable.clGetMutableCommandInfoKHR(command)
        );
    }
}

#[test]
fn every_answer_fits_its_type() {
    let setups = Setup::each(Runtime::ALL);
    let (mut answered, mut failures) = (BTreeSet::new(), Vec::new());
    for setup in &setups {
        let outcome = setup.outcome(|| {
            let mut misfits = unsafe { ask_everything(Fixture::new()) };
            // NVIDIA wants 14 bytes for this 4-byte number, so an error is the right answer.
            let is_known = |misfit: &str| misfit.contains("CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR");
            misfits.retain(|misfit| !(setup.has(Runtime::Nvidia) && is_known(misfit)));
            assert!(misfits.is_empty(), "{}", misfits.join("\n"));
        });
        let (answers, rest): (Vec<_>, Vec<_>) = outcome.output.lines().partition(|line| line.starts_with("answered "));
        if outcome.status != Status::Passed {
            failures.push(format!("{setup}: {:?}\n{}", outcome.status, rest.join("\n")));
        }
        answered.extend(answers.iter().map(|line| line["answered ".len()..].to_owned()));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));

    let listed = crate::table::listed().into_values().flatten();
    let (known, unanswered): (Vec<_>, Vec<_>) = listed.partition(|name| answered.contains(*name));
    println!("{} answered; not answered: {unanswered:?}", known.len());
    if setups.len() >= 6 {
        let suffixes = ["_KHR", "_EXT", "_AMD", "_APPLE", "_ARM", "_IMG", "_INTEL", "_NV", "_QCOM"];
        let has_suffix = |name: &str| suffixes.iter().any(|suffix| name.ends_with(suffix));
        let is_core = |name: &&str| !has_suffix(name) && !name.starts_with("CL_GL_") && !name.starts_with("CL_ICDL_");
        let core: Vec<_> = unanswered.into_iter().filter(is_core).collect();
        assert_eq!(core, NEVER_ANSWERED);
    }
}

#[test]
fn answers_are_what_the_objects_were_made_with() {
    on_each_runtime(|_, fixture| unsafe {
        let Fixture { platform, device, context, queue } = fixture;
        assert_eq!(info::device(device, info::CL_DEVICE_PLATFORM), Ok(platform));
        assert_eq!(info::device(device, info::CL_DEVICE_AVAILABLE), Ok(true));
        assert_eq!(info::queue(queue, info::CL_QUEUE_CONTEXT), Ok(context));
        assert_eq!(info::context(context, info::CL_CONTEXT_DEVICES).unwrap()[0], device);
        assert_eq!(info::memory(fixture.buffer(&[0_u8; 24]), info::CL_MEM_SIZE), Ok(24));
        assert_eq!(info::platform_has_extension(platform, "cl_khr_icd"), Ok(true));
        assert_eq!(info::platform_has_extension(platform, "cl_khr_ic"), Ok(false));

        let unbuilt = fixture.program(SOURCE);
        let sizes = info::program(unbuilt, info::CL_PROGRAM_BINARY_SIZES).ok();
        let binaries = info::program(unbuilt, info::CL_PROGRAM_BINARIES).ok();
        assert_eq!(binaries.map(|binaries| binaries.iter().map(Vec::len).collect()), sizes);

        let kernel = fixture.kernel(SOURCE, c"", c"fill");
        let program = info::kernel(kernel, info::CL_KERNEL_PROGRAM).unwrap();
        assert_eq!(info::kernel(kernel, info::CL_KERNEL_FUNCTION_NAME).unwrap(), "fill");
        let required = info::work_group(kernel, device, info::CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
        assert_eq!(required, Ok([1; 3]));

        let binaries = info::program(program, info::CL_PROGRAM_BINARIES).unwrap();
        let again = fixture.program_of(&binaries.iter().map(Vec::as_slice).collect::<Vec<_>>());
        ok(clBuildProgram(again, 0, null(), null(), None, null_mut()));
        create!(clCreateKernel(again, c"fill".as_ptr()));
    });
}

#[test]
fn a_built_in_kernel_has_a_global_work_size() {
    on_test_driver("", |fixture| unsafe {
        let (device, name) = (fixture.device, c"add_constant".as_ptr());
        let program = create!(clCreateProgramWithBuiltInKernels(fixture.context, 1, &device, name));
        let kernel = create!(clCreateKernel(program, name));
        let bytes = info::device(device, info::CL_DEVICE_MAX_MEM_ALLOC_SIZE).unwrap() as usize;
        let size = info::work_group(kernel, device, info::CL_KERNEL_GLOBAL_WORK_SIZE);
        assert_eq!(size, Ok([bytes / size_of::<cl_uint>(), 1, 1]));
    });
}

#[test]
fn a_binary_is_never_given_to_the_wrong_device() {
    let setups = Setup::each(&[Runtime::Pocl, Runtime::Pocl7]).into_iter();
    let two_devices = |setup: Setup| setup.env("POCL_DEVICES", "pthread pthread");
    test_support::on_each(setups.map(two_devices), |setup| unsafe {
        let fixture = Fixture::new();
        let devices = info::context(fixture.context, info::CL_CONTEXT_DEVICES).unwrap();
        let program = fixture.program(SOURCE);
        ok(clBuildProgram(program, 1, &devices[1], null(), None, null_mut()));
        let binaries = info::program(program, info::CL_PROGRAM_BINARIES);
        if setup.has(Runtime::Pocl) {
            // It leaves the first device out, which would give it the binary of the second.
            return assert_eq!(binaries.unwrap_err().answer_size(), Some(size_of::<usize>()));
        }
        let listed = info::program(program, info::CL_PROGRAM_DEVICES).unwrap();
        let built = listed.iter().zip(binaries.unwrap()).filter(|(_, binary)| !binary.is_empty());
        assert_eq!(Vec::from_iter(built.map(|(device, _)| *device)), [devices[1]]);
    });
}
