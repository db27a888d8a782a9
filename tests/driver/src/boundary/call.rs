//! What every entry point does around the function that serves it.

use crate::answer::is_known;
use crate::api::{Context, Platform, all_platforms};
use crate::object::Header;
use crate::prelude::*;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// The owner of an entry point that serves every platform.
pub const ANY_PLATFORM: usize = usize::MAX;

/// The handle that tells which platform a call is for.
#[derive(Clone, Copy)]
pub enum Subject {
    Platform(cl_platform_id),
    Object(*mut c_void),
}

impl Subject {
    pub const NONE: Self = Self::Object(ptr::null_mut());

    pub unsafe fn first<T>(count: cl_uint, handles: *const *mut T) -> Self {
        match list(count, handles, CL_INVALID_VALUE) {
            Ok([first, ..]) => Self::Object(first.cast()),
            _ => Self::NONE,
        }
    }

    pub unsafe fn named_in(mut properties: *const cl_context_properties) -> Self {
        while !properties.is_null() && *properties != 0 {
            if *properties == CL_CONTEXT_PLATFORM {
                return Self::Platform(*properties.add(1) as cl_platform_id);
            }
            properties = properties.add(2);
        }
        Self::NONE
    }

    pub unsafe fn platform(self) -> Option<&'static Platform> {
        match self {
            Self::Platform(handle) => Platform::get(handle).ok(),
            Self::Object(handle) => Some(Header::of(handle)?.platform),
        }
    }

    unsafe fn context(self) -> Option<Ref<Context>> {
        let Self::Object(handle) = self else {
            return None;
        };
        Object::get(handle.cast()).ok().or_else(|| Header::of(handle)?.context.clone())
    }
}

pub struct Call {
    pub function: &'static str,
    pub subject: Subject,
    /// The index of the platform that handed out this entry point.
    pub owner: usize,
}

impl Call {
    /// Runs `serve`, and tells the context's callback if it fails.
    pub unsafe fn command<T>(self, serve: impl FnOnce() -> Result<T>) -> Result<T> {
        self.run(|_| serve()).inspect_err(|&status| {
            if let Some(context) = self.subject.context() {
                context.report(self.function, status);
            }
        })
    }

    pub unsafe fn query(self, query: cl_uint, serve: impl FnOnce() -> Result<Answer>) -> Result<Answer> {
        self.run(|platform| {
            let answer = serve()?;
            ensure(is_known(query, &platform.config), CL_INVALID_VALUE)?;
            Ok(platform.config.misbehaviour.distort(query, answer))
        })
    }

    unsafe fn run<T>(&self, serve: impl FnOnce(&Platform) -> Result<T>) -> Result<T> {
        let admitted = AssertUnwindSafe(|| serve(self.admit()?));
        catch_unwind(admitted).unwrap_or(Err(CL_OUT_OF_HOST_MEMORY))
    }

    unsafe fn admit(&self) -> Result<&'static Platform> {
        let owner = all_platforms().get(self.owner);
        let platform = self.subject.platform().or(owner).or(all_platforms().first());
        let platform = platform.ok_or(CL_PLATFORM_NOT_FOUND_KHR)?;
        ensure(owner.is_none_or(|owner| ptr::eq(owner, platform)), CL_INVALID_PLATFORM)?;
        platform.config.misbehaviour.before(self.function)?;
        Ok(platform)
    }
}

/// A C result type, and how a function that has it reports its outcome.
pub trait Returned {
    /// What the function gives besides a status.
    type Value;

    fn from(result: Result<Self::Value>) -> Self;
}

impl Returned for cl_int {
    type Value = ();

    fn from(result: Result) -> Self {
        result.err().unwrap_or(CL_SUCCESS)
    }
}

impl<T> Returned for *mut T {
    type Value = Self;

    fn from(result: Result<Self>) -> Self {
        result.unwrap_or(ptr::null_mut())
    }
}

impl Returned for () {
    type Value = ();

    fn from(_: Result) {}
}
