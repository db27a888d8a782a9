//! C programs, which link to the loader or open it themselves.

use crate::{drop_in, preloaded};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::Output;
use std::{fs, iter};
use tempfile::TempDir;
use test_support::{Loader, Runtime, Setup, compile_c, test_driver, with_each_loader};

const NEWER: &str = include_str!("newer.c");
const OPENS: &str = include_str!("opens.c");

/// Debian's loader gives its symbols versions, so a program that is linked to it asks for those.
const LINKED: &str = "-lOpenCL";
const OPENS_LOADER: &str = r#"-DOPENS="libOpenCL.so.1""#;

/// The queue is emulated, and the pipe refused.
const GUARDED: &str = "queue 0, finish 0, pipe -59\n";

fn run(setup: &Setup, program: &Path) -> Output {
    setup.output_of(&mut setup.command(program))
}

/// The dynamic linker warns on standard error of a version that it misses.
#[track_caller]
fn printed(output: Output) -> String {
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_program_that_crashes_on_an_old_driver_works() {
    let folder = TempDir::new().unwrap();
    for flag in [LINKED, OPENS_LOADER, r#"-DOPENS="libOpenCL.so""#] {
        let Some(program) = compile_c(&folder, "newer", NEWER, &[flag]) else { return };
        for setup in with_each_loader([test_driver("version=1.2")]) {
            assert_eq!(run(&setup, &program).status.signal(), Some(11), "{flag} on {setup}");
            assert_eq!(printed(run(&preloaded(setup.clone()), &program)), GUARDED, "{flag} on {setup}");
        }
    }
}

#[test]
fn a_program_may_open_it_by_its_path() {
    let folder = TempDir::new().unwrap();
    let Some(program) = compile_c(&folder, "newer", NEWER, &[&format!("-DOPENS={:?}", drop_in())]) else { return };
    assert_eq!(printed(run(&test_driver("version=1.2"), &program)), GUARDED);
}

/// The newer slots of Oclgrind's table take the first symbol of their name, which is the drop-in library's.
#[test]
fn a_driver_whose_table_points_back_does_not_loop() {
    let folder = TempDir::new().unwrap();
    for flag in [LINKED, OPENS_LOADER] {
        let Some(program) = compile_c(&folder, "newer", NEWER, &[flag]) else { return };
        for setup in with_each_loader(Setup::each(&[Runtime::Oclgrind])) {
            let output = run(&preloaded(setup.clone()), &program);
            assert!(output.status.success(), "{flag} on {setup}: {output:?}");
            assert_eq!(String::from_utf8_lossy(&output.stdout), GUARDED, "{flag} on {setup}");
        }
    }
}

#[test]
fn such_a_drivers_own_functions_still_serve_a_program_that_opens_the_loader() {
    let folder = TempDir::new().unwrap();
    let Some(program) = compile_c(&folder, "clone", include_str!("clone.c"), &[]) else { return };
    for setup in with_each_loader(Setup::each(&[Runtime::Oclgrind])) {
        assert_eq!(printed(run(&setup, &program)), "0 nothing", "{setup}");
        assert_eq!(printed(run(&preloaded(setup.clone()), &program)), "0 nothing", "{setup}");
    }
}

#[test]
fn it_has_every_function_that_a_loader_exports() {
    macro_rules! functions {
        ($($(#[$doc:meta])* fn $name:ident $parameters:tt -> $result:ty { $($facts:tt)* })*) => { [$(stringify!($name)),*] };
    }
    macro_rules! extensions {
        ($($(#[$doc:meta])* mod $module:ident $revisions:tt $functions:tt)*) => { [$(&functions!$functions as &[&str]),*] };
    }
    let root = opencl_sys::with_functions!(functions);
    let folder = TempDir::new().unwrap();
    let Some(program) = compile_c(&folder, "opens", OPENS, &[]) else { return };
    let names = [&root, &opencl_sys::with_extensions!(extensions).concat()[..]].concat();
    let found = |setup: &Setup, library: PathBuf| {
        printed(setup.output(&program, iter::once(library).chain(names.iter().map(PathBuf::from))))
    };
    let ours = found(&Setup::new(), drop_in());
    for setup in with_each_loader([Setup::new()]) {
        let theirs = found(&setup, setup.loader.library());
        assert!(theirs.contains("clFinish"), "{setup}");
        let lacks = |name: &&str| !ours.lines().any(|our| our == *name);
        assert_eq!(theirs.lines().chain(root).filter(lacks).collect::<Vec<_>>(), [""; 0], "{setup}");
    }
}

#[test]
fn a_function_that_only_ocl_icd_exports_is_passed_on() {
    const SOURCE: &str = r#"
        #include <stdio.h>
        int clRetainDeviceEXT(void *device);
        int main(void) { printf("%d", clRetainDeviceEXT(NULL)); }"#;
    let folder = TempDir::new().unwrap();
    let Some(program) = compile_c(&folder, "retain", SOURCE, &[LINKED]) else { return };
    let setup = test_driver("");
    assert_eq!(printed(run(&setup, &program)), opencl_sys::CL_INVALID_DEVICE.to_string());
    assert_eq!(printed(run(&preloaded(setup.clone()), &program)), opencl_sys::CL_INVALID_DEVICE.to_string());
    if let Some(setup) = setup.with_loader(Loader::Khronos) {
        assert_eq!(printed(run(&preloaded(setup), &program)), opencl_sys::CL_INVALID_OPERATION.to_string());
    }
}

#[test]
fn other_libraries_are_still_found_by_the_callers_own_search_path() {
    let folder = TempDir::new().unwrap();
    compile_c(&folder, "libplugin.so", "int plugin;", &["-shared"]);
    let Some(program) = compile_c(&folder, "opens", OPENS, &["-Wl,--enable-new-dtags,-rpath,$ORIGIN"]) else { return };
    for name in ["libplugin.so", "$ORIGIN/libplugin.so"] {
        assert_eq!(printed(preloaded(Setup::new()).output(&program, [name, "plugin"])), "plugin\n");
    }
}

#[test]
fn a_loader_that_does_not_open_is_reported_as_without_it() {
    let folder = TempDir::new().unwrap();
    let Some(program) = compile_c(&folder, "newer", NEWER, &[OPENS_LOADER]) else { return };
    fs::write(folder.path().join("libOpenCL.so.1"), "damaged").unwrap();
    let setup = Setup::new().env("LD_LIBRARY_PATH", folder.path());
    let complaint = printed(run(&setup, &program));
    assert!(complaint.contains("libOpenCL.so.1"), "{complaint}");
    assert_eq!(printed(run(&preloaded(setup), &program)), complaint);
}

#[test]
fn it_never_takes_itself_for_the_real_library() {
    let folder = TempDir::new().unwrap();
    let copy = folder.path().join("copy.so");
    fs::copy(drop_in(), &copy).unwrap();
    let twice = std::env::join_paths([drop_in(), copy]).unwrap();
    for flag in [LINKED, OPENS_LOADER] {
        let Some(program) = compile_c(&folder, "newer", NEWER, &[flag]) else { return };
        let setup = test_driver("version=1.2");
        for setup in [preloaded(setup.clone()).env("OPENCL_LIBRARY", drop_in()), setup.env("LD_PRELOAD", &twice)] {
            assert_eq!(printed(run(&setup, &program)), GUARDED, "{flag} on {setup}");
        }
    }
}

#[test]
fn a_first_call_does_not_wait_for_a_librarys_constructor() {
    const SOURCE: &str = include_str!("constructor.c");
    let folder = TempDir::new().unwrap();
    let Some(program) = compile_c(&folder, "host", SOURCE, &[LINKED, "-rdynamic"]) else { return };
    let plugin = compile_c(&folder, "plugin.so", SOURCE, &[LINKED, "-DPLUGIN", "-shared", "-Wl,-z,now"]).unwrap();
    for setup in [test_driver("version=1.1"), preloaded(test_driver("version=1.1"))] {
        assert_eq!(printed(setup.output(&program, [&plugin])), "0", "{setup}");
    }
}

#[test]
fn a_wrapper_behind_it_that_opens_the_loader_does_not_loop() {
    const WRAPPER: &str = r#"
        #include <dlfcn.h>
        int clFinish(void *queue) {
            return ((int (*)(void *))dlsym(dlopen("libOpenCL.so.1", RTLD_LAZY), "clFinish"))(queue);
        }"#;
    let folder = TempDir::new().unwrap();
    let Some(program) = compile_c(&folder, "newer", NEWER, &[LINKED]) else { return };
    let both = std::env::join_paths([drop_in(), compile_c(&folder, "wrapper.so", WRAPPER, &["-shared"]).unwrap()]);
    assert_eq!(printed(run(&test_driver("version=1.2").env("LD_PRELOAD", both.unwrap()), &program)), GUARDED);
}

#[test]
fn a_vendors_own_library_still_serves_the_program_that_opens_it() {
    const VENDOR: &str = "int clGetPlatformIDs() { return 77; }";
    const ASKS: &str = r#"
        #include <dlfcn.h>
        #include <stdio.h>
        int main(void) {
            int count, (*list)(int, void *, int *) = dlsym(dlopen("libOpenCL.so", RTLD_LAZY), "clGetPlatformIDs");
            printf("%d", list(0, NULL, &count));
        }"#;
    let folder = TempDir::new().unwrap();
    let Some(asks) = compile_c(&folder, "asks", ASKS, &[]) else { return };
    compile_c(&folder, "libOpenCL.so", VENDOR, &["-shared"]);
    let setup = preloaded(test_driver("").env("LD_LIBRARY_PATH", folder.path()));
    assert_eq!(printed(run(&setup, &asks)), "77");

    compile_c(&folder, "libOpenCL.so", &format!("{VENDOR} void clImportMemoryARM() {{}}"), &["-shared"]);
    let opens = compile_c(&folder, "opens", OPENS, &[]).unwrap();
    assert_eq!(printed(setup.output(opens, ["libOpenCL.so", "clImportMemoryARM"])), "clImportMemoryARM\n");
}

#[test]
fn a_layer_may_call_it_while_the_loader_starts() {
    const LAYER: &str = r#"
        #define CL_TARGET_OPENCL_VERSION 300
        #include <CL/cl_icd.h>
        #include <stdio.h>
        static cl_icd_dispatch hooks;
        int clGetLayerInfo(int name, size_t size, int *version, size_t *needed) {
            return name == 0x4240 ? *version = 100, CL_SUCCESS : CL_INVALID_VALUE;
        }
        int clInitLayer(int slots, cl_icd_dispatch *next, int *hooked, cl_icd_dispatch **table) {
            cl_platform_id platform;
            cl_device_id device;
            next->clGetPlatformIDs(1, &platform, NULL);
            printf("layer %d, ", clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
            return *hooked = sizeof hooks / sizeof(void *), *table = &hooks, CL_SUCCESS;
        }
        int clInitLayerWithProperties(int slots, void *next, int *hooked, void *table, void *properties) {
            return clInitLayer(slots, next, hooked, table);
        }"#;
    let folder = TempDir::new().unwrap();
    let Some(program) = compile_c(&folder, "newer", NEWER, &[LINKED]) else { return };
    let Some(setup) = test_driver("version=1.2").with_loader(Loader::Khronos) else { return };
    let layer = compile_c(&folder, "layer.so", LAYER, &["-shared"]).unwrap();
    let setup = preloaded(setup).env("OPENCL_LAYERS", layer).env("OPENCL_LIBRARY", Loader::Khronos.library());
    assert_eq!(printed(run(&setup, &program)), format!("layer 0, {GUARDED}"));
}
