//! Builds, compilations and links that return at once.

use std::ffi::CStr;
use std::sync::{Mutex, mpsc};

use opencl_sys::callback::{Build, Kind, Receiver, channel};
use opencl_sys::*;
use test_support::{Runtime, Setup, on_each};

use crate::fixture::{Fixture, PATIENCE, create, next, ok, on_each_runtime, on_test_driver};
use crate::held_build::HeldBuild;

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

#[test]
fn a_build_returns_while_the_driver_still_blocks() {
    on_each(Setup::each(&[Runtime::Oclgrind]), |_| unsafe {
        let (fixture, (sender, receiver)) = (Fixture::new(), channel());
        let build = HeldBuild::start(fixture, &sender);
        assert!(receiver.try_recv().is_err());
        let _header = build.let_go();
        assert_eq!(filled_by(fixture, next_build(&receiver)), [3]);
    });
}

#[test]
fn dropping_the_receiver_waits_for_its_builds_and_so_does_a_later_build() {
    on_each(Setup::any_device(), |_| unsafe {
        let (fixture, (sender, receiver)) = (Fixture::new(), channel());
        let expect_built = |program| {
            let status = info::build(program, fixture.device, info::CL_PROGRAM_BUILD_STATUS);
            assert_eq!(status, Ok(CL_BUILD_SUCCESS));
            assert_eq!(info::program(program, info::CL_PROGRAM_REFERENCE_COUNT), Ok(1));
        };
        // More than run at a time.
        let [late, programs @ ..] = [(); 7].map(|()| fixture.program(GOOD));
        programs.iter().for_each(|&program| sender.build(program, &[], c"-DVALUE=1", ()).unwrap());
        drop(receiver);
        programs.into_iter().for_each(expect_built);
        sender.build(late, &[], c"-DVALUE=1", ()).unwrap();
        expect_built(late);
    });
}

#[test]
fn a_hook_may_drop_the_receiver_on_a_builds_thread() {
    on_test_driver("", |fixture| unsafe {
        static RECEIVER: Mutex<Option<Receiver<()>>> = Mutex::new(None);
        let ((sender, receiver), (dropped, was_dropped)) = (channel(), mpsc::channel());
        receiver.set_wake_hook(move || {
            let receiver = RECEIVER.lock().unwrap().take();
            if let Some(receiver) = receiver {
                drop(receiver);
                dropped.send(()).unwrap();
            }
        });
        *RECEIVER.lock().unwrap() = Some(receiver);
        sender.build(fixture.program_of(&[b"add_constant"]), &[], c"", ()).unwrap();
        assert_eq!(was_dropped.recv_timeout(PATIENCE), Ok(()));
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
