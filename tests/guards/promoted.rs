//! A core function falls back on the extension that it came from, where that is advertised.

use std::ptr::{null, null_mut};

use opencl_sys::*;
use test_support::{Runtime, Setup, on_each, with_each_loader};

use crate::driver::{platform, under_loaders};
use crate::session::Session;
use crate::sweep::arguments::SPIR_V;

fn suggested_size(session: Session, kernel: cl_kernel) -> Result<usize, cl_int> {
    let mut size = 0;
    match unsafe { clGetKernelSuggestedLocalWorkSize(session.queue, kernel, 1, null(), &48, &mut size) } {
        CL_SUCCESS => Ok(size),
        status => Err(status),
    }
}

#[test]
fn only_the_platform_that_advertises_them_has_them() {
    let all = "extensions=cl_khr_il_program,cl_khr_subgroups,cl_khr_suggested_local_work_size";
    let configurations = ["1.1", "1.2", "2.0"].map(|version| format!("version={version} {all}; version={version}"));
    on_each(under_loaders(&configurations.each_ref().map(String::as_str)), |_| {
        for (index, advertised) in [(0, true), (1, false)] {
            let session = Session::on(platform(index));
            let kernel = session.kernel();
            let expect = |answer| {
                if advertised { Ok(answer) } else { Err(CL_INVALID_OPERATION) }
            };

            let program = create!(clCreateProgramWithIL(session.context, SPIR_V.as_ptr().cast(), size_of_val(&SPIR_V)));
            let owner = program.map(|program| query!(usize: clGetProgramInfo(program, CL_PROGRAM_CONTEXT)));
            assert_eq!(owner, expect(session.context as usize));

            let (local, mut count, size) = (12_usize, 0_usize, size_of::<usize>());
            let status = unsafe {
                let (name, input) = (CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, (&raw const local).cast());
                clGetKernelSubGroupInfo(
                    kernel,
                    session.device,
                    name,
                    size,
                    input,
                    size,
                    (&raw mut count).cast(),
                    null_mut(),
                )
            };
            assert_eq!(if status == CL_SUCCESS { Ok(count) } else { Err(status) }, expect(3));

            assert_eq!(suggested_size(session, kernel), expect(16));
            assert_eq!(is_emulated(session.platform, Function::clCreateProgramWithIL), advertised);
        }
    });
}

#[test]
fn a_3_1_platform_with_a_null_slot_suggests_a_size() {
    on_each(with_each_loader(Setup::each(&[Runtime::Intel])), |_| {
        let session = Session::first();
        let (kernel, buffer) = (session.kernel(), session.buffer(48 * 4));
        succeed!(clSetKernelArg(kernel, 0, size_of::<cl_mem>(), (&raw const buffer).cast()));
        assert_eq!(48 % suggested_size(session, kernel).unwrap(), 0);
    });
}

#[test]
fn past_its_version_either_the_drivers_function_or_the_extensions_may_serve() {
    let options = ["clCreateProgramWithIL", "clCreateProgramWithILKHR"]
        .map(|failing| format!("version=3.0 version-text=OpenCL_2.0 il extensions=cl_khr_il_program fail={failing}"));
    on_each(under_loaders(&options.each_ref().map(String::as_str)), |_| {
        create!(clCreateProgramWithIL(Session::first().context, SPIR_V.as_ptr().cast(), size_of_val(&SPIR_V))).unwrap();
    });
}
