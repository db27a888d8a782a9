//! Serves programs that open `libOpenCL.so.1` themselves, as cl3 and most languages' bindings do.
//!
//! They look functions up in their own handle, where preloading changes nothing. So a preloaded
//! library also stands in for `dlopen`, and answers that one request with its own handle.

use std::env;
use std::ffi::{CStr, OsStr, c_char, c_int, c_void};
use std::mem::{MaybeUninit, transmute};
use std::os::unix::ffi::OsStrExt;

use crate::real::{WANTS_THE_REAL_ONE, past_own_dlopen};

type Dlopen = unsafe extern "C" fn(*const c_char, c_int) -> *mut c_void;

/// A program that gives a path wants that very file.
const SYSTEM_NAMES: [&CStr; 2] = [c"libOpenCL.so.1", c"libOpenCL.so"];

/// The C library finds its caller's `RUNPATH` and `$ORIGIN` by the return address, so the last call
/// must be a jump. The workspace optimises this package in every profile for that, and a test checks it.
#[unsafe(no_mangle)]
unsafe extern "C" fn dlopen(name: *const c_char, flags: c_int) -> *mut c_void {
    // SAFETY: the C library has this function, and the arguments are the caller's promise.
    unsafe {
        let next = transmute::<*mut c_void, Dlopen>(libc::dlsym(libc::RTLD_NEXT, c"dlopen".as_ptr()));
        next(name_to_open(next, name, flags), flags)
    }
}

/// This library's own path if it stands in for `name`, or else `name`.
#[inline(never)]
unsafe extern "C" fn name_to_open(next: Dlopen, name: *const c_char, flags: c_int) -> *const c_char {
    // SAFETY: the arguments of `dlopen`.
    unsafe {
        if name.is_null() || !SYSTEM_NAMES.contains(&CStr::from_ptr(name)) || WANTS_THE_REAL_ONE.get() {
            return name;
        }
        // Where OpenCL is missing, the program must still hear so from `dlopen`.
        let system = next(name, flags);
        if system.is_null() {
            return name;
        }
        let Some(own_path) = own_path() else {
            return name;
        };
        let stands_in = can_replace(system, next(own_path, libc::RTLD_LAZY)) && leads_to(CStr::from_ptr(name));
        if stands_in { own_path } else { name }
    }
}

/// Whether the caller loses nothing with the handle `own` in place of `system`.
unsafe fn can_replace(system: *mut c_void, own: *mut c_void) -> bool {
    macro_rules! functions {
        ($($(#[$doc:meta])* fn $name:ident $parameters:tt -> $result:ty { $($facts:tt)* })*) => {
            &[$(concat!(stringify!($name), "\0")),*]
        };
    }
    macro_rules! extensions {
        ($($(#[$doc:meta])* mod $module:ident $revisions:tt $functions:tt)*) => { &[$(functions!$functions),*] };
    }
    const CORE: &[&str] = opencl_sys::with_functions!(functions);
    const EXTENSIONS: &[&[&str]] = opencl_sys::with_extensions!(extensions);

    CORE.iter().chain(EXTENSIONS.iter().copied().flatten()).all(|name| {
        // SAFETY: open or special handles, and a C string.
        let [theirs, ours, behind] =
            [system, own, libc::RTLD_NEXT].map(|scope| unsafe { libc::dlsym(scope, name.as_ptr().cast()) });
        // A vendor's own library may export more than a loader does.
        let would_be_lost = !theirs.is_null() && ours.is_null();
        // A wrapper that is preloaded behind this library asks in order to pass calls on, and would get them back.
        let is_wrapped = !behind.is_null() && behind != theirs;
        !would_be_lost && !is_wrapped
    })
}

/// Whether the exports will call the library `name`, or the one that the user chose in its place.
fn leads_to(name: &CStr) -> bool {
    let name = OsStr::from_bytes(name.to_bytes());
    // SAFETY: the program has just opened it as OpenCL.
    let load = || unsafe { opencl_sys::load_from(name) };
    env::var_os("OPENCL_LIBRARY").is_some_and(|chosen| !chosen.is_empty()) || past_own_dlopen(load).is_ok()
}

fn own_path() -> Option<*const c_char> {
    let mut found = MaybeUninit::uninit();
    // SAFETY: `dladdr` fills `found` unless it gives 0.
    unsafe { (libc::dladdr(own_path as *const c_void, found.as_mut_ptr()) != 0).then(|| found.assume_init().dli_fname) }
}
