//! Carries notes from the drivers' threads to the watches, on a thread of its own.
//!
//! A driver's `user_data` is a number, never a pointer, so a callback that comes twice or late
//! finds nothing. Drivers call back with their own locks held: no OpenCL call is made, and no watch
//! is run or dropped, under the lock here.

use core::{mem, ptr};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::{Error, Kind, Owner, lock, shielded, spawn};
use crate::c::*;

const SHORTEST_POLL_GAP: Duration = Duration::from_millis(10);
const LONGEST_POLL_GAP: Duration = Duration::from_secs(1);
/// The gap after a round of polling, in units of that round's time: 5% of a core.
const POLL_GAP_FACTOR: u32 = 20;
/// Spares a program that awaits one event after another a new thread for each.
const LINGER: Duration = Duration::from_millis(100);

pub enum Note {
    /// Time to look at an event, with the status that the driver called back with, if it did.
    Look(Option<cl_int>),
    Happened(Kind),
    Cancel,
}

/// Acts on a note, and tells whether it is over.
type Watch = Arc<dyn Fn(Note) -> bool + Send + Sync>;
/// Names a watch, as the address of a `user_data`.
pub type Id = usize;

struct State {
    last_id: Id,
    watches: BTreeMap<Id, (Watch, Option<Owner>)>,
    polled: BTreeSet<(Owner, Id)>,
    notes: Vec<(Id, Note)>,
    /// `None` is at once.
    next_poll: Option<Instant>,
    has_thread: bool,
}

static STATE: Mutex<State> = Mutex::new(State {
    last_id: 0,
    watches: BTreeMap::new(),
    polled: BTreeSet::new(),
    notes: vec![],
    next_poll: None,
    has_thread: false,
});
static CHANGED: Condvar = Condvar::new();

/// Keeps `watch` until it is over, and gives its `user_data`. One with an owner is polled too.
pub fn add(owner: Option<Owner>, watch: Watch) -> Result<*mut c_void, Error> {
    let mut state = lock(&STATE);
    if !state.has_thread {
        spawn(thread::Builder::new().name("opencl-callback".into()), run)?;
        state.has_thread = true;
    }
    // A 32-bit count can wrap.
    let mut id = state.last_id.wrapping_add(1);
    while state.watches.contains_key(&id) {
        id = id.wrapping_add(1);
    }
    state.last_id = id;
    state.watches.insert(id, (watch, owner));
    if owner.is_some_and(|owner| state.polled.insert((owner, id))) && state.polled.len() == 1 {
        CHANGED.notify_one();
    }
    Ok(ptr::without_provenance_mut(id))
}

/// All that happens inside a driver's callback.
pub fn leave_note(id: Id, note: Note) {
    let mut state = lock(&STATE);
    if state.watches.contains_key(&id) {
        state.notes.push((id, note));
        drop(state);
        CHANGED.notify_one();
    }
}

pub fn poll_now() {
    lock(&STATE).next_poll = None;
    CHANGED.notify_one();
}

/// Ends a watch now, on this thread.
pub fn cancel(id: Id) {
    let mut state = lock(&STATE);
    let Some((watch, owner)) = state.watches.remove(&id) else { return };
    match owner {
        Some(owner) => _ = state.polled.remove(&(owner, id)),
        None => CHANGED.notify_one(),
    }
    drop(state);
    shielded(move || watch(Note::Cancel));
}

pub fn cancel_all(owner: Owner) {
    let owned: Vec<_> = lock(&STATE).polled.range((owner, 0)..=(owner, Id::MAX)).copied().collect();
    owned.into_iter().for_each(|(_, id)| cancel(id));
}

fn deliver(id: Id, note: Note) {
    let watch = lock(&STATE).watches.get(&id).map(|(watch, _)| watch.clone());
    if watch.and_then(|watch| shielded(move || watch(note))) == Some(true) {
        cancel(id);
    }
}

fn run() {
    while let Some(notes) = wait_for_notes() {
        notes.into_iter().for_each(|(id, note)| deliver(id, note));
        let (start, mut state) = (Instant::now(), lock(&STATE));
        if state.next_poll <= Some(start) {
            state.next_poll = Some(start);
            let polled = Vec::from_iter(state.polled.iter().map(|(_, id)| *id));
            drop(state);
            polled.into_iter().for_each(|id| deliver(id, Note::Look(None)));
            let gap = (start.elapsed() * POLL_GAP_FACTOR).clamp(SHORTEST_POLL_GAP, LONGEST_POLL_GAP);
            lock(&STATE).next_poll.iter_mut().for_each(|next| *next = Instant::now() + gap);
        }
    }
}

/// `None` ends the thread: there has been nothing to watch for a while.
fn wait_for_notes() -> Option<Vec<(Id, Note)>> {
    let mut state = lock(&STATE);
    if state.notes.is_empty() {
        let (was_idle, last_id, now) = (state.watches.is_empty(), state.last_id, Instant::now());
        let until_poll = (!state.polled.is_empty()).then(|| state.next_poll.unwrap_or(now).duration_since(now));
        let limit = if was_idle { LINGER } else { until_poll.unwrap_or(Duration::MAX) };
        state = CHANGED.wait_timeout(state, limit).unwrap_or_else(PoisonError::into_inner).0;
        state.has_thread = !was_idle || state.last_id != last_id;
    }
    state.has_thread.then(|| mem::take(&mut state.notes))
}
