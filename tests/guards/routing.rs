//! Each call gets the answer of its own platform.

use std::ptr::{null, null_mut};
use std::sync::Barrier;
use std::thread;

use opencl_sys::*;
use test_support::{Loader, Runtime, Setup, on_each, test_driver, with_each_loader};

use crate::driver::{platform, under_loaders, without_loader};
use crate::session::{Session, devices, platforms};

/// A call that needs OpenCL 3.0 and has no emulation.
fn watch(context: cl_context) -> cl_int {
    extern "system" fn ignore(_: cl_context, _: *mut std::ffi::c_void) {}
    unsafe { clSetContextDestructorCallback(context, Some(ignore), null_mut()) }
}

/// The first platform lacks that call and `clEnqueueFillBuffer`; the second has them.
fn only_the_second_serves() {
    let (lacking, complete) = (Session::on(platform(0)), Session::on(platform(1)));
    let fill = |session: Session| unsafe {
        let pattern = c"".as_ptr().cast();
        clEnqueueFillBuffer(session.queue, session.buffer(4), pattern, 1, 0, 4, 0, null(), null_mut())
    };
    // The first round binds the functions, and the second takes the guards.
    for _ in 0..2 {
        assert_eq!([watch(lacking.context), fill(lacking)], [CL_INVALID_OPERATION; 2]);
        assert_eq!([watch(complete.context), fill(complete)], [CL_SUCCESS; 2]);
    }
    assert!(!supports(lacking.platform, Function::clEnqueueFillBuffer));
    assert!(supports(complete.platform, Function::clEnqueueFillBuffer));
}

const NULL_SLOTS: &str = "null=clSetContextDestructorCallback,clEnqueueFillBuffer";

#[test]
fn each_platform_gets_its_own_answer() {
    let configurations = [
        "version=1.1; version=3.0",
        &format!("version=3.0 {NULL_SLOTS}; version=3.0"),
        &format!("version=3.0 icd2 {NULL_SLOTS}; version=3.0 icd2"),
        "version=1.1; version=3.0; version=1.2; version=2.0",
    ];
    on_each(under_loaders(&configurations), |_| only_the_second_serves());
}

#[test]
fn platforms_that_share_a_table_are_told_apart() {
    let setups = under_loaders(&["extensions=cl_khr_gl_sharing; shared-table fatal=clCreateFromGLTexture"]);
    on_each(setups, |_| {
        let sessions = [0, 1].map(|index| Session::on(platform(index)));
        for _ in 0..2 {
            // The first platform's driver is reached, which finds that the context is not from OpenGL.
            let results = sessions.map(|session| create!(clCreateFromGLTexture(session.context, 0, 0x0DE1, 0, 1)));
            assert_eq!(results, [Err(CL_INVALID_CONTEXT), Err(CL_INVALID_OPERATION)]);
        }
    });
}

#[test]
fn a_library_that_is_no_loader_has_its_handles_left_unread() {
    without_loader("version=1.1 no-icd; version=3.0 no-icd").run(only_the_second_serves);
}

#[test]
fn a_table_with_nothing_but_tags_is_left_to_the_loader() {
    let setup = test_driver("version=1.1 icd2-pure; version=3.0 icd2-pure");
    on_each(setup.with_loader(Loader::Khronos), |_| only_the_second_serves());
    without_loader("version=1.1 icd2-pure; version=3.0 icd2-pure").run(only_the_second_serves);
}

#[test]
fn a_null_handle_is_an_invalid_one() {
    on_each(under_loaders(&["version=1.1; version=3.0"]), |_| unsafe {
        for _ in 0..2 {
            assert_eq!(watch(null_mut()), CL_INVALID_CONTEXT);
            assert_eq!(clRetainDevice(null_mut()), CL_INVALID_DEVICE);
            assert_eq!(clEnqueueBarrier(null_mut()), CL_INVALID_COMMAND_QUEUE);
            assert_eq!(create!(clCloneKernel(null_mut())), Err(CL_INVALID_KERNEL));
            assert!(clSVMAlloc(null_mut(), 0, 4, 0).is_null());
        }
        assert!(!supports(null_mut(), Function::clFinish));
    });
}

#[test]
fn threads_that_race_the_first_calls_all_find_the_device() {
    let real = with_each_loader(Setup::each(&[Runtime::Pocl, Runtime::Pocl7, Runtime::Nvidia]));
    let racy = under_loaders(&["racy-devices", "version=1.1 racy-devices; version=3.0 racy-devices"]);
    on_each([real, racy, vec![without_loader("racy-devices")]].concat(), |_| {
        let start = Barrier::new(32);
        thread::scope(|scope| {
            for _ in 0..32 {
                scope.spawn(|| {
                    start.wait();
                    for platform in platforms() {
                        let device = devices(platform)[0];
                        succeed!(clRetainDevice(device));
                    }
                });
            }
        });
    });
}

#[test]
fn versions_are_numbers() {
    let setup = without_loader("version=3.0 device-version=1.2; version=1.0; version-text=OpenCL_x");
    setup.run(|| unsafe {
        assert_eq!(platform_version(platform(0)), Ok(CL_MAKE_VERSION(3, 0, 0)));
        assert_eq!(device_version(devices(platform(0))[0]), Ok(CL_MAKE_VERSION(1, 2, 0)));
        assert_eq!(platform_version(platform(1)), Ok(CL_MAKE_VERSION(1, 0, 0)));
        assert_eq!(platform_version(platform(2)).map_err(|error| error.code()), Err(CL_INVALID_VALUE));
        assert_eq!(
            device_version(null_mut()).unwrap_err().to_string(),
            "clGetDeviceInfo(CL_DEVICE_VERSION): CL_INVALID_DEVICE (-33)"
        );
    });
}

#[test]
fn specialization_constants_need_a_device_that_takes_il() {
    let set = |device| {
        let context = create!(clCreateContext(null(), 1, &device, None, null_mut())).unwrap();
        let program = Session { context, ..Session::first() }.source_program().unwrap();
        unsafe { clSetProgramSpecializationConstant(program, 0, 1, c"".as_ptr().cast()) }
    };
    let setup = without_loader("version=3.0 il devices=2 fail=clSetProgramSpecializationConstant");
    setup.run(|| {
        let devices = devices(platform(0));
        assert_eq!(set(devices[0]), CL_OUT_OF_RESOURCES, "the driver is reached");
        assert_eq!(set(devices[1]), CL_INVALID_OPERATION);
    });
}

#[test]
fn a_driver_that_does_not_list_cl_khr_icd_is_guarded_too() {
    let options = format!("version=3.0 {NULL_SLOTS} odd=empty@{CL_PLATFORM_EXTENSIONS:#x}");
    without_loader(&options).run(|| assert_eq!(watch(Session::first().context), CL_INVALID_OPERATION));
}

#[test]
fn a_listing_that_failed_is_asked_for_again() {
    without_loader("version=1.1 fail=clGetPlatformIDs#1,clGetPlatformIDs#2,clGetDeviceIDs#1").run(|| {
        // The first call is the crate's own.
        assert_eq!(unsafe { clGetPlatformIDs(0, null_mut(), &mut 0) }, CL_OUT_OF_RESOURCES);
        let session = Session::first();
        assert_eq!(watch(session.context), CL_INVALID_OPERATION);
        succeed!(clRetainDevice(session.device));
    });
}
