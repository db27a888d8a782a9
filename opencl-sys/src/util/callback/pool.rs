//! The few threads that run builds, in the order of their submission.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Condvar, Mutex};
use std::thread;

use super::{Error, Owner, lock, shielded, spawn};

/// Each holds a compiler's memory, and most drivers run one build at a time anyway.
const MOST_THREADS: usize = 4;
/// What a main thread has on Linux. A compiler's recursion can outgrow Rust's default of 2 MiB.
const STACK_SIZE: usize = 8 << 20;
const NAME: &str = "opencl-build";

type Job = Box<dyn FnOnce() + Send>;

struct State {
    waiting: VecDeque<(Owner, Job)>,
    unfinished: BTreeMap<Owner, usize>,
    threads: usize,
}

static STATE: Mutex<State> = Mutex::new(State { waiting: VecDeque::new(), unfinished: BTreeMap::new(), threads: 0 });
static FINISHED: Condvar = Condvar::new();

pub fn submit(owner: Owner, job: Job) -> Result<(), Error> {
    let mut state = lock(&STATE);
    if state.threads < MOST_THREADS {
        match spawn(thread::Builder::new().name(NAME.into()).stack_size(STACK_SIZE), work) {
            Ok(()) => state.threads += 1,
            Err(error) if state.threads == 0 => return Err(error),
            Err(_) => {}
        }
    }
    *state.unfinished.entry(owner).or_default() += 1;
    state.waiting.push_back((owner, job));
    Ok(())
}

pub fn wait_for(owner: Owner) {
    // A hook may drop a receiver on one of these threads, which would then wait for itself.
    if thread::current().name() != Some(NAME) {
        drop(FINISHED.wait_while(lock(&STATE), |state| state.unfinished.contains_key(&owner)));
    }
}

fn work() {
    let mut state = lock(&STATE);
    while let Some((owner, job)) = state.waiting.pop_front() {
        drop(state);
        shielded(job);
        state = lock(&STATE);
        if let Some(left @ 2..) = state.unfinished.remove(&owner) {
            state.unfinished.insert(owner, left - 1);
        }
        FINISHED.notify_all();
    }
    state.threads -= 1;
}
