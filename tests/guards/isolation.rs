//! One platform's trouble stays its own, and a passing one is not remembered.

use std::ptr::{null, null_mut};

use opencl_sys::*;
use test_support::{Loader, on_each, test_driver};

use crate::driver::{platform, under_loaders, without_loader};
use crate::no_crash::sweep;
use crate::session::{Session, devices};

#[test]
fn no_call_lists_another_platforms_devices() {
    let options = "fatal=clGetDeviceIDs,clGetDeviceInfo; version=2.0 extensions=cl_khr_gl_sharing,cl_khr_il_program";
    // Otherwise ocl-icd lists them all by itself.
    let unsorted = under_loaders(&[options]).into_iter().map(|setup| setup.env("OCL_ICD_PLATFORM_SORT", "none"));
    on_each(unsorted.chain([without_loader(options)]), |_| {
        assert!(sweep(platform(1)).contains(&(Function::clCreateProgramWithIL, CL_SUCCESS)));
    });
}

#[test]
fn a_device_that_appears_late_is_seen() {
    on_each(under_loaders(&["version=2.2 late-devices il extensions=cl_khr_gl_sharing"]), |_| unsafe {
        let platform = platform(0);
        let answers = || {
            [
                ext::khr_gl_sharing::Functions::load(platform).is_ok(),
                supports(platform, Function::clCreateFromGLBuffer),
                supports(platform, Function::clSetProgramSpecializationConstant),
            ]
        };
        assert_eq!(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, null_mut(), &mut 0), CL_DEVICE_NOT_FOUND);
        assert_eq!(answers(), [false; 3]);
        succeed!(clUnloadPlatformCompiler(platform));
        assert_eq!(answers(), [true; 3]);
        let texture = create!(clCreateFromGLTexture(Session::on(platform).context, 0, 0x0DE1, 0, 1));
        assert_eq!(texture, Err(CL_INVALID_CONTEXT), "the driver is reached");
    });
}

#[test]
fn a_null_platform_is_the_librarys_default() {
    let unload = || unsafe { clUnloadPlatformCompiler(null_mut()) };
    for (default, status) in [("0", CL_INVALID_OPERATION), ("1", CL_SUCCESS)] {
        let setup = test_driver("version=1.1; version=3.0").env("OCL_ICD_PLATFORM_SORT", "none");
        on_each(setup.env("OCL_ICD_DEFAULT_PLATFORM", default).with_loader(Loader::OclIcd), |_| {
            assert_eq!([unload(), unload()], [status; 2]);
        });
    }
    without_loader("version=3.0; version=1.1").run(|| assert_eq!(unload(), CL_SUCCESS));
    without_loader("version=3.0; null=clCreateContextFromType").run(|| {
        create!(clCreateContextFromType(null(), CL_DEVICE_TYPE_ALL, None, null_mut())).unwrap();
    });
}

#[test]
fn a_made_up_platform_is_never_read() {
    on_each(under_loaders(&["version=1.1; version=3.0"]), |_| {
        let create = |platform: cl_context_properties| {
            create!(clCreateContextFromType(
                [CL_CONTEXT_PLATFORM, platform, 0].as_ptr(),
                CL_DEVICE_TYPE_ALL,
                None,
                null_mut()
            ))
        };
        create(platform(0) as _).unwrap();
        assert_eq!(create(1), Err(CL_INVALID_PLATFORM));
    });
}

#[test]
fn every_kind_of_handle_tells_its_platform() {
    let setups = under_loaders(&["version=1.1; version=3.0", "version=3.0; shared-table", "icd2; icd2"]);
    on_each(setups.into_iter().chain([without_loader("no-icd; no-icd")]), |_| unsafe {
        for platform in [0, 1].map(platform) {
            let session @ Session { context, queue, .. } = Session::on(platform);
            let sampler = create!(clCreateSampler(context, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST));
            let found = [
                platform_of(platform),
                platform_of(devices(platform)[0]),
                platform_of(context),
                platform_of(queue),
                platform_of(session.buffer(4)),
                platform_of(sampler.unwrap()),
                platform_of(session.source_program().unwrap()),
                platform_of(session.kernel()),
                platform_of(create!(clCreateUserEvent(context)).unwrap()),
            ];
            assert_eq!(found, [Ok(platform); 9]);
        }
        assert_eq!(platform_of(null_mut::<_cl_mem>()).unwrap_err().code(), CL_INVALID_MEM_OBJECT);
    });
}
