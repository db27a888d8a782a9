//! No binding at all: what the others' size and build time are measured from.

pub fn first_device() -> *mut () {
    std::hint::black_box(std::ptr::dangling_mut())
}
