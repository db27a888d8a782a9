//! Two sources, compiled one by one with a header that is no file, then linked.

use std::ptr::{null, null_mut};

use opencl_sys::*;
use samples::steps::{context_and_queue, require_compiler, require_version};
use samples::{Cleanup, Device, Result, check, create_program};

use crate::scale;

const HEADER: &str = "uint multiply(uint a, uint b);";

const LIBRARY: &str = r#"
    #include "multiply.h"
    uint multiply(uint a, uint b) { return a * b; }"#;

const KERNEL: &str = r#"
    #include "multiply.h"
    kernel void scale(global const uint *input, global uint *output, uint factor) {
        output[get_global_id(0)] = multiply(input[get_global_id(0)], factor);
    }"#;

pub fn run(device: &Device) -> Result<String> {
    let mut cleanup = Cleanup::default();
    let mut status = CL_SUCCESS;
    // SAFETY: `cleanup` keeps each handle alive, and each list is as long as its count.
    unsafe {
        require_version(device, 1, 2)?;
        require_compiler(device)?;
        let (context, queue) = context_and_queue(device, &mut cleanup)?;

        // A header is a program that is never built. It gets its name when another is compiled.
        let header = cleanup.add(create_program(context, HEADER)?);
        let mut name = c"multiply.h".as_ptr();
        let units = [cleanup.add(create_program(context, LIBRARY)?), cleanup.add(create_program(context, KERNEL)?)];
        for unit in units {
            check!(clCompileProgram(unit, 1, &device.id, null(), 1, &header, &mut name, None, null_mut()))?;
        }

        // A failed link may return a program too, for its log, so own it before checking the status.
        let program = clLinkProgram(context, 1, &device.id, null(), 2, units.as_ptr(), None, null_mut(), &mut status);
        if !program.is_null() {
            cleanup.add(program);
        }
        Error::check("clLinkProgram", status)?;

        scale::run_and_verify(context, queue, program)?;
    }
    cleanup.release()?;
    Ok("compiled two sources with an embedded header, and linked them".into())
}
