//! Commands whose time on the device is awaited, and the sums of those that have ended.

use super::shards::Lock;
use crate::call::Handle;
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

pub struct Command {
    /// The layer holds a reference.
    pub event: Handle,
    /// The kernel's, or else the function's.
    pub name: String,
    pub bytes: usize,
    /// From the start of the session.
    pub enqueued: Duration,
}

#[derive(Clone, Copy, Default)]
pub struct Sum {
    pub commands: u64,
    pub time: Duration,
    pub longest: Duration,
    pub bytes: u64,
}

#[derive(Default)]
pub struct Destructors {
    /// The program's callbacks that have yet to run.
    pub awaited: usize,
    /// Whether a thread is collecting events for their sake.
    pub has_collector: bool,
}

#[derive(Default)]
pub struct DeviceTimes {
    pub destructors: Lock<Destructors>,
    /// For each queue that has any, oldest first.
    pending: Lock<FxHashMap<Handle, VecDeque<Command>>>,
    sums: Lock<BTreeMap<String, Sum>>,
}

impl DeviceTimes {
    pub fn push(&self, queue: Handle, command: Command) {
        self.pending.lock().entry(queue).or_default().push_back(command);
    }

    pub fn pop(&self, queue: Handle) -> Option<Command> {
        let mut pending = self.pending.lock();
        let commands = pending.get_mut(&queue)?;
        let oldest = commands.pop_front();
        if commands.is_empty() {
            pending.remove(&queue);
        }
        oldest
    }

    /// Undoes [`pop`](Self::pop).
    pub fn put_back(&self, queue: Handle, command: Command) {
        self.pending.lock().entry(queue).or_default().push_front(command);
    }

    pub fn busy_queues(&self) -> Vec<Handle> {
        self.pending.lock().keys().copied().collect()
    }

    pub fn unfinished(&self) -> usize {
        self.pending.lock().values().map(VecDeque::len).sum()
    }

    pub fn add(&self, command: Command, time: Duration) {
        let mut sums = self.sums.lock();
        let sum = sums.entry(command.name).or_default();
        sum.commands += 1;
        sum.time = sum.time.saturating_add(time);
        sum.longest = sum.longest.max(time);
        sum.bytes += command.bytes as u64;
    }

    pub fn sums(&self) -> BTreeMap<String, Sum> {
        self.sums.lock().clone()
    }
}
