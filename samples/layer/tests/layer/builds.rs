//! The option that the layer adds breaks no build.

use crate::lab::*;
use opencl_sys::*;
use std::ffi::{CStr, c_char, c_void};
use std::ptr::{null, null_mut};
use std::sync::mpsc;
use std::time::Duration;
use test_support::{Runtime, Setup};

const NO_ARGUMENTS: &CStr = c"kernel void nothing() {}";

extern "system" fn built(_: cl_program, sender: *mut c_void) {
    unsafe { &*sender.cast::<mpsc::Sender<()>>() }.send(()).unwrap();
}

/// NVIDIA's compiler fails on it when it is asked for the arguments' names.
#[test]
fn a_kernel_with_no_arguments_builds_and_links() {
    for setup in real_drivers() {
        is_not_accused(setup, |lab| unsafe {
            let [plain, calls_back, part] = [(); 3].map(|()| lab.source(NO_ARGUMENTS));
            let (mut sender, receiver) = mpsc::channel::<()>();
            let statuses = [
                build(plain, c""),
                clBuildProgram(calls_back, 0, null(), null(), Some(built), (&raw mut sender).cast()),
                clCompileProgram(part, 0, null(), null(), 0, null(), null_mut(), None, null_mut()),
            ];
            assert_eq!((statuses, receiver.recv_timeout(Duration::from_secs(60))), ([0; 3], Ok(())));
            let whole = clLinkProgram(lab.context, 0, null(), null(), 1, &part, None, null_mut(), null_mut());
            for program in [plain, calls_back, whole] {
                let kernel = clCreateKernel(program, c"nothing".as_ptr(), null_mut());
                assert_eq!([lab.launch(kernel, &[1], &[]), clReleaseKernel(kernel), clReleaseProgram(program)], [0; 3]);
            }
            assert_eq!((clReleaseProgram(part), receiver.try_iter().count()), (CL_SUCCESS, 0));
        });
    }
}

/// Plays the loader, over a compiler with NVIDIA's fault.
#[test]
fn a_build_that_the_option_breaks_is_done_without_it_and_calls_back_once() {
    unsafe extern "system" fn picky(
        program: cl_program,
        count: cl_uint,
        devices: *const cl_device_id,
        options: *const c_char,
        callback: Option<unsafe extern "system" fn(cl_program, *mut c_void)>,
        data: *mut c_void,
    ) -> cl_int {
        let fails = CStr::from_ptr(options).to_string_lossy().contains("arg-info");
        clBuildProgram(program, count, devices, if fails { c"-Dnothing=(".as_ptr() } else { options }, callback, data)
    }
    for setup in Setup::each(&[Runtime::Pocl]) {
        setup.run(|| unsafe {
            let next = cl_icd_dispatch {
                clCreateProgramWithSource: Some(clCreateProgramWithSource),
                clBuildProgram: Some(picky),
                ..Default::default()
            };
            let (lab, layer, (mut sender, receiver)) = (Lab::open(), layer_over(&next), mpsc::channel::<()>());
            for (callback, data) in [(None, null_mut()), (Some(built as _), (&raw mut sender).cast())] {
                let create = layer.clCreateProgramWithSource.unwrap();
                let program = create(lab.context, 1, &mut NO_ARGUMENTS.as_ptr(), null(), null_mut());
                assert_eq!(layer.clBuildProgram.unwrap()(program, 0, null(), c"".as_ptr(), callback, data), CL_SUCCESS);
            }
            assert_eq!(receiver.try_iter().count(), 1);
        });
    }
}
