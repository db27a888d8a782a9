//! Has the driver keep the names and types of kernels' arguments, and hides that from the program.

use super::callbacks;
use crate::call::{Call, Handle};
use crate::driver::{self, ask, next};
use crate::state::Session;
use opencl_sys::*;
use std::ffi::{CStr, CString};

const OPTION: &str = "-cl-kernel-arg-info";
const OPTIONS: usize = 3;
const CALLBACK: usize = 4;
const USER_DATA: usize = 5;

pub unsafe fn build(session: &'static Session, call: &mut Call) {
    let (program, given) = (call.number(0), call.text("options"));
    let text = given.unwrap_or_default();
    // First, where an unfinished option such as `-I` cannot swallow it.
    let space = if text.is_empty() { "" } else { " " };
    let longer = [OPTION.as_bytes(), space.as_bytes(), text.to_bytes_with_nul()].concat();
    let adds = may_add(session, call) && find(text.to_bytes()).is_none() && builds_with(call, &longer);
    // Before the call, since its callback may ask.
    let old = session.objects.with(program, |record| {
        record.details().answers_unasked = None;
        std::mem::replace(&mut record.details().options, adds.then(|| given.map(CString::from)))
    });
    match adds {
        true if call.number(CALLBACK) == 0 => {}
        true => call.with(OPTIONS, longer.as_ptr(), |call| callbacks::build(session, call)),
        false => callbacks::build(session, call),
    }
    // The driver turned the call down, and keeps the last build's options.
    if !adds && matches!(call.status, CL_INVALID_OPERATION | CL_INVALID_VALUE | CL_INVALID_DEVICE) {
        session.objects.with(program, |record| record.details().options = old.flatten());
    }
}

/// Not to a compilation, where the harm that it may do would show only in a later link.
unsafe fn may_add(session: &Session, call: &Call) -> bool {
    let context = session.objects.with(call.number(0), |record| {
        record.made.filter(|made| made.function.name() == "clCreateProgramWithSource").map(|_| record.owner)
    });
    call.function.name() == "clBuildProgram" && context.flatten().is_some_and(|it| driver::has_version(it, "1.2"))
}

/// The option can break a good build: NVIDIA's compiler then fails on a kernel with no arguments. So
/// this is a trial, of which no callback hears.
unsafe fn builds_with(call: &mut Call, options: &[u8]) -> bool {
    let data = if call.number(CALLBACK) == 0 { call.number(USER_DATA) } else { 0 };
    call.with(OPTIONS, options.as_ptr(), |call| {
        call.with(CALLBACK, 0_usize, |call| call.with(USER_DATA, data, |call| driver::quietly(|| call.forward())))
    });
    !call.failed()
}

fn find(options: &[u8]) -> Option<usize> {
    options.windows(OPTION.len()).position(|window| window == OPTION.as_bytes())
}

/// The program's own options, if the layer added to them.
fn own_options(session: &Session, program: Handle) -> Option<Option<CString>> {
    session.objects.with(program, |record| record.details.as_ref()?.options.clone())?
}

pub unsafe fn ask_build(session: &Session, call: &mut Call) {
    let (program, device, query) = (call.number(0), call.number(1), call.number(2) as cl_program_build_info);
    if query == CL_PROGRAM_BUILD_OPTIONS && own_options(session, program).is_some() {
        let mut options = ask!(clGetProgramBuildInfo(program, device, query)).list();
        if let Some(start) = find(&options) {
            let end = start + OPTION.len();
            options.drain(start..end + usize::from(options.get(end) == Some(&b' ')));
            return call.answer(&options);
        }
    }
    call.forward();
}

/// Some drivers describe arguments only when asked to, and a program must not come to rely on the
/// layer's asking.
pub unsafe fn ask_argument(session: &Session, call: &mut Call) {
    let program = session.objects.with(call.number(0), |record| record.owner).unwrap_or(0);
    let is_hidden = own_options(session, program).is_some_and(|options| {
        !session
            .objects
            .answers_unasked(program, |context| driver::quietly(|| describes_unasked(context, options.as_deref())))
    });
    match is_hidden && call.number(1) < driver::argument_count(call.number(0)) {
        true => call.refuse(CL_KERNEL_ARG_INFO_NOT_AVAILABLE),
        false => call.forward(),
    }
}

/// Builds a tiny kernel with these options, to see what the driver does.
unsafe fn describes_unasked(context: Handle, options: Option<&CStr>) -> bool {
    let mut source = c"kernel void trace_layer_probe(int trace_layer_value) {}".as_ptr();
    let program = next!(clCreateProgramWithSource(context, 1, &raw mut source, 0, 0));
    if program.is_null() {
        return true;
    }
    let options = options.map_or(std::ptr::null(), CStr::as_ptr);
    let no_callback: Option<unsafe extern "system" fn(cl_program, *mut std::ffi::c_void)> = None;
    next!(clBuildProgram(program, 0, 0, options, no_callback, 0));
    let kernel = next!(clCreateKernel(program, c"trace_layer_probe".as_ptr(), 0));
    let describes = kernel.is_null() || driver::declaration(kernel.addr(), 0).is_some();
    if !kernel.is_null() {
        next!(clReleaseKernel(kernel));
    }
    next!(clReleaseProgram(program));
    describes
}
