//! Contexts.

use super::{Device, GL_PROPERTIES, Platform, device_handles, devices_of_type, shares_with_gl};
use crate::arguments::Properties;
use crate::object::{Destructor, Destructors};
use crate::prelude::*;
use std::collections::BTreeSet;
use std::sync::Mutex;

const QUEUES_QUERY: cl_context_info = 0x7F00;
const PROGRAMS_QUERY: cl_context_info = 0x7F01;
const MEMORY_OBJECTS_QUERY: cl_context_info = 0x7F02;
const SAMPLERS_QUERY: cl_context_info = 0x7F03;

type Notify = unsafe extern "system" fn(*const c_char, *const c_void, usize, *mut c_void);

/// The handles of a context's live objects of one kind. They own the context, not it them.
pub type Members = Mutex<BTreeSet<usize>>;

pub struct Context {
    pub devices: Vec<Ref<Device>>,
    pub queues: Members,
    pub programs: Members,
    pub memory_objects: Members,
    pub samplers: Members,
    pub shares_with_gl: bool,
    properties: Properties<cl_context_properties>,
    notify: Option<Notify>,
    user_data: *mut c_void,
    destructors: Destructors<cl_context>,
}

impl Kind for Context {
    type Opaque = _cl_context;
    const LETTER: u8 = b'C';
    const INVALID: cl_int = CL_INVALID_CONTEXT;

    fn destroy(&mut self, handle: cl_context) {
        self.destructors.run(handle);
    }
}

impl Context {
    /// Tells the application's callback that a call failed.
    pub unsafe fn report(&self, function: &str, status: cl_int) {
        if let Some(notify) = self.notify {
            let message = format!("{function}: {}\0", error_name(status).unwrap_or_default());
            notify(message.as_ptr().cast(), ptr::null(), 0, self.user_data);
        }
    }
}

/// The device, if it is among `devices`.
pub(super) fn device_among(devices: &[Ref<Device>], handle: cl_device_id) -> Result<Ref<Device>> {
    let found = devices.iter().find(|device| device.handle() == handle);
    found.cloned().ok_or(CL_INVALID_DEVICE)
}

pub(super) unsafe fn context_properties(
    list: *const cl_context_properties,
) -> Result<Properties<cl_context_properties>> {
    let known = [&[CL_CONTEXT_PLATFORM, CL_CONTEXT_INTEROP_USER_SYNC], &GL_PROPERTIES[..]].concat();
    Properties::read(list, &known, CL_INVALID_PROPERTY)
}

pub(super) fn named_platform(properties: &Properties<cl_context_properties>) -> Result<Option<&'static Platform>> {
    match properties.get(CL_CONTEXT_PLATFORM) {
        None => Ok(None),
        Some(0) => Err(CL_INVALID_PLATFORM),
        Some(handle) => Platform::get(handle as cl_platform_id).map(Some),
    }
}

pub unsafe fn clCreateContext(
    properties: *const cl_context_properties,
    count: cl_uint,
    handles: *const cl_device_id,
    notify: Option<Notify>,
    user_data: *mut c_void,
) -> Result<cl_context> {
    let properties = context_properties(properties)?;
    let handles = list(count, handles, CL_INVALID_VALUE)?;
    let first = Object::<Device>::get(*handles.first().ok_or(CL_INVALID_VALUE)?)?;
    let platform = named_platform(&properties)?.unwrap_or(first.header.platform);
    let mut devices = Vec::new();
    for &handle in handles {
        if device_among(&devices, handle).is_err() {
            devices.push(device_among(platform.devices(), handle)?);
        }
    }
    ensure(notify.is_some() || user_data.is_null(), CL_INVALID_VALUE)?;
    if let Some(user_sync) = properties.get(CL_CONTEXT_INTEROP_USER_SYNC) {
        ensure(platform.config.version >= version(1, 2) && matches!(user_sync, 0 | 1), CL_INVALID_PROPERTY)?;
    }
    let context = Context {
        devices,
        queues: Members::default(),
        programs: Members::default(),
        memory_objects: Members::default(),
        samplers: Members::default(),
        shares_with_gl: shares_with_gl(platform, &properties)?,
        properties,
        notify,
        user_data,
        destructors: Destructors::new(),
    };
    Ok(Object::on_platform(platform, context).into_handle())
}

pub unsafe fn clCreateContextFromType(
    properties: *const cl_context_properties,
    wanted: cl_device_type,
    notify: Option<Notify>,
    user_data: *mut c_void,
) -> Result<cl_context> {
    let platform = named_platform(&context_properties(properties)?)?;
    let platform = platform.unwrap_or(Platform::get(ptr::null_mut())?);
    let devices = device_handles(devices_of_type(platform, wanted)?);
    clCreateContext(properties, devices.len() as cl_uint, devices.as_ptr(), notify, user_data)
}

counted!(Context, clRetainContext, clReleaseContext);

pub unsafe fn clSetContextDestructorCallback(
    context: cl_context,
    callback: Option<Destructor<cl_context>>,
    user_data: *mut c_void,
) -> Result {
    Object::<Context>::get(context)?.destructors.add(callback, user_data)
}

pub unsafe fn clGetContextInfo(context: cl_context, query: cl_context_info) -> Result<Answer> {
    let context = Object::<Context>::get(context)?;
    let handles = |members: &Members| many(&Vec::from_iter(lock(members).iter().copied()));
    Ok(match query {
        CL_CONTEXT_REFERENCE_COUNT => one(context.other_references()),
        CL_CONTEXT_NUM_DEVICES => one(context.devices.len() as cl_uint),
        CL_CONTEXT_DEVICES => many(&device_handles(&context.devices)),
        CL_CONTEXT_PROPERTIES => context.properties.answer(),
        QUEUES_QUERY => handles(&context.queues),
        PROGRAMS_QUERY => handles(&context.programs),
        MEMORY_OBJECTS_QUERY => handles(&context.memory_objects),
        SAMPLERS_QUERY => handles(&context.samplers),
        _ => return Err(CL_INVALID_VALUE),
    })
}
