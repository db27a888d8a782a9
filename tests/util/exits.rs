//! A process that exits with a live receiver, as under `process::exit` or with one in a static.

use std::ffi::{CString, c_int};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Mutex, OnceLock};
use std::time::Duration;
use std::{env, mem, thread};

use opencl_sys::callback::{Kind, Receiver, channel};
use opencl_sys::*;
use test_support::{Runtime, Setup, on_each};

use crate::fixture::{Fixture, end, eventually, next, next_status, on_test_driver, without_default_threads};
use crate::held_build::HeldBuild;

unsafe extern "C" {
    /// Handlers run in the reverse order of these calls, among the drivers' destructors.
    fn atexit(handler: extern "C" fn()) -> c_int;
}

fn linger() {
    thread::sleep(Duration::from_millis(200));
}

#[test]
fn a_pending_event_is_not_asked_about_during_exit() {
    static FIXTURE: OnceLock<Fixture> = OnceLock::new();
    extern "C" fn expect_silence() {
        let fixture = *FIXTURE.get().unwrap();
        unsafe {
            fixture.take_record();
            linger();
            assert_eq!(fixture.take_record(), "");

            // An exit handler of the program's can still await something.
            let ((sender, receiver), event) = (channel(), fixture.user_event());
            sender.on_complete(event, ()).unwrap();
            end(event, CL_COMPLETE);
            assert_eq!(next_status(&receiver), ((), CL_COMPLETE));

            // A build fails, and never reaches the driver.
            sender.build(fixture.program_of(&[b"add_constant"]), &[], c"", ()).unwrap();
            let Kind::Built(build) = next(&receiver).kind else { panic!("another kind") };
            assert_eq!(build.result.unwrap_err().call(), "exit");
            assert!(!fixture.take_record().contains("clBuildProgram"));
        }
    }
    on_test_driver("record", |fixture| unsafe {
        FIXTURE.get_or_init(|| fixture);
        atexit(expect_silence);
        let (sender, receiver) = channel();
        sender.on_complete(fixture.user_event(), ()).unwrap();
        mem::forget(receiver);
    });
}

static IS_EXITING: AtomicBool = AtomicBool::new(false);
static WAS_LET_GO: AtomicBool = AtomicBool::new(false);
static HEADER: Mutex<Option<tempfile::TempDir>> = Mutex::new(None);
static RECEIVER: Mutex<Option<Receiver<()>>> = Mutex::new(None);

/// Has another thread start a build, which stays inside the compiler until well after this one has called `exit`.
unsafe fn build_until_exit(fixture: Fixture) {
    struct Exit;
    impl Drop for Exit {
        fn drop(&mut self) {
            IS_EXITING.store(true, SeqCst);
        }
    }
    thread_local!(static EXIT: Exit = const { Exit });

    let (sender, receiver) = channel();
    let start = move || HeldBuild::start(fixture, &sender);
    let build = thread::Builder::new().stack_size(1 << 20).spawn(start).unwrap().join().unwrap();
    *RECEIVER.lock().unwrap() = Some(receiver);
    // Made after the crate's own, so dropped before it.
    EXIT.with(|_| {});
    let let_go = move || {
        eventually(|| IS_EXITING.load(SeqCst));
        linger();
        WAS_LET_GO.store(true, SeqCst);
        *HEADER.lock().unwrap() = Some(build.let_go());
    };
    thread::Builder::new().stack_size(1 << 20).spawn(let_go).unwrap();
}

extern "C" fn expect_a_finished_build() {
    assert!(WAS_LET_GO.load(SeqCst), "exit went on while the compiler ran");
    expect_its_message();
    eventually(|| HEADER.lock().unwrap().take().is_some());
}

extern "C" fn expect_its_message() {
    let message = next(RECEIVER.lock().unwrap().as_ref().unwrap());
    let Kind::Built(build) = &message.kind else { panic!("{message:?}") };
    assert_eq!(build.result, Ok(()), "{}", build.log);
    // Releasing the program would call a driver that may be gone.
    mem::forget(message);
}

/// NVIDIA's compiler reads no pipe, so it has a test of its own.
fn uncached_runtimes() -> impl Iterator<Item = Setup> {
    Setup::each(Runtime::ALL)
        .into_iter()
        .filter(|setup| !setup.has(Runtime::Nvidia))
        .map(|setup| setup.env("POCL_KERNEL_CACHE", "0"))
}

#[test]
fn exit_on_the_main_thread_waits_for_a_build_before_any_handler() {
    on_each(uncached_runtimes().map(without_default_threads), |_| unsafe {
        assert_eq!(thread::current().name(), Some("main"));
        // A driver that is written in Rust has yet to read it.
        env::remove_var("RUST_MIN_STACK");
        build_until_exit(Fixture::new());
        // As the destructors of a compiler that the driver has only now loaded.
        atexit(expect_a_finished_build);
    });
}

#[test]
fn exit_on_another_thread_waits_for_a_build_before_the_drivers_handlers() {
    on_each(uncached_runtimes(), |_| unsafe {
        assert_ne!(thread::current().name(), Some("main"));
        let fixture = Fixture::new();
        atexit(expect_a_finished_build);
        build_until_exit(fixture);
    });
}

/// NVIDIA loads its compiler during the build, and is safe only if the main thread exits.
#[test]
fn exit_on_the_main_thread_waits_for_a_long_build_on_nvidia() {
    let uncached = Setup::each(&[Runtime::Nvidia]).into_iter().map(|setup| setup.env("CUDA_CACHE_DISABLE", "1"));
    on_each(uncached.map(without_default_threads), |_| unsafe {
        env::remove_var("RUST_MIN_STACK");
        let kernel = |n| format!("kernel void k{n}(global uint *v) {{ v[{n}] += v[v[0]] * {n}; }}\n");
        let source = CString::new((0..500).map(kernel).collect::<String>()).unwrap();
        let (sender, receiver) = channel();
        sender.build(Fixture::new().program(&source), &[], c"", ()).unwrap();
        assert!(receiver.recv_timeout(Duration::from_millis(100)).is_err(), "the build is over too soon");
        *RECEIVER.lock().unwrap() = Some(receiver);
        atexit(expect_its_message);
    });
}

#[test]
fn the_end_of_a_thread_that_is_named_main_is_no_exit() {
    on_test_driver("", |fixture| {
        let build = move || unsafe {
            let (sender, receiver) = channel();
            sender.build(fixture.program_of(&[b"add_constant"]), &[], c"", ()).unwrap();
            assert!(matches!(next(&receiver).kind, Kind::Built(build) if build.result.is_ok()));
        };
        thread::Builder::new().name("main".into()).spawn(build).unwrap().join().unwrap();
        build();
    });
}

#[test]
fn a_forked_child_does_not_wait_for_its_parents_builds() {
    on_each(Setup::each(&[Runtime::Pocl]), |_| unsafe {
        let (sender, receiver) = channel();
        let build = HeldBuild::start(Fixture::new(), &sender);
        let (child, mut status) = (libc::fork(), 0);
        if child == 0 {
            libc::alarm(10);
            drop(receiver);
            libc::_exit(0);
        }
        libc::waitpid(child, &mut status, 0);
        let _header = build.let_go();
        assert_eq!(status, 0);
        assert!(matches!(next(&receiver).kind, Kind::Built(_)));
    });
}
