//! Carries notes from the drivers' threads to the watches, on a thread of its own.
//!
//! A driver's `user_data` is a number, never a pointer, so a callback that comes twice or late
//! finds nothing, and one that never comes owns nothing. Drivers call back with their own locks
//! held: no OpenCL call is made, and no watch is run or dropped, under the lock here.

use core::{mem, ptr};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::{Error, lock, no_thread, shielded};
use crate::c::*;

const SHORTEST_POLL_GAP: Duration = Duration::from_millis(10);
const LONGEST_POLL_GAP: Duration = Duration::from_secs(1);
/// The gap after a round of polling, in units of that round's time: 5% of a core.
const POLL_GAP_FACTOR: u32 = 20;
/// Spares a program that awaits one event after another a new thread for each.
const LINGER: Duration = Duration::from_millis(100);

pub enum Note {
    Status(cl_int),
    Destroyed,
    Error {
        text: String,
        private_info: Vec<u8>,
    },
    Poll,
    /// From the receiver: see [`Sender::run_on_receipt`](super::Sender::run_on_receipt).
    Run,
    Cancel,
}

pub trait Watch: Send + Sync {
    /// Acts on a note, and tells whether the watch is over.
    fn take(&self, note: Note) -> bool;
}

/// Names a watch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Id(usize);

impl Id {
    pub fn of(user_data: *mut c_void) -> Self {
        Self(user_data.addr())
    }

    pub fn user_data(self) -> *mut c_void {
        ptr::without_provenance_mut(self.0)
    }
}

/// Names the channel whose receiver cancels a polled watch.
pub type Owner = usize;

struct State {
    last_id: usize,
    watches: BTreeMap<Id, (Arc<dyn Watch>, Option<Owner>)>,
    polled: BTreeSet<(Owner, Id)>,
    notes: Vec<(Id, Note)>,
    has_thread: bool,
}

static STATE: Mutex<State> = Mutex::new(State {
    last_id: 0,
    watches: BTreeMap::new(),
    polled: BTreeSet::new(),
    notes: Vec::new(),
    has_thread: false,
});
static CHANGED: Condvar = Condvar::new();

/// Keeps `watch` until it is over. One with an owner is polled too.
pub fn add(watch: Arc<dyn Watch>, owner: Option<Owner>) -> Result<Id, Error> {
    let mut state = lock(&STATE);
    if !state.has_thread {
        let builder = thread::Builder::new().name("opencl-callback".into());
        builder.spawn(run).map_err(no_thread)?;
        state.has_thread = true;
    }
    // A 32-bit count can wrap.
    let id = loop {
        state.last_id = state.last_id.wrapping_add(1);
        if !state.watches.contains_key(&Id(state.last_id)) {
            break Id(state.last_id);
        }
    };
    state.watches.insert(id, (watch, owner));
    if let Some(owner) = owner {
        if state.polled.is_empty() {
            CHANGED.notify_one();
        }
        state.polled.insert((owner, id));
    }
    Ok(id)
}

/// All that happens inside a driver's callback.
pub fn leave_note(id: Id, note: Note) {
    let mut state = lock(&STATE);
    if state.watches.contains_key(&id) {
        state.notes.push((id, note));
        if state.notes.len() == 1 {
            drop(state);
            CHANGED.notify_one();
        }
    }
}

/// Ends a watch now, on this thread.
pub fn cancel(id: Id) {
    let mut state = lock(&STATE);
    let Some((watch, owner)) = state.watches.remove(&id) else {
        return;
    };
    if let Some(owner) = owner {
        state.polled.remove(&(owner, id));
    } else if state.watches.is_empty() {
        CHANGED.notify_one();
    }
    drop(state);
    shielded(move || watch.take(Note::Cancel));
}

/// Ends a channel's polled watches.
pub fn cancel_all(owner: Owner) {
    let owned = (owner, Id(0))..=(owner, Id(usize::MAX));
    let owned: Vec<_> = lock(&STATE).polled.range(owned).copied().collect();
    owned.into_iter().for_each(|(_, id)| cancel(id));
}

/// Has a watch act on `note` now, on this thread.
pub fn deliver(id: Id, note: Note) {
    let watch = lock(&STATE).watches.get(&id).map(|entry| entry.0.clone());
    if watch.and_then(|watch| shielded(move || watch.take(note))) == Some(true) {
        cancel(id);
    }
}

fn run() {
    let mut next_poll = Instant::now() + SHORTEST_POLL_GAP;
    let mut state = lock(&STATE);
    loop {
        let now = Instant::now();
        if !state.polled.is_empty() && now >= next_poll {
            let polled: Vec<_> = state.polled.iter().copied().collect();
            drop(state);
            polled.iter().for_each(|(_, id)| deliver(*id, Note::Poll));
            let gap = now.elapsed().saturating_mul(POLL_GAP_FACTOR);
            next_poll = Instant::now() + gap.clamp(SHORTEST_POLL_GAP, LONGEST_POLL_GAP);
        } else if !state.notes.is_empty() {
            let notes = mem::take(&mut state.notes);
            drop(state);
            notes.into_iter().for_each(|(id, note)| deliver(id, note));
        } else {
            let last_id = state.last_id;
            let was_idle = state.watches.is_empty();
            state = wait(state, next_poll.saturating_duration_since(now));
            if was_idle && state.last_id == last_id && now.elapsed() >= LINGER {
                state.has_thread = false;
                return;
            }
            continue;
        }
        state = lock(&STATE);
    }
}

fn wait(state: MutexGuard<'_, State>, until_poll: Duration) -> MutexGuard<'_, State> {
    let limit = match (state.watches.is_empty(), state.polled.is_empty()) {
        (true, _) => LINGER,
        (false, false) => until_poll,
        (false, true) => return CHANGED.wait(state).unwrap_or_else(PoisonError::into_inner),
    };
    let woken = CHANGED.wait_timeout(state, limit);
    woken.unwrap_or_else(PoisonError::into_inner).0
}
