//! A context's properties, lists, counts and callbacks.

use crate::harness::*;
use opencl_sys::*;
use std::ffi::{CStr, c_char, c_void};
use std::ptr::{null, null_mut};
use std::sync::Mutex;

#[test]
fn properties_are_checked_and_given_back() {
    const GL: isize = CL_GL_CONTEXT_KHR;
    let cases: [(&[isize], cl_int); 13] = [
        (&[], CL_SUCCESS),
        (&[CL_CONTEXT_INTEROP_USER_SYNC, 1], CL_SUCCESS),
        (&[GL, 8, CL_EGL_DISPLAY_KHR, 16], CL_SUCCESS),
        (&[CL_GLX_DISPLAY_KHR, 16, GL, 8], CL_SUCCESS),
        (&[GL, 8, CL_WGL_HDC_KHR, 16, CL_EGL_DISPLAY_KHR, 0], CL_SUCCESS),
        (&[CL_CGL_SHAREGROUP_KHR, 8], CL_SUCCESS),
        (&[GL, 8], CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR),
        (&[GL, 8, CL_EGL_DISPLAY_KHR, 16, CL_GLX_DISPLAY_KHR, 16], CL_INVALID_OPERATION),
        (&[GL, 8, CL_CGL_SHAREGROUP_KHR, 16], CL_INVALID_OPERATION),
        (&[GL, 8, GL, 8], CL_INVALID_PROPERTY),
        (&[CL_CONTEXT_PLATFORM, 8], CL_INVALID_PROPERTY),
        (&[CL_CONTEXT_INTEROP_USER_SYNC, 2], CL_INVALID_PROPERTY),
        (&[0x7777, 1], CL_INVALID_PROPERTY),
    ];
    without_loader("extensions=cl_khr_gl_sharing").run(|| unsafe {
        let (platform, device) = first_device();
        for (rest, status) in cases {
            let list = [&[CL_CONTEXT_PLATFORM, platform as isize], rest, &[0]].concat();
            let given_back = create!(clCreateContext(list.as_ptr(), 1, &device, None, null_mut()))
                .map(|context| info!(clGetContextInfo(context, CL_CONTEXT_PROPERTIES) as isize));
            assert_eq!(given_back, if status == CL_SUCCESS { Ok(list) } else { Err(status) }, "{rest:x?}");
        }
        assert_eq!(info!(clGetContextInfo(new_context(device), CL_CONTEXT_PROPERTIES) as isize), []);
    });
    without_loader("").run(|| unsafe {
        let list = [CL_CGL_SHAREGROUP_KHR, 8, 0];
        let created = create!(clCreateContext(list.as_ptr(), 1, &first_device().1, None, null_mut()));
        assert_eq!(created, Err(CL_INVALID_PROPERTY));
    });
}

static HEARD: Mutex<Vec<String>> = Mutex::new(Vec::new());

unsafe extern "system" fn hear_destructor<H>(_: H, name: *mut c_void) {
    hear_error(name.cast(), null(), 0, null_mut());
}

unsafe extern "system" fn hear_error(message: *const c_char, _: *const c_void, _: usize, _: *mut c_void) {
    HEARD.lock().unwrap().push(CStr::from_ptr(message).to_str().unwrap().into());
}

#[test]
fn members_are_listed_and_keep_their_context_alive() {
    test_driver("").run(|| unsafe {
        let device = first_device().1;
        let context = new_context(device);
        let queue = create!(clCreateCommandQueue(context, device, 0)).unwrap();
        let program =
            create!(clCreateProgramWithBuiltInKernels(context, 1, &device, c"add_constant".as_ptr())).unwrap();
        let buffer = new_buffer(context, &[0]);
        let sampler = create!(clCreateSamplerWithProperties(context, null())).unwrap();
        let lists = || [0x7F00, 0x7F01, 0x7F02, 0x7F03].map(|query| info!(clGetContextInfo(context, query) as usize));
        assert_eq!(lists(), [[queue.addr()], [program.addr()], [buffer.addr()], [sampler.addr()]]);

        clSetContextDestructorCallback(context, Some(hear_destructor), c"context".as_ptr() as _);
        for name in [c"older", c"newer"] {
            clSetMemObjectDestructorCallback(buffer, Some(hear_destructor), name.as_ptr() as _);
        }
        assert_eq!([clReleaseContext(context), clReleaseCommandQueue(queue)], [CL_SUCCESS; 2]);
        assert_eq!([clReleaseProgram(program), clReleaseSampler(sampler)], [CL_SUCCESS; 2]);
        assert_eq!(lists(), [vec![], vec![], vec![buffer.addr()], vec![]]);
        assert!(HEARD.lock().unwrap().is_empty());
        assert_eq!(clReleaseMemObject(buffer), CL_SUCCESS);
        assert_eq!(*HEARD.lock().unwrap(), ["newer", "older", "context"]);
    });
}

#[test]
fn counts_are_exact_across_threads() {
    test_driver("").run(|| unsafe {
        let context = new_context(first_device().1);
        let address = context as usize;
        std::thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| {
                    (0..10_001).for_each(|_| assert_eq!(clRetainContext(address as _), CL_SUCCESS));
                    (0..10_000).for_each(|_| assert_eq!(clReleaseContext(address as _), CL_SUCCESS));
                });
            }
        });
        assert_eq!(info!(clGetContextInfo(context, CL_CONTEXT_REFERENCE_COUNT) as cl_uint), [9]);
    });
}

#[test]
fn the_magic_number_tells_one_kind_from_another() {
    without_loader("no-icd").run(|| unsafe {
        let context = new_context(first_device().1);
        let buffer = new_buffer(context, &[0]);
        assert_eq!(clRetainContext(buffer.cast()), CL_INVALID_CONTEXT);
        assert_eq!(clReleaseMemObject(context.cast()), CL_INVALID_MEM_OBJECT);
        assert_eq!(clFinish([0_usize; 8].as_mut_ptr().cast()), CL_INVALID_COMMAND_QUEUE);
        assert_eq!(clReleaseKernel(null_mut()), CL_INVALID_KERNEL);
    });
}

#[test]
fn failures_reach_the_error_callback() {
    test_driver("").run(|| unsafe {
        let context = create!(clCreateContext(null(), 1, &first_device().1, Some(hear_error), null_mut())).unwrap();
        assert_eq!(create!(clCreateBuffer(context, 0, 0, null_mut())), Err(CL_INVALID_BUFFER_SIZE));
        assert_eq!(create!(clCreatePipe(context, 0, 4, 4, null())), Err(CL_INVALID_OPERATION));
        assert_eq!(
            *HEARD.lock().unwrap(),
            ["clCreateBuffer: CL_INVALID_BUFFER_SIZE", "clCreatePipe: CL_INVALID_OPERATION"]
        );
    });
}
