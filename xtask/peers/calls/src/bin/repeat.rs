//! `repeat CALL COUNT THREADS` makes a call COUNT times in each thread, and prints the seconds.

use calls::*;
use std::time::Instant;
use std::{env, thread};

/// What callgrind counts.
#[unsafe(no_mangle)]
#[inline(never)]
fn measured(repeat: &dyn Fn()) {
    repeat();
    // Keeps the call above from becoming a jump, which callgrind would not see end.
    std::hint::black_box(());
}

macro_rules! times {
    ($count:expr, $call:expr) => {{
        let mut left = $count;
        while left > 0 {
            assert!($call);
            left -= 1;
        }
    }};
}

fn repeat(call: &str, count: u64, [device, context]: [usize; 2]) {
    let (device, context) = (device as Device, context as Context);
    match call {
        "clRetainDevice" => times!(count, retain_device(device)),
        "clSVMFree" => times!(count, free_nothing(context)),
        "clGetDeviceInfo" => times!(count, has_compute_units(device)),
        _ => panic!("unknown call {call}"),
    }
}

fn main() {
    let [_, call, count, threads] = &env::args().collect::<Vec<_>>()[..] else {
        panic!("usage: repeat CALL COUNT THREADS");
    };
    let (count, threads) = (count.parse().unwrap(), threads.parse().unwrap());
    let device = pocl_device();
    let handles = [device as usize, create_context(device) as usize];
    repeat(call, 1, handles);

    let start = Instant::now();
    thread::scope(|scope| {
        for _ in 0..threads {
            scope.spawn(|| measured(&|| repeat(call, count, handles)));
        }
    });
    println!("{}", start.elapsed().as_secs_f64());
}
