//! Prints four medians in microseconds: from the opening of a write's gate until a waiting thread
//! wakes, and from enqueuing a write until it is known to have ended; each with `clWaitForEvents`
//! and then with a message.

use std::ptr::{null, null_mut};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use opencl_sys::*;

const ROUNDS: usize = 501;
/// Long enough for the waiting thread to fall asleep.
const PAUSE: Duration = Duration::from_millis(1);

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
type Wait<'a> = &'a dyn Fn(cl_event) -> Result<()>;

/// Measures the two ways of waiting in turns, so that a busy moment hits both alike.
fn print_medians(waits: [Wait; 2], measure: impl Fn(Wait) -> Result<Duration>) -> Result<()> {
    let mut times = [[Duration::ZERO; ROUNDS]; 2];
    for round in 0..ROUNDS {
        for (times, wait) in times.iter_mut().zip(waits) {
            times[round] = measure(wait)?;
        }
    }
    for mut times in times {
        times.sort();
        println!("{}", times[ROUNDS / 2].as_secs_f64() * 1e6);
    }
    Ok(())
}

fn main() -> Result<()> {
    let mut status = CL_SUCCESS;
    let (sender, receiver) = callback::channel();
    let ((send_gate, gates), (send_time, opening_times)) = (mpsc::channel::<usize>(), mpsc::channel());
    // SAFETY: each handle is live until it is released below, or until the process ends.
    unsafe {
        let device = info::devices(info::platforms()?[0], CL_DEVICE_TYPE_ALL)?[0];
        let context = check!(clCreateContext(null(), 1, &device, None, null_mut(), &mut status), status)?;
        let queue = check!(clCreateCommandQueue(context, device, 0, &mut status), status)?;
        let buffer = check!(clCreateBuffer(context, CL_MEM_READ_WRITE, 4, null_mut(), &mut status), status)?;
        let write = |gates: &[cl_event]| -> Result<cl_event> {
            let (after, data, mut event) = (wait_list(gates), c"abc".as_ptr().cast(), null_mut());
            check!(clEnqueueWriteBuffer(queue, buffer, 0, 0, 4, data, after.count(), after.as_ptr(), &mut event))?;
            Ok(event)
        };
        let blocking: Wait = &|event| Ok(check!(clWaitForEvents(1, &event))?);
        let message: Wait = &|event| {
            sender.on_complete(event, ())?;
            Ok(receiver.recv().map(drop)?)
        };

        thread::spawn(move || {
            for gate in gates {
                thread::sleep(PAUSE);
                let opened = Instant::now();
                assert_eq!(clSetUserEventStatus(gate as cl_event, CL_COMPLETE), CL_SUCCESS);
                send_time.send(opened).unwrap();
            }
        });
        print_medians([blocking, message], |wait| {
            let mut status = CL_SUCCESS;
            let gate = check!(clCreateUserEvent(context, &mut status), status)?;
            let event = write(&[gate])?;
            send_gate.send(gate as usize)?;
            wait(event)?;
            let time = Instant::now() - opening_times.recv()?;
            check!(clReleaseEvent(event)).and(check!(clReleaseEvent(gate)))?;
            Ok(time)
        })?;
        print_medians([blocking, message], |wait| {
            let (start, event) = (Instant::now(), write(&[])?);
            wait(event)?;
            let time = start.elapsed();
            check!(clReleaseEvent(event))?;
            Ok(time)
        })
    }
}
