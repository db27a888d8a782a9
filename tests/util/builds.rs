//! Builds, compilations and links that return at once.

use std::ffi::{CStr, CString};
use std::fs::{self, File};
use std::process::Command;

use opencl_sys::callback::{Build, Kind, Receiver, channel};
use opencl_sys::*;
use test_support::{Runtime, Setup, on_each};

use crate::fixture::{Fixture, create, next, ok, on_each_runtime, on_test_driver};

const GOOD: &CStr = c"kernel void fill(global uint *values) { *values = VALUE; }";

fn next_build(receiver: &Receiver<()>) -> Build {
    match next(receiver).kind {
        Kind::Built(build) => build,
        other => panic!("{other:?}"),
    }
}

unsafe fn filled_by(fixture: Fixture, build: Build) -> [cl_uint; 1] {
    assert_eq!(build.result, Ok(()), "{}", build.log);
    let kernel = create!(clCreateKernel(build.program.as_ref().unwrap().get(), c"fill".as_ptr()));
    let buffer = fixture.buffer(&[0_u32]);
    args::set(kernel, buffer).unwrap();
    fixture.run_once(kernel);
    fixture.read(buffer)
}

#[test]
fn a_build_reports_success_and_failure_with_its_log() {
    on_each_runtime(|_, fixture| unsafe {
        let (sender, receiver) = channel();
        let start = |options| {
            let program = fixture.program(GOOD);
            sender.build(program, &[], options, ()).unwrap();
            ok(clReleaseProgram(program));
            next_build(&receiver)
        };
        assert_eq!(filled_by(fixture, start(c"-DVALUE=7")), [7]);

        let failed = start(c"-DVALUE=no_such_name");
        assert_eq!(failed.result.unwrap_err().code(), CL_BUILD_PROGRAM_FAILURE);
        assert!(failed.log.contains("no_such_name"), "{}", failed.log);

        let refused = start(c"-DVALUE=7 -cl-no-such-option");
        assert_eq!(refused.result.unwrap_err().call(), "clBuildProgram");
    });
}

#[test]
fn a_program_is_compiled_with_a_header_and_linked() {
    on_each_runtime(|setup, fixture| unsafe {
        let (sender, receiver) = channel();
        let source = c"#include \"value.h\"\nkernel void fill(global uint *v) { *v = VALUE; }";
        let (program, header) = (fixture.program(source), fixture.program(c"#define VALUE 9\n"));
        sender.compile(program, &[fixture.device], c"", &[(c"value.h", header)], ()).unwrap();
        ok(clReleaseProgram(header));
        let Kind::Compiled(compiled) = next(&receiver).kind else { panic!("another kind") };
        if !supports(fixture.platform, Function::clCompileProgram) {
            return assert_eq!(compiled.result.unwrap_err().code(), CL_INVALID_OPERATION);
        }
        assert_eq!(compiled.result, Ok(()), "{}", compiled.log);

        let link = |inputs| {
            sender.link(fixture.context, &[], c"", inputs, ()).unwrap();
            let Kind::Linked(linked) = next(&receiver).kind else { panic!("another kind") };
            linked
        };
        let inputs = [program];
        assert_eq!(filled_by(fixture, link(&inputs)), [9]);
        if !setup.has(Runtime::Oclgrind) {
            let refused = link(&[]);
            assert!(refused.result.is_err() && refused.program.is_none(), "{refused:?}");
        }
    });
}

/// The source includes a named pipe, so the compiler cannot go on until the test opens its far end.
#[test]
fn a_build_returns_while_the_driver_still_blocks() {
    on_each(Setup::each(&[Runtime::Oclgrind]), |_| unsafe {
        let folder = tempfile::tempdir().unwrap();
        let pipe = folder.path().join("slow.h");
        assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        let source = format!("#include {pipe:?}\n{}", GOOD.to_str().unwrap());
        let (fixture, (sender, receiver)) = (Fixture::new(), channel());
        let program = fixture.program(&CString::new(source).unwrap());
        sender.build(program, &[], c"-DVALUE=3", ()).unwrap();

        assert!(receiver.try_recv().is_err());
        let far_end = File::create(&pipe).unwrap();
        fs::remove_file(&pipe).and_then(|()| fs::write(&pipe, "")).unwrap();
        drop(far_end);
        assert_eq!(filled_by(fixture, next_build(&receiver)), [3]);
    });
}

#[test]
fn dropping_the_receiver_waits_for_the_build() {
    on_each(Setup::any_device(), |_| unsafe {
        let (fixture, (sender, receiver)) = (Fixture::new(), channel());
        let program = fixture.program(GOOD);
        sender.build(program, &[], c"-DVALUE=1", ()).unwrap();
        drop(receiver);
        let status = info::build(program, fixture.device, info::CL_PROGRAM_BUILD_STATUS);
        assert_eq!(status, Ok(CL_BUILD_SUCCESS));
        assert_eq!(info::program(program, info::CL_PROGRAM_REFERENCE_COUNT), Ok(1));
    });
}

#[test]
fn the_log_has_a_part_for_each_device_that_was_built_for() {
    on_test_driver("devices=2 odd=inner-nul", |fixture| unsafe {
        let (sender, receiver) = channel();
        let program = fixture.program_of(&[b"add_constant", b"add_constant"]);
        let name = info::device(fixture.device, info::CL_DEVICE_NAME).unwrap();
        sender.build(program, &[], c"", ()).unwrap();
        let log = next_build(&receiver).log;
        assert!(log.starts_with(&format!("{name}:\nbefore after\n")), "{log}");
        assert_eq!(log.matches("before after").count(), 2);
        sender.build(program, &[fixture.device], c"", ()).unwrap();
        assert_eq!(next_build(&receiver).log, "before after");
    });
}
