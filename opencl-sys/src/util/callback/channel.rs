//! The mailbox, and the ways to take messages from it.

use core::task::{Context, Poll, Waker};
use core::{fmt, iter, mem};
use std::collections::VecDeque;
use std::sync::mpsc::{RecvError, RecvTimeoutError, TryRecvError};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::{Kind, Message, Owner, dispatcher, exit, lock, pool, shielded};

/// A queue of messages, each with a tag of type `T` that says which registration it answers.
pub fn channel<T: Send + 'static>() -> (Sender<T>, Receiver<T>) {
    let state = State { senders: 1, has_receiver: true, messages: VecDeque::new(), hook: None, waker: None };
    let mailbox = Arc::new(Mailbox { state: Mutex::new(state), changed: Condvar::new() });
    (Sender(mailbox.clone()), Receiver(mailbox))
}

struct Mailbox<T> {
    state: Mutex<State<T>>,
    changed: Condvar,
}

struct State<T> {
    /// Each pending registration holds one too.
    senders: usize,
    has_receiver: bool,
    messages: VecDeque<Message<T>>,
    hook: Option<Arc<dyn Fn() + Send + Sync>>,
    waker: Option<Waker>,
}

impl<T> Mailbox<T> {
    fn wake(&self, mut state: MutexGuard<State<T>>) {
        let (hook, waker) = (state.hook.clone(), state.waker.take());
        drop(state);
        self.changed.notify_all();
        shielded(|| waker.map(Waker::wake));
        shielded(|| hook.map(|hook| hook()));
    }
}

impl<T> State<T> {
    fn take(&mut self) -> Result<Message<T>, TryRecvError> {
        self.messages.pop_front().ok_or(if self.senders == 0 {
            TryRecvError::Disconnected
        } else {
            TryRecvError::Empty
        })
    }
}

/// Registers for messages. Clone it or share it among threads. Once the receiver is gone, a
/// registration still succeeds and its message is dropped.
pub struct Sender<T>(Arc<Mailbox<T>>);

impl<T> Sender<T> {
    pub(super) fn post(&self, tag: T, kind: Kind) {
        self.post_and_unlock(tag, kind, ());
    }

    /// Drops `guard` once `kind` is queued or released, and before any of the user's code runs.
    pub(super) fn post_and_unlock(&self, tag: T, kind: Kind, guard: impl Sized) {
        let mut state = lock(&self.0.state);
        if state.has_receiver {
            state.messages.push_back(Message { tag, kind });
            drop(guard);
            self.0.wake(state);
        } else {
            drop((state, kind, guard));
            shielded(|| drop(tag));
        }
    }

    pub(super) fn owner(&self) -> Owner {
        Arc::as_ptr(&self.0).addr()
    }

    pub(super) fn has_receiver(&self) -> bool {
        lock(&self.0.state).has_receiver
    }
}

impl<T> Clone for Sender<T> {
    fn clone(&self) -> Self {
        lock(&self.0.state).senders += 1;
        Self(self.0.clone())
    }
}

impl<T> Drop for Sender<T> {
    fn drop(&mut self) {
        let mut state = lock(&self.0.state);
        state.senders -= 1;
        if state.senders == 0 {
            self.0.wake(state);
        }
    }
}

/// Takes messages in the order of their arrival, and makes no OpenCL call to do so. It is
/// disconnected once every [`Sender`] is gone, nothing is pending and every message has been taken.
///
/// Dropping it waits for its builds, and drops the waiting messages and the tags and references of
/// pending events. The commands themselves go on.
pub struct Receiver<T>(Arc<Mailbox<T>>);

impl<T> Receiver<T> {
    /// Blocks until there is a message.
    pub fn recv(&self) -> Result<Message<T>, RecvError> {
        self.recv_timeout(Duration::MAX).map_err(|_| RecvError)
    }

    /// Blocks until there is a message, for `timeout` at most.
    pub fn recv_timeout(&self, timeout: Duration) -> Result<Message<T>, RecvTimeoutError> {
        let is_empty = |state: &mut State<T>| state.messages.is_empty() && state.senders != 0;
        let woken = self.0.changed.wait_timeout_while(lock(&self.0.state), timeout, is_empty);
        woken.unwrap_or_else(PoisonError::into_inner).0.take().map_err(|error| match error {
            TryRecvError::Empty => RecvTimeoutError::Timeout,
            TryRecvError::Disconnected => RecvTimeoutError::Disconnected,
        })
    }

    /// Takes a message if one is waiting.
    pub fn try_recv(&self) -> Result<Message<T>, TryRecvError> {
        lock(&self.0.state).take()
    }

    /// Takes a message, or has the task woken when there is one: for [`core::future::poll_fn`].
    pub fn poll_recv(&mut self, context: &mut Context<'_>) -> Poll<Result<Message<T>, RecvError>> {
        // Declared before the lock, so that the waker that it replaces is dropped after it.
        let mut waker = Some(context.waker().clone());
        let mut state = lock(&self.0.state);
        match state.take() {
            Err(TryRecvError::Empty) => mem::swap(&mut state.waker, &mut waker),
            taken => return Poll::Ready(taken.map_err(|_| RecvError)),
        }
        Poll::Pending
    }

    /// Blocks for each message in turn, until it is disconnected.
    pub fn iter(&self) -> impl Iterator<Item = Message<T>> {
        iter::from_fn(|| self.recv().ok())
    }

    /// Calls `hook` now and whenever a message may be waiting, so that an event loop can wake up
    /// and call [`try_recv`](Self::try_recv) until it fails. It replaces an earlier hook.
    ///
    /// The hook runs on any thread, perhaps inside a call on this channel, but never inside a
    /// driver's callback. It must not block: other messages wait for it. It may panic.
    pub fn set_wake_hook(&self, hook: impl Fn() + Send + Sync + 'static) {
        let mut state = lock(&self.0.state);
        let _dropped_after_the_lock = state.hook.replace(Arc::new(hook));
        self.0.wake(state);
    }
}

impl<T> Drop for Receiver<T> {
    fn drop(&mut self) {
        // The threads that it would wait for, and that may hold its locks, are the parent's.
        if exit::is_forked() {
            return mem::forget(self.0.clone());
        }
        let mut state = lock(&self.0.state);
        state.has_receiver = false;
        let _dropped_last = (mem::take(&mut state.messages), state.hook.take(), state.waker.take());
        drop(state);
        // No OpenCL call is left behind: a driver that is called during exit crashes.
        dispatcher::cancel_all(Arc::as_ptr(&self.0).addr());
        pool::wait_for(Arc::as_ptr(&self.0).addr());
    }
}

impl<T> fmt::Debug for Sender<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sender").finish_non_exhaustive()
    }
}

impl<T> fmt::Debug for Receiver<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Receiver").finish_non_exhaustive()
    }
}
