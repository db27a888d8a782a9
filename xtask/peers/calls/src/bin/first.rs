//! Finds a device: the least that an OpenCL program does.

#[unsafe(no_mangle)]
#[inline(never)]
fn measured() -> bool {
    !calls::first_device().is_null()
}

fn main() {
    assert!(measured());
}
