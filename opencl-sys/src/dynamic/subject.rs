//! Finds the platform that a call is meant for, from its first handle.

use core::ptr;

use super::function::Function::{self, *};
use super::platform::Platform;
use super::{library, platforms, query};
use crate::c::*;

#[derive(Clone, Copy)]
pub enum Kind {
    /// The function takes no handle.
    Nothing,
    Platform,
    Device,
    Context,
    Queue,
    Memory,
    Sampler,
    Program,
    Kernel,
    Event,
}

/// The handle that decides where a call goes.
#[derive(Clone, Copy)]
pub struct Subject {
    pub handle: *mut c_void,
    kind: Kind,
}

pub trait Handle {
    const KIND: Kind;
}

macro_rules! handles {
    ($($type:ty => $kind:ident),*) => {$(
        impl Handle for $type {
            const KIND: Kind = Kind::$kind;
        }
    )*};
}
handles! {
    cl_platform_id => Platform, cl_device_id => Device, cl_context => Context,
    cl_command_queue => Queue, cl_mem => Memory, cl_sampler => Sampler, cl_program => Program,
    cl_kernel => Kernel, cl_event => Event
}

impl<T> From<*mut T> for Subject
where
    *mut T: Handle,
{
    #[inline]
    fn from(handle: *mut T) -> Self {
        Self::of(handle)
    }
}

/// The subject of a call, or the handle that is, from the function's name and its parameters.
macro_rules! subject {
    (clGetPlatformIDs $($all:ident)*) => {
        Subject::NOTHING
    };
    (clUnloadCompiler) => {
        Subject::NOTHING
    };
    (clGetExtensionFunctionAddress $name:ident) => {
        Subject::NOTHING
    };
    (clWaitForEvents $count:ident $events:ident) => {
        Subject::first($count, $events)
    };
    (clCreateContext $properties:ident $count:ident $devices:ident $($rest:ident)*) => {
        Subject::named_in($properties).or(Subject::first($count, $devices))
    };
    (clCreateContextFromType $properties:ident $($rest:ident)*) => {
        Subject::named_in($properties)
    };
    (clGetGLContextInfoKHR $properties:ident $($rest:ident)*) => {
        Subject::named_in($properties)
    };
    ($name:ident $first:ident $($rest:ident)*) => {
        $first
    };
}
pub(super) use subject;

impl Subject {
    pub const NOTHING: Self = Self { handle: ptr::null_mut(), kind: Kind::Nothing };

    #[inline]
    pub fn of<T>(handle: *mut T) -> Self
    where
        *mut T: Handle,
    {
        Self { handle: handle as *mut c_void, kind: <*mut T>::KIND }
    }

    /// # Safety
    ///
    /// `list` is null or has `count` handles.
    pub unsafe fn first<T>(count: cl_uint, list: *const *mut T) -> Self
    where
        *mut T: Handle,
    {
        Self::of(if count == 0 || list.is_null() {
            ptr::null_mut()
        } else {
            // SAFETY: the caller's promise.
            unsafe { *list }
        })
    }

    /// The platform in a context's properties.
    ///
    /// # Safety
    ///
    /// `properties` is null or a list of pairs that ends in 0.
    pub unsafe fn named_in(mut properties: *const cl_context_properties) -> Self {
        // SAFETY: the caller's promise.
        unsafe {
            while !properties.is_null() && *properties != 0 {
                if *properties == CL_CONTEXT_PLATFORM {
                    return Self::of(*properties.add(1) as cl_platform_id);
                }
                properties = properties.add(2);
            }
        }
        Self::of(ptr::null_mut::<_cl_platform_id>())
    }

    pub fn or(self, other: Self) -> Self {
        if self.handle.is_null() { other } else { self }
    }

    #[inline]
    pub fn is_platform(self) -> bool {
        matches!(self.kind, Kind::Platform)
    }

    /// Whether it is a context, or belongs to one.
    pub fn is_object(self) -> bool {
        !matches!(self.kind, Kind::Nothing | Kind::Platform | Kind::Device)
    }

    /// What tells its platform at a glance: an object's table, or a platform's own handle, which a
    /// loader may check before it reads it.
    ///
    /// # Safety
    ///
    /// The handle is a platform, or a live object that starts with a table.
    #[inline]
    pub unsafe fn key(self) -> *mut c_void {
        // SAFETY: the caller's promise.
        if self.is_platform() { self.handle } else { unsafe { *self.handle.cast() } }
    }

    /// The handle's platform, or the status for a handle that has none.
    ///
    /// # Safety
    ///
    /// The handle is null, a platform or live.
    pub unsafe fn platform(self) -> Result<&'static Platform, cl_int> {
        let found = match (self.kind, self.handle.is_null(), platforms::all()) {
            (Kind::Nothing, _, all) => all.first(),
            (Kind::Platform, true, _) => platforms::default(),
            (Kind::Platform, false, _) => platforms::find(self.handle.cast()),
            (_, true, _) | (_, _, []) => None,
            (_, _, [only]) => Some(only),
            // SAFETY: the caller's promise.
            _ => unsafe { self.among_several() },
        };
        found.ok_or(self.invalid())
    }

    /// The table that the object starts with tells its platform. Where platforms share a table, or
    /// have none, the object is asked.
    unsafe fn among_several(self) -> Option<&'static Platform> {
        // SAFETY: the object is live, and every platform's objects start with a table.
        let table = platforms::all_have_tables().then(|| unsafe { self.key() });
        let owner = table.and_then(|_| platforms::first(&|platform| platform.driver().table() == table));
        let may_own = |platform: &Platform| owner.is_none() || platform.driver().table() == table;
        if let Some(owner) = owner {
            if platforms::first(&|other| other.id != owner.id && may_own(other)).is_none() {
                return Some(owner);
            }
        }
        let (query, name, kind) = self.owner_query()?;
        if platforms::first(&|platform| may_own(platform) && platform.native(query).is_none()).is_some() {
            return None;
        }
        // SAFETY: every platform that may own the object has the function, and an owner lives at
        // least as long as what it owns.
        unsafe {
            let asking = library::asking();
            let handle = *query::info_handles(library::symbol(query), self.handle, name).first()?;
            drop(asking);
            Self { handle, kind }.platform().ok()
        }
    }

    /// The query that leads one step towards the platform, and what it returns.
    fn owner_query(self) -> Option<(Function, cl_uint, Kind)> {
        Some(match self.kind {
            Kind::Nothing | Kind::Platform => return None,
            Kind::Device => (clGetDeviceInfo, CL_DEVICE_PLATFORM, Kind::Platform),
            Kind::Context => (clGetContextInfo, CL_CONTEXT_DEVICES, Kind::Device),
            Kind::Queue => (clGetCommandQueueInfo, CL_QUEUE_DEVICE, Kind::Device),
            Kind::Memory => (clGetMemObjectInfo, CL_MEM_CONTEXT, Kind::Context),
            Kind::Sampler => (clGetSamplerInfo, CL_SAMPLER_CONTEXT, Kind::Context),
            Kind::Program => (clGetProgramInfo, CL_PROGRAM_CONTEXT, Kind::Context),
            Kind::Kernel => (clGetKernelInfo, CL_KERNEL_CONTEXT, Kind::Context),
            Kind::Event => (clGetEventInfo, CL_EVENT_CONTEXT, Kind::Context),
        })
    }

    /// The status for a bad handle of its kind.
    pub fn invalid(self) -> cl_int {
        match self.kind {
            Kind::Nothing => CL_INVALID_OPERATION,
            Kind::Platform => CL_INVALID_PLATFORM,
            Kind::Device => CL_INVALID_DEVICE,
            Kind::Context => CL_INVALID_CONTEXT,
            Kind::Queue => CL_INVALID_COMMAND_QUEUE,
            Kind::Memory => CL_INVALID_MEM_OBJECT,
            Kind::Sampler => CL_INVALID_SAMPLER,
            Kind::Program => CL_INVALID_PROGRAM,
            Kind::Kernel => CL_INVALID_KERNEL,
            Kind::Event => CL_INVALID_EVENT,
        }
    }
}
