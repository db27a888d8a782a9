//! A program that has the guards already gets them twice, and notices nothing.

use crate::{drop_in, preloaded};
use opencl_sys::*;
use std::fs;
use std::ptr::{null, null_mut};
use test_support::{Runtime, Setup, on_each, test_driver, with_each_loader};

#[test]
fn it_works_preloaded_and_as_the_named_library() {
    let old = test_driver("version=1.2");
    let named = old.clone().env("OPENCL_LIBRARY", drop_in());
    on_each(with_each_loader([preloaded(old), preloaded(named.clone()), named]), |_| unsafe {
        let (mut platform, mut device, mut status) = (null_mut(), null_mut(), CL_SUCCESS);
        check!(clGetPlatformIDs(1, &mut platform, null_mut())).unwrap();
        check!(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &mut device, null_mut())).unwrap();
        let context = check!(clCreateContext(null(), 1, &device, None, null_mut(), &mut status), status).unwrap();
        let queue = check!(clCreateCommandQueueWithProperties(context, device, null(), &mut status), status).unwrap();
        check!(clFinish(queue)).unwrap();
        clCreatePipe(context, CL_MEM_READ_WRITE, 4, 4, null(), &mut status);
        assert_eq!(status, CL_INVALID_OPERATION);
        assert!(fs::read_to_string("/proc/self/maps").unwrap().contains("libguarded_opencl.so"));
    });
}

/// Oclgrind's slots past 1.2 take the first symbol of their name, which is then the drop-in library's.
#[test]
fn it_keeps_a_drivers_functions_that_the_drop_in_library_displaces() {
    on_each(
        Setup::each(&[Runtime::Oclgrind]).into_iter().flat_map(|plain| [plain.clone(), preloaded(plain)]),
        |_| unsafe {
            let mut platform = null_mut();
            check!(clGetPlatformIDs(1, &mut platform, null_mut())).unwrap();
            for function in [Function::clCloneKernel, Function::clCreateCommandQueueWithProperties] {
                assert!(supports(platform, function) && !is_emulated(platform, function), "{function:?}");
            }
        },
    );
}
