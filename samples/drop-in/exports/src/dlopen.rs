//! Serves programs that open `libOpenCL.so.1` themselves, as cl3 and most languages' bindings do.
//!
//! They look functions up in their own handle, where preloading changes nothing. So a preloaded
//! library also stands in for `dlopen`, and answers that one request with its own handle.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::mem::{MaybeUninit, transmute};

use crate::real::WANTS_THE_REAL_ONE;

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
        // Another OpenCL that is preloaded behind this one asks in order to pass calls on, and would get them back.
        let [behind, systems] = [libc::RTLD_NEXT, system].map(|scope| libc::dlsym(scope, c"clGetPlatformIDs".as_ptr()));
        if !behind.is_null() && behind != systems {
            return name;
        }
        own_path().unwrap_or(name)
    }
}

fn own_path() -> Option<*const c_char> {
    let mut found = MaybeUninit::uninit();
    // SAFETY: `dladdr` fills `found` unless it gives 0.
    unsafe { (libc::dladdr(own_path as *const c_void, found.as_mut_ptr()) != 0).then(|| found.assume_init().dli_fname) }
}
