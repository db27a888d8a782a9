//! What every object starts with, and how handles become objects and back.

use crate::api::{Context, Platform};
use crate::prelude::*;
use std::ops::Deref;
use std::sync::atomic::{AtomicPtr, AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The first three bytes of every magic number. The fourth is the kind's letter.
const MAGIC: u32 = u32::from_be_bytes(*b"CLt\0");

/// The two words that `cl_khr_icd` has at the start of every object.
#[repr(C)]
pub struct Dispatch {
    pub table: *const cl_icd_dispatch,
    /// The loader's own, since version 2.0. Objects inherit it from their platform.
    pub data: AtomicPtr<c_void>,
}

// SAFETY: a table is never written once it is published.
unsafe impl Send for Dispatch {}
// SAFETY: as above.
unsafe impl Sync for Dispatch {}

#[repr(C)]
pub struct Header {
    pub dispatch: Dispatch,
    magic: AtomicU32,
    pub platform: &'static Platform,
    /// Kept alive by this object. Devices and contexts have none.
    pub context: Option<Ref<Context>>,
}

impl Header {
    /// The header behind a handle of any kind but a platform's.
    pub unsafe fn of<'a>(handle: *mut c_void) -> Option<&'a Self> {
        let header = handle.cast::<Self>();
        let is_ours = !header.is_null() && (*header).magic.load(Relaxed) & !0xFF == MAGIC;
        is_ours.then(|| &*header)
    }
}

/// A kind of object.
pub trait Kind: Sized {
    /// What its C handle points to.
    type Opaque;
    /// Sets its magic number apart.
    const LETTER: u8;
    /// The status for a handle that is not of this kind.
    const INVALID: cl_int;

    /// The list in which a context keeps objects of this kind, if it does.
    fn list_in(_: &Context) -> Option<&crate::api::Members> {
        None
    }

    /// Runs when the last reference has gone.
    fn destroy(&mut self, _: *mut Self::Opaque) {}
}

/// What a handle points to.
#[repr(C)]
pub struct Object<T: Kind> {
    pub header: Header,
    body: T,
}

// SAFETY: the raw pointers in objects are the application's, and OpenCL lets any thread use them.
unsafe impl<T: Kind> Send for Object<T> {}
// SAFETY: as above, and whatever changes after creation is atomic or locked.
unsafe impl<T: Kind> Sync for Object<T> {}

/// One counted reference. The application's and the driver's own share `Arc`'s atomic count.
pub type Ref<T> = Arc<Object<T>>;

impl<T: Kind> Object<T> {
    pub fn on_platform(platform: &'static Platform, body: T) -> Ref<T> {
        Self::new(platform, None, body)
    }

    pub fn in_context(context: &Ref<Context>, body: T) -> Ref<T> {
        let object = Self::new(context.header.platform, Some(context.clone()), body);
        if let Some(members) = T::list_in(context) {
            lock(members).insert(object.handle() as usize);
        }
        object
    }

    fn new(platform: &'static Platform, context: Option<Ref<Context>>, body: T) -> Ref<T> {
        let header = Header {
            dispatch: Dispatch { table: platform.dispatch.table, data: platform.dispatch.data.load(Relaxed).into() },
            magic: (MAGIC | u32::from(T::LETTER)).into(),
            platform,
            context,
        };
        Arc::new(Self { header, body })
    }

    /// A new reference to the object behind a handle.
    pub unsafe fn get(handle: *mut T::Opaque) -> Result<Ref<T>> {
        let object = Self::take(handle)?;
        Arc::increment_strong_count(handle.cast::<Self>());
        Ok(object)
    }

    /// Takes over one of the application's references.
    unsafe fn take(handle: *mut T::Opaque) -> Result<Ref<T>> {
        let header = Header::of(handle.cast()).ok_or(T::INVALID)?;
        ensure(header.magic.load(Relaxed) as u8 == T::LETTER, T::INVALID)?;
        Ok(Arc::from_raw(handle.cast()))
    }

    pub unsafe fn retain(handle: *mut T::Opaque) -> Result {
        Self::get(handle).map(std::mem::forget)
    }

    pub unsafe fn release(handle: *mut T::Opaque) -> Result {
        Self::take(handle).map(drop)
    }

    /// Gives this reference to the application.
    pub fn into_handle(self: Arc<Self>) -> *mut T::Opaque {
        Arc::into_raw(self).cast_mut().cast()
    }

    pub fn handle(self: &Arc<Self>) -> *mut T::Opaque {
        Arc::as_ptr(self).cast_mut().cast()
    }

    /// The count, without the reference that asks for it.
    pub fn other_references(self: &Arc<Self>) -> cl_uint {
        Arc::strong_count(self) as cl_uint - 1
    }

    pub fn context(&self) -> &Ref<Context> {
        let context = self.header.context.as_ref();
        context.expect("only asked of kinds that live in a context")
    }

    pub fn shares_context_with(&self, other: &Object<impl Kind>) -> Result {
        ensure(Arc::ptr_eq(self.context(), other.context()), CL_INVALID_CONTEXT)
    }
}

impl<T: Kind> Deref for Object<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.body
    }
}

impl<T: Kind> Drop for Object<T> {
    fn drop(&mut self) {
        // From here on the handle is invalid, so a destructor callback cannot revive it.
        self.header.magic.store(0, Relaxed);
        let handle = ptr::from_mut(self).cast();
        let context = self.header.context.as_ref();
        if let Some(members) = context.and_then(|context| T::list_in(context)) {
            lock(members).remove(&(handle as usize));
        }
        self.body.destroy(handle);
    }
}

/// An object's destructor callbacks.
pub struct Destructors<H>(Mutex<Vec<(Destructor<H>, *mut c_void)>>);

pub type Destructor<H> = unsafe extern "system" fn(H, *mut c_void);

impl<H: Copy> Destructors<H> {
    pub fn new() -> Self {
        Self(Mutex::default())
    }

    pub fn add(&self, callback: Option<Destructor<H>>, user_data: *mut c_void) -> Result {
        lock(&self.0).push((callback.ok_or(CL_INVALID_VALUE)?, user_data));
        Ok(())
    }

    /// Calls them, newest first.
    pub fn run(&mut self, handle: H) {
        for (callback, user_data) in lock(&self.0).drain(..).rev() {
            // SAFETY: the application registered this pair for this object.
            unsafe { callback(handle, user_data) };
        }
    }
}

/// Locks, also after a panic that an entry point has turned into a status.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
