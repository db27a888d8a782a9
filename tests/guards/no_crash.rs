//! The sweep ends on every driver and loader. `tests/linked` compares its results with C's.

use std::fs;

use opencl_sys::{self as swept, *};
use test_support::{Runtime, Setup, cdylib, on_each, with_each_loader};

use crate::driver::{under_loaders, without_loader};
use crate::session::platforms;
use crate::sweep::arguments::{Arguments, Variation};
use crate::sweep::fixture::Fixture;

with_functions!(sweep);

/// Calls each function, and checks that `supports` foretold the refusals.
pub fn sweep(platform: cl_platform_id) -> Vec<(Function, cl_int)> {
    let fixture = Fixture::on(platform);
    let status_of = |&function: &Function| {
        // The last name shown is the call that killed the process.
        eprintln!("{function:?}");
        let (status, _) = call(function, Arguments::new(&fixture, Variation::None));
        let refused = status == CL_INVALID_OPERATION || function == Function::clSVMFree;
        assert!(supports(platform, function) || refused, "{function:?} gave {status}");
        (function, status)
    };
    Function::ALL.iter().map(status_of).collect()
}

pub fn sweep_all() {
    for platform in platforms() {
        let statuses = sweep(platform);
        assert!(statuses.contains(&(Function::clEnqueueNDRangeKernel, CL_SUCCESS)), "{statuses:?}");
    }
}

#[test]
fn on_real_runtimes() {
    on_each(with_each_loader(Setup::each(Runtime::ALL)), |_| sweep_all());
}

#[test]
fn on_old_and_new_runtimes_together() {
    let runtimes = [Runtime::Pocl, Runtime::Oclgrind, Runtime::Clover, Runtime::Rusticl];
    on_each(with_each_loader(Setup::together(&runtimes)), |_| {
        assert_eq!(platforms().len(), runtimes.len());
        sweep_all();
    });
}

#[test]
fn on_the_test_driver_at_each_version() {
    let versions = ["1.0", "1.1", "1.2", "2.0", "2.1", "2.2", "3.0", "3.1"];
    for options in versions.map(|version| format!("version={version}")) {
        on_each(under_loaders(&[&options]), |_| sweep_all());
        without_loader(&format!("{options} no-icd")).run(sweep_all);
    }
}

#[test]
fn on_mixed_and_odd_platforms() {
    let configurations = [
        "version=1.0; version=1.2; version=2.1; version=3.1",
        "version=3.1; version=1.1 shared-table",
        "version=1.2 version-text=OpenCL_1.0; version=2.0 version-text=OpenCL_1.0 null=clCreateImage2D",
        "version=1.1 icd2; version=3.0 icd2 null=clCloneKernel,clEnqueueTask",
        "version=1.1 version-text=nonsense; version=3.0 device-version=1.2",
        "version=1.1 extensions=cl_khr_gl_sharing; version=3.1 extensions=cl_khr_gl_sharing il",
        "version=3.0 fatal=clEnqueueWaitForEvents,clCreateFromGLBuffer,clSetProgramSpecializationConstant",
    ];
    on_each(under_loaders(&configurations), |_| sweep_all());
    without_loader("version=1.1 no-icd; version=3.1 no-icd").run(sweep_all);
}

#[test]
fn a_library_that_lacks_a_symbol_loses_that_function_only() {
    let lacking = [Function::clFlush, Function::clCloneKernel, Function::clGetPlatformInfo];
    for function in lacking {
        let path = std::env::temp_dir().join(format!("opencl-sys-without-{function:?}-{}.dll", std::process::id()));
        without_loader("version=3.1").run(|| {
            let (mut library, symbol) = (fs::read(cdylib("test_driver")).unwrap(), format!("\0{function:?}\0"));
            let places = library.windows(symbol.len()).enumerate().filter(|(_, bytes)| *bytes == symbol.as_bytes());
            // Changing the last letter keeps the sorted names of a DLL in order.
            for at in places.map(|(at, _)| at).collect::<Vec<_>>() {
                library[at + symbol.len() - 2] += 1;
            }
            fs::write(&path, library).unwrap();
            unsafe { load_from(&path) }.unwrap();
            // Windows keeps the file while it is loaded.
            let _ = fs::remove_file(&path);

            let platform = platforms()[0];
            let statuses = sweep(platform);
            assert!(statuses.contains(&(function, CL_INVALID_OPERATION)));
            let needs_more = |name: &str| name.contains("GL") || name.contains("Specialization");
            let lost = Function::ALL.iter().filter(|other| !supports(platform, **other) && !needs_more(other.name()));
            assert_eq!(lost.collect::<Vec<_>>(), [&function]);
        });
    }
}

#[test]
fn under_a_preloaded_simulator() {
    if Runtime::Oclgrind.is_usable() {
        test_support::test_driver("").wrapper(["oclgrind"]).run(sweep_all);
    }
}
