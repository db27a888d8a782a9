//! `callback::completion` on the executors of the `futures` project.

use std::pin::pin;
use std::sync::{Arc, mpsc};
use std::task::{Context, Wake, Waker};

use futures_executor::{ThreadPool, block_on};
use opencl_sys::callback::completion;
use opencl_sys::*;

use crate::fixture::{PATIENCE, end, ok, on_each_runtime, on_test_driver};

#[test]
fn a_command_is_awaited_without_a_flush() {
    on_each_runtime(|_, fixture| unsafe {
        let buffer = fixture.buffer(&[0_u32]);
        block_on(async {
            for value in &[1, 2, 3] {
                let event = fixture.write(buffer, value, None);
                let written = completion(event);
                ok(clReleaseEvent(event));
                assert_eq!(written.await, Ok(()));
                assert_eq!(fixture.read(buffer), [*value]);
            }
        });
    });
}

#[test]
fn tasks_on_a_pool_get_their_own_events_status() {
    on_each_runtime(|_, fixture| unsafe {
        let (pool, (report, reports)) = (ThreadPool::new().unwrap(), mpsc::channel());
        let events: Vec<_> = (-20..=0).map(|status| (fixture.user_event(), status)).collect();
        for &(event, status) in &events {
            let (ended, report) = (completion(event), report.clone());
            pool.spawn_ok(async move { report.send((status, ended.await)).unwrap() });
        }
        assert!(reports.try_recv().is_err());
        for (event, status) in events {
            end(event, status);
            let (wanted, result) = reports.recv_timeout(PATIENCE).unwrap();
            assert_eq!(wanted, status);
            assert_eq!(result.map_or_else(|error| error.code(), |()| CL_COMPLETE), status);
        }
    });
}

struct Panicking(mpsc::Sender<&'static str>, &'static str);

impl Wake for Panicking {
    fn wake(self: Arc<Self>) {
        self.0.send(self.1).unwrap();
        panic!("a waker's panic");
    }
}

#[test]
fn the_latest_waker_is_woken_and_may_panic() {
    on_test_driver("", |fixture| unsafe {
        let (report, woken) = mpsc::channel();
        for _ in 0..2 {
            let event = fixture.user_event();
            let mut ended = pin!(completion(event));
            for name in ["first", "second"] {
                let waker = Waker::from(Arc::new(Panicking(report.clone(), name)));
                assert!(ended.as_mut().poll(&mut Context::from_waker(&waker)).is_pending());
            }
            end(event, CL_COMPLETE);
            assert_eq!(woken.recv_timeout(PATIENCE), Ok("second"));
            assert_eq!(block_on(ended), Ok(()));
        }
        let error = block_on(completion(std::ptr::null_mut())).unwrap_err();
        assert_eq!(error.code(), CL_INVALID_EVENT);
    });
}
