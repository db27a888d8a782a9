//! Built with `+crt-static`, it must be told why it has no OpenCL.

fn main() {
    assert!(!opencl_sys::is_available());
    let error = opencl_sys::load().unwrap_err().to_string();
    assert!(error.contains("this program is statically linked"), "{error}");
}
