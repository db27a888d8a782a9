//! Programs. Source and IL are kept but cannot be built; a binary holds the built-in kernel.

use super::{Context, Device, KERNEL_NAME, Members, device_among, device_handles};
use crate::prelude::*;
use std::slice;
use std::sync::Mutex;

const SPIRV_MAGIC: [u8; 4] = 0x0723_0203_u32.to_ne_bytes();

type Notify = unsafe extern "system" fn(cl_program, *mut c_void);

pub struct Program {
    pub devices: Vec<Ref<Device>>,
    origin: Origin,
    build: Mutex<Build>,
}

enum Origin {
    Source(Vec<u8>),
    Il(Vec<u8>),
    Binary,
    BuiltIn,
}

struct Build {
    status: cl_build_status,
    options: Vec<u8>,
}

impl Kind for Program {
    type Opaque = _cl_program;
    const LETTER: u8 = b'P';
    const INVALID: cl_int = CL_INVALID_PROGRAM;

    fn list_in(context: &Context) -> Option<&Members> {
        Some(&context.programs)
    }
}

impl Program {
    fn create(context: &Ref<Context>, devices: Vec<Ref<Device>>, origin: Origin) -> cl_program {
        let status = if matches!(origin, Origin::BuiltIn) { CL_BUILD_SUCCESS } else { CL_BUILD_NONE };
        let build = Mutex::new(Build { status, options: Vec::new() });
        Object::in_context(context, Self { devices, origin, build }).into_handle()
    }

    pub fn require_built(&self) -> Result {
        ensure(lock(&self.build).status == CL_BUILD_SUCCESS, CL_INVALID_PROGRAM_EXECUTABLE)
    }

    fn needs_compiler(&self) -> bool {
        matches!(self.origin, Origin::Source(_) | Origin::Il(_))
    }

    /// The kernel's name, then a `+` for each earlier device, so that no two have the same size.
    fn binaries(&self) -> Vec<Vec<u8>> {
        let binary = |device: &Ref<Device>| match self.needs_compiler() {
            true => Vec::new(),
            false => [KERNEL_NAME, &"+".repeat(device.index)].concat().into_bytes(),
        };
        self.devices.iter().map(binary).collect()
    }
}

unsafe fn devices_among(
    known: &[Ref<Device>],
    count: cl_uint,
    handles: *const cl_device_id,
) -> Result<Vec<Ref<Device>>> {
    let handles = list(count, handles, CL_INVALID_VALUE)?;
    handles.iter().map(|&handle| device_among(known, handle)).collect()
}

pub unsafe fn clCreateProgramWithSource(
    context: cl_context,
    count: cl_uint,
    strings: *mut *const c_char,
    lengths: *const usize,
) -> Result<cl_program> {
    let context = Object::<Context>::get(context)?;
    let strings = list(count, strings, CL_INVALID_VALUE)?;
    ensure(count > 0 && !strings.contains(&ptr::null()), CL_INVALID_VALUE)?;
    let mut source = Vec::new();
    for (index, &string) in strings.iter().enumerate() {
        source.extend(match if lengths.is_null() { 0 } else { *lengths.add(index) } {
            0 => CStr::from_ptr(string).to_bytes(),
            length => slice::from_raw_parts(string.cast(), length),
        });
    }
    Ok(Program::create(&context, context.devices.clone(), Origin::Source(source)))
}

pub unsafe fn clCreateProgramWithIL(context: cl_context, il: *const c_void, length: usize) -> Result<cl_program> {
    let context = Object::<Context>::get(context)?;
    ensure(context.devices.iter().any(|device| device.takes_il()), CL_INVALID_OPERATION)?;
    ensure(!il.is_null(), CL_INVALID_VALUE)?;
    let il = slice::from_raw_parts(il.cast::<u8>(), length);
    ensure(il.starts_with(&SPIRV_MAGIC), CL_INVALID_VALUE)?;
    Ok(Program::create(&context, context.devices.clone(), Origin::Il(il.to_vec())))
}

pub use clCreateProgramWithIL as clCreateProgramWithILKHR;

pub unsafe fn clCreateProgramWithBinary(
    context: cl_context,
    count: cl_uint,
    devices: *const cl_device_id,
    lengths: *const usize,
    binaries: *mut *const u8,
    statuses: *mut cl_int,
) -> Result<cl_program> {
    let context = Object::<Context>::get(context)?;
    let devices = devices_among(&context.devices, count, devices)?;
    let (lengths, binaries) = (list(count, lengths, CL_INVALID_VALUE)?, list(count, binaries, CL_INVALID_VALUE)?);
    ensure(count > 0 && !lengths.contains(&0) && !binaries.contains(&ptr::null()), CL_INVALID_VALUE)?;
    let mut outcome = Ok(());
    for (index, (&binary, &length)) in binaries.iter().zip(lengths).enumerate() {
        let checked =
            ensure(slice::from_raw_parts(binary, length).starts_with(KERNEL_NAME.as_bytes()), CL_INVALID_BINARY);
        if !statuses.is_null() {
            *statuses.add(index) = checked.err().unwrap_or(CL_SUCCESS);
        }
        outcome = outcome.and(checked);
    }
    outcome.map(|()| Program::create(&context, devices, Origin::Binary))
}

pub unsafe fn clCreateProgramWithBuiltInKernels(
    context: cl_context,
    count: cl_uint,
    devices: *const cl_device_id,
    names: *const c_char,
) -> Result<cl_program> {
    let context = Object::<Context>::get(context)?;
    let devices = devices_among(&context.devices, count, devices)?;
    ensure(count > 0 && !names.is_null(), CL_INVALID_VALUE)?;
    let names = CStr::from_ptr(names).to_string_lossy();
    ensure(names.split(';').all(|name| name.trim() == KERNEL_NAME), CL_INVALID_VALUE)?;
    Ok(Program::create(&context, devices, Origin::BuiltIn))
}

counted!(Program, clRetainProgram, clReleaseProgram);

pub unsafe fn clBuildProgram(
    handle: cl_program,
    count: cl_uint,
    devices: *const cl_device_id,
    options: *const c_char,
    notify: Option<Notify>,
    user_data: *mut c_void,
) -> Result {
    let program = Object::<Program>::get(handle)?;
    devices_among(&program.devices, count, devices)?;
    ensure(notify.is_some() || user_data.is_null(), CL_INVALID_VALUE)?;
    ensure(!matches!(program.origin, Origin::BuiltIn), CL_INVALID_OPERATION)?;
    *lock(&program.build) = Build {
        status: if program.needs_compiler() { CL_BUILD_ERROR } else { CL_BUILD_SUCCESS },
        options: if options.is_null() { Vec::new() } else { CStr::from_ptr(options).to_bytes().into() },
    };
    if let Some(notify) = notify {
        notify(handle, user_data);
    }
    ensure(!program.needs_compiler(), CL_COMPILER_NOT_AVAILABLE)
}

pub unsafe fn clCompileProgram(
    program: cl_program,
    count: cl_uint,
    devices: *const cl_device_id,
    options: *const c_char,
    _: cl_uint,
    _: *const cl_program,
    _: *mut *const c_char,
    notify: Option<Notify>,
    user_data: *mut c_void,
) -> Result {
    ensure(Object::<Program>::get(program)?.needs_compiler(), CL_INVALID_OPERATION)?;
    clBuildProgram(program, count, devices, options, notify, user_data)
}

pub unsafe fn clLinkProgram(
    context: cl_context,
    _: cl_uint,
    _: *const cl_device_id,
    _: *const c_char,
    _: cl_uint,
    _: *const cl_program,
    _: Option<Notify>,
    _: *mut c_void,
) -> Result<cl_program> {
    Object::<Context>::get(context).and(Err(CL_LINKER_NOT_AVAILABLE))
}

/// With no compiler to use the value, any constant of an IL program may be set.
pub unsafe fn clSetProgramSpecializationConstant(
    program: cl_program,
    _: cl_uint,
    _: usize,
    value: *const c_void,
) -> Result {
    let program = Object::<Program>::get(program)?;
    ensure(program.devices.iter().any(|device| device.takes_il()), CL_INVALID_OPERATION)?;
    ensure(matches!(program.origin, Origin::Il(_)), CL_INVALID_PROGRAM)?;
    ensure(!value.is_null(), CL_INVALID_VALUE)
}

pub unsafe fn clGetProgramInfo(program: cl_program, query: cl_program_info) -> Result<Answer> {
    let program = Object::<Program>::get(program)?;
    let once_built = |answer| program.require_built().map(|()| answer);
    Ok(match (query, &program.origin) {
        (CL_PROGRAM_REFERENCE_COUNT, _) => one(program.other_references()),
        (CL_PROGRAM_CONTEXT, _) => one(program.context().handle()),
        (CL_PROGRAM_NUM_DEVICES, _) => one(program.devices.len() as cl_uint),
        (CL_PROGRAM_DEVICES, _) => many(&device_handles(&program.devices)),
        (CL_PROGRAM_SOURCE, Origin::Source(source)) => text(source),
        (CL_PROGRAM_SOURCE, _) => text(""),
        (CL_PROGRAM_IL, Origin::Il(il)) => many(il),
        (CL_PROGRAM_IL, _) => many::<u8>(&[]),
        (CL_PROGRAM_BINARY_SIZES, _) => many(&Vec::from_iter(program.binaries().iter().map(Vec::len))),
        (CL_PROGRAM_BINARIES, _) => Answer::Binaries(program.binaries()),
        (CL_PROGRAM_NUM_KERNELS, _) => once_built(one::<usize>(1))?,
        (CL_PROGRAM_KERNEL_NAMES, _) => once_built(text(KERNEL_NAME))?,
        (CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT | CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT, _) => {
            once_built(one(CL_FALSE))?
        }
        _ => return Err(CL_INVALID_VALUE),
    })
}

pub unsafe fn clGetProgramBuildInfo(
    program: cl_program,
    device: cl_device_id,
    query: cl_program_build_info,
) -> Result<Answer> {
    let program = Object::<Program>::get(program)?;
    device_among(&program.devices, device)?;
    let build = lock(&program.build);
    Ok(match query {
        CL_PROGRAM_BUILD_STATUS => one(build.status),
        CL_PROGRAM_BUILD_OPTIONS => text(&build.options),
        CL_PROGRAM_BUILD_LOG if build.status == CL_BUILD_ERROR => text("error: this driver has no compiler"),
        CL_PROGRAM_BUILD_LOG => text(""),
        CL_PROGRAM_BINARY_TYPE if program.needs_compiler() => one(CL_PROGRAM_BINARY_TYPE_NONE),
        CL_PROGRAM_BINARY_TYPE => one(CL_PROGRAM_BINARY_TYPE_EXECUTABLE),
        CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE => one::<usize>(0),
        _ => return Err(CL_INVALID_VALUE),
    })
}
