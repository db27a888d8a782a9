//! A process that exits with a live receiver, as under `process::exit` or with one in a static.

use std::ffi::{CString, c_int};
use std::sync::OnceLock;
use std::time::Duration;
use std::{mem, thread};

use opencl_sys::callback::channel;
use opencl_sys::*;
use test_support::{Runtime, Setup, on_each};

use crate::fixture::{Fixture, end, next_status, on_test_driver};

unsafe extern "C" {
    /// Handlers run in the reverse order of these calls, among the drivers' destructors.
    fn atexit(handler: extern "C" fn()) -> c_int;
}

extern "C" fn linger() {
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

#[test]
fn a_process_may_exit_during_a_build() {
    let kernel = |n| format!("kernel void k{n}(global uint *v) {{ v[{n}] += v[v[0]] * {n}; }}\n");
    let source = CString::new((0..100).map(kernel).collect::<String>()).unwrap();
    let uncached = |setup: Setup| setup.env("POCL_KERNEL_CACHE", "0");
    // NVIDIA is safe only if the main thread starts the build and exits, and a test is no main thread.
    let safe = |setup: &Setup| !setup.has(Runtime::Nvidia);
    let setups = || Setup::each(Runtime::ALL).into_iter().filter(safe).map(uncached);
    let exit_after = |milliseconds| unsafe {
        // Gives the build time to trip over what the driver's destructors have freed.
        atexit(linger);
        let (fixture, (sender, receiver)) = (Fixture::new(), channel());
        sender.on_complete(fixture.user_event(), ()).unwrap();
        let program = fixture.program(&source);
        sender.build(program, &[], c"", ()).unwrap();
        thread::sleep(Duration::from_millis(milliseconds));
        mem::forget(receiver);
    };
    on_each(setups(), |_| exit_after(0));
    on_each(setups(), |_| exit_after(50));
}
