//! The traps that other tests rely on are really set.

use crate::harness::*;
use opencl_sys::*;
use std::ffi::{CStr, c_char};
use std::mem::{offset_of, transmute};
use std::ptr::null_mut;
use std::sync::Barrier;
use test_support::Status;

unsafe fn slot(offset: usize) -> usize {
    let table = *first_device().1.cast::<*const usize>();
    table.byte_add(offset).read_volatile()
}

#[test]
fn the_table_ends_with_its_version() {
    let next_version = offset_of!(cl_icd_dispatch, clCreateSubDevices);
    let setup = without_loader("version=1.1 null=clFlush");
    setup.run(|| unsafe {
        slot(next_version - size_of::<usize>());
        assert_ne!(slot(offset_of!(cl_icd_dispatch, clFinish)), 0);
        assert_eq!(slot(offset_of!(cl_icd_dispatch, clFlush)), 0);
        let newer = clGetDeviceInfo(first_device().1, CL_DEVICE_BUILT_IN_KERNELS, 0, null_mut(), &mut 0);
        assert_eq!(newer, CL_INVALID_VALUE);
    });
    let outcome = setup.outcome(|| println!("{}", unsafe { slot(next_version) }));
    assert!(matches!(outcome.status, Status::Crashed(_)), "{outcome}");
}

#[test]
fn functions_fail_and_abort_as_told() {
    let outcome = without_loader("fail=clRetainContext#2 fatal=clReleaseContext").outcome(|| unsafe {
        let context = new_context(first_device().1);
        assert_eq!([(); 3].map(|()| clRetainContext(context)), [CL_SUCCESS, CL_OUT_OF_RESOURCES, CL_SUCCESS]);
        clReleaseContext(context);
    });
    assert!(outcome.output.contains("clReleaseContext is fatal"), "{outcome}");
    assert!(matches!(outcome.status, Status::Crashed(_)), "{outcome}");
}

#[test]
fn racing_the_first_listing_hides_the_device() {
    without_loader("racy-devices").run(|| unsafe {
        let mut platform = null_mut();
        clGetPlatformIDs(1, &mut platform, null_mut());
        // Straight through the table, since the crate's own function cures the race.
        let list = (&raw const (**platform.cast::<*const cl_icd_dispatch>()).clGetDeviceIDs).read().unwrap();
        let (platform, start) = (platform as usize, Barrier::new(8));
        let race = || {
            start.wait();
            list(platform as _, CL_DEVICE_TYPE_ALL, 0, null_mut(), &mut 0)
        };
        let statuses =
            std::thread::scope(|scope| [(); 8].map(|()| scope.spawn(race)).map(|racer| racer.join().unwrap()));
        assert!(statuses.contains(&CL_DEVICE_NOT_FOUND) && statuses.contains(&CL_SUCCESS), "{statuses:?}");
    });
}

#[test]
fn the_record_has_the_calls_since_it_was_last_taken() {
    test_driver("record").run(|| unsafe {
        let (platform, device) = first_device();
        let address = clGetExtensionFunctionAddressForPlatform(platform, c"clTakeRecordTEST".as_ptr());
        let take: unsafe extern "system" fn(cl_platform_id) -> *const c_char = transmute(address);
        // The first call of a function may make queries of its own.
        clReleaseContext(new_context(device));
        take(platform);
        clReleaseContext(new_context(device));
        assert_eq!(CStr::from_ptr(take(platform)), c"clCreateContext clReleaseContext");
        assert_eq!(CStr::from_ptr(take(platform)), c"");
    });
}

#[test]
fn an_extension_function_serves_only_its_own_platform() {
    let options = "extensions=cl_khr_create_command_queue";
    without_loader(&format!("{options}; {options} shared-table")).run(|| unsafe {
        let mut platforms = [null_mut(); 2];
        clGetPlatformIDs(2, platforms.as_mut_ptr(), null_mut());
        let device = first_device().1;
        let properties = [CL_QUEUE_PRIORITY_KHR, CL_QUEUE_PRIORITY_LOW_KHR.into(), 0];
        let statuses = platforms.map(|platform| {
            let functions = ext::khr_create_command_queue::Functions::load(platform).unwrap();
            let mut status = 1;
            functions.clCreateCommandQueueWithPropertiesKHR(
                new_context(device),
                device,
                properties.as_ptr(),
                &mut status,
            );
            status
        });
        assert_eq!(statuses, [CL_SUCCESS, CL_INVALID_PLATFORM]);
    });
}
