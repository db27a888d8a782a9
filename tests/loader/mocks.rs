//! Libraries that stand where a plain loader would, or in front of it. Each is a few lines of C.

use std::ffi::{CStr, c_void};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;
use std::{env, fs};

use opencl_sys::*;
use test_support::{Runtime, Setup, compile_c, on_each, test_driver, with_each_loader};

use crate::{count_platforms, driver};

/// Builds `source` as a library of this name, alone in a folder, unless that was done before.
fn library(name: &str, source: &str) -> PathBuf {
    let mut hasher = DefaultHasher::new();
    source.hash(&mut hasher);
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("mock-{name}-{:x}", hasher.finish()));
    let (library, unfinished) = (folder.join(name), tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap());
    if !library.exists() {
        let source = format!("#define _GNU_SOURCE\n#include <dlfcn.h>\n{source}");
        let built = compile_c(&unfinished, name, &source, &["-shared"]).expect("Rust links with a C compiler");
        fs::create_dir_all(folder).unwrap();
        fs::rename(built, &library).unwrap();
    }
    library
}

fn first_platform() -> cl_platform_id {
    let mut platform = null_mut();
    unsafe { check!(clGetPlatformIDs(1, &mut platform, null_mut())) }.unwrap();
    platform
}

fn name_of(platform: cl_platform_id) -> String {
    let mut name = [0_u8; 256];
    unsafe { check!(clGetPlatformInfo(platform, CL_PLATFORM_NAME, 255, name.as_mut_ptr().cast(), null_mut())) }
        .unwrap();
    CStr::from_bytes_until_nul(&name).unwrap().to_str().unwrap().into()
}

/// It exports no OpenCL function, and hands out none before it is enabled.
const PIXEL: &str = r#"
    #include <stdlib.h>
    static void *driver;
    void enableOpenCL(void) { driver = dlopen(getenv("REAL_DRIVER"), RTLD_NOW); }
    void *loadOpenCLPointer(const char *name) { return driver ? dlsym(driver, name) : 0; }"#;

#[test]
fn a_library_may_hand_out_its_functions_by_name() {
    let pixel = library("libOpenCL-pixel.so", PIXEL);
    Setup::new().env("OPENCL_LIBRARY", pixel).env("REAL_DRIVER", driver()).run(|| {
        assert_eq!(name_of(first_platform()), "Test platform 0");
        assert!(supports(first_platform(), Function::clCloneKernel));
    });
}

#[test]
fn a_loader_with_no_platform_does_not_hide_a_vendors_library() {
    let vendors = library("libOpenCL.so", PIXEL);
    let with_vendors =
        |setup: Setup| setup.env("LD_LIBRARY_PATH", vendors.parent().unwrap()).env("REAL_DRIVER", driver());
    with_vendors(Setup::new()).run(|| {
        assert_eq!(count_platforms(), (CL_SUCCESS, 1));
        assert_eq!(load().unwrap().path(), Path::new("libOpenCL.so"));
    });
    with_vendors(test_driver("")).run(|| {
        assert_eq!(load().unwrap().path(), Path::new("libOpenCL.so.1"));
        assert!(!fs::read_to_string("/proc/self/maps").unwrap().contains("mock-"), "the second is left alone");
    });
}

#[test]
fn a_preloaded_opencl_is_the_one_that_is_called() {
    Setup::new().env("LD_PRELOAD", driver()).run(|| {
        assert_eq!(name_of(first_platform()), "Test platform 0");
        assert_eq!(load().unwrap().path(), driver());
    });
    if Runtime::Oclgrind.is_usable() {
        test_driver("").wrapper(["oclgrind"]).run(|| assert_eq!(name_of(first_platform()), "Oclgrind"));
    }
}

#[test]
fn a_preloaded_wrapper_of_one_function_finds_the_next() {
    let source = r#"int clUnloadPlatformCompiler(void *platform) {
        int (*next)(void *) = dlsym(RTLD_NEXT, "clUnloadPlatformCompiler");
        return next(platform) + 12345;
    }"#;
    on_each(with_each_loader([test_driver("").env("LD_PRELOAD", library("wrapper.so", source))]), |_| {
        assert_eq!(unsafe { clUnloadPlatformCompiler(first_platform()) }, 12345);
    });
}

/// Wraps `clGetPlatformIDs`, `clGetPlatformInfo` and `clGetDeviceIDs`, and calls `hook` from each.
const LAYER: &str = r#"
    typedef unsigned long word;
    void (*hook)(int slot);
    static int (*const *next)(word, word, word, word, word);
    #define WRAP(slot) static int wrap##slot(word a, word b, word c, word d, word e) { \
        hook(slot); return next[slot](a, b, c, d, e); }
    WRAP(0) WRAP(1) WRAP(2)
    static void *table[] = { wrap0, wrap1, wrap2 };
    int clGetLayerInfo(unsigned name, word size, unsigned *value, word *needed) {
        if (name != 0x4240) return -30;
        if (value) *value = 100;
        if (needed) *needed = sizeof *value;
        return 0;
    }
    int clInitLayer(unsigned count, void *target, unsigned *ours, void **dispatch) {
        next = target, *ours = 3, *dispatch = table;
        return 0;
    }
    int clInitLayerWithProperties(unsigned count, void *target, unsigned *ours, void **dispatch, void *properties) {
        return clInitLayer(count, target, ours, dispatch);
    }
    int clDeinitLayer(void) { return 0; }"#;

#[test]
fn a_layers_hook_may_call_the_crate_while_it_surveys() {
    static HOOKED: AtomicUsize = AtomicUsize::new(0);

    /// In C this ends: each hook calls only the functions of the slots before its own.
    extern "C" fn hook(slot: i32) {
        HOOKED.fetch_or(1 << slot, SeqCst);
        match slot {
            0 => assert!(load().is_ok() && unsafe { clUnloadCompiler() } == CL_SUCCESS),
            1 => assert_eq!(unsafe { clUnloadPlatformCompiler(first_platform()) }, CL_SUCCESS),
            _ => {
                assert!(name_of(first_platform()).starts_with("Test") && supports(first_platform(), Function::clFinish))
            }
        }
    }

    let layer = library("layer.so", LAYER);
    let setup = test_driver("; version=3.0").env("OPENCL_LAYERS", &layer).time_limit(Duration::from_secs(30));
    on_each(with_each_loader([setup]), |_| unsafe {
        let layer = libloading::Library::new(env::var_os("OPENCL_LAYERS").unwrap()).unwrap();
        **layer.get::<*mut *mut c_void>(b"hook").unwrap() = hook as *mut c_void;
        std::mem::forget(layer);
        check!(clGetDeviceIDs(first_platform(), CL_DEVICE_TYPE_ALL, 0, null_mut(), &mut 0)).unwrap();
        assert_eq!(HOOKED.load(SeqCst), 0b111);
    });
}
