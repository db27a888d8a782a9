//! The drop-in library: the guarded functions of `opencl-sys` under their C names, for programs
//! that were not built on it.
//!
//! Name the shared library in `LD_PRELOAD`, or in cl3's `OPENCL_DYLIB_PATH`.

opencl_exports::export!(opencl_sys);
