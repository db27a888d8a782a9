//! Says which library the crate finds: the planted one answers with `PLANTED_STATUS`.

use opencl_sys::*;

const PLANTED_STATUS: cl_int = -12345;

fn main() {
    let mut count = 0;
    let status = unsafe { clGetPlatformIDs(0, std::ptr::null_mut(), &mut count) };
    match (load(), status) {
        (Ok(_), CL_SUCCESS) if is_available() => print!("system"),
        (Ok(_), PLANTED_STATUS) => print!("planted"),
        (Err(_), CL_PLATFORM_NOT_FOUND_KHR) if !is_available() => print!("none"),
        other => panic!("{other:?}"),
    }
}
