//! The queue of messages, and the ways to take them.

use core::task::{Context, Poll, Waker};
use core::{fmt, iter, mem};
use std::collections::VecDeque;
use std::sync::mpsc::{RecvError, RecvTimeoutError, TryRecvError};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::dispatcher::{self, Id, Note, Owner};
use super::{Kind, Message, lock, shielded};

/// A queue of messages, each with a tag of type `T` that says which registration it answers.
pub fn channel<T: Send + 'static>() -> (Sender<T>, Receiver<T>) {
    let shared = Arc::new(Shared {
        state: Mutex::new(State {
            senders: 1,
            inbox: Some(Inbox {
                messages: VecDeque::new(),
                unrun: VecDeque::new(),
                builds: Vec::new(),
                hook: None,
                waker: None,
            }),
        }),
        changed: Condvar::new(),
    });
    (Sender(shared.clone()), Receiver(shared))
}

struct Shared<T> {
    state: Mutex<State<T>>,
    changed: Condvar,
}

struct State<T> {
    /// Each pending registration holds one too.
    senders: usize,
    /// `None` once the receiver is gone.
    inbox: Option<Inbox<T>>,
}

struct Inbox<T> {
    messages: VecDeque<Message<T>>,
    unrun: VecDeque<Id>,
    builds: Vec<JoinHandle<()>>,
    hook: Option<Arc<dyn Fn() + Send + Sync>>,
    waker: Option<Waker>,
}

type Locked<'a, T> = MutexGuard<'a, State<T>>;

impl<T> Shared<T> {
    fn wake(&self, mut state: Locked<T>) {
        let Some(inbox) = &mut state.inbox else {
            return;
        };
        let (hook, waker) = (inbox.hook.clone(), inbox.waker.take());
        drop(state);
        self.changed.notify_all();
        shielded(|| waker.map(Waker::wake));
        shielded(|| hook.map(|hook| hook()));
    }

    fn owner(&self) -> Owner {
        (&raw const *self).addr()
    }
}

/// Registers for messages. Clone it or share it among threads.
///
/// Once the receiver is gone, a registration still succeeds and its message is dropped.
pub struct Sender<T>(Arc<Shared<T>>);

impl<T> Sender<T> {
    /// Queues a message, and runs none of the user's code. With no receiver, the tag comes back.
    pub(super) fn deposit(&self, tag: T, kind: Kind) -> Option<T> {
        let mut state = lock(&self.0.state);
        let Some(inbox) = &mut state.inbox else {
            drop(state);
            return Some(tag);
        };
        inbox.messages.push_back(Message { tag, kind });
        None
    }

    pub(super) fn wake(&self) {
        self.0.wake(lock(&self.0.state));
    }

    pub(super) fn post(&self, tag: T, kind: Kind) {
        let unwanted = self.deposit(tag, kind);
        shielded(|| drop(unwanted));
        self.wake();
    }

    /// Has the receiver run the command of a watch when it is out of messages.
    pub(super) fn run_on_receipt(&self, watch: Id) {
        let mut state = lock(&self.0.state);
        if let Some(inbox) = &mut state.inbox {
            inbox.unrun.push_back(watch);
        }
        self.0.wake(state);
    }

    /// Has the receiver's drop wait for `build`: a compiler that runs during exit crashes.
    pub(super) fn outlive(&self, build: JoinHandle<()>) {
        let mut state = lock(&self.0.state);
        if let Some(inbox) = &mut state.inbox {
            inbox.builds.retain(|build| !build.is_finished());
            inbox.builds.push(build);
        } else {
            drop(state);
            join(build);
        }
    }

    pub(super) fn owner(&self) -> Owner {
        self.0.owner()
    }

    pub(super) fn has_receiver(&self) -> bool {
        lock(&self.0.state).inbox.is_some()
    }
}

fn join(build: JoinHandle<()>) {
    // A hook may drop the receiver on the build's own thread.
    if build.thread().id() != thread::current().id() {
        drop(build.join());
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

/// Takes messages in the order of their arrival.
///
/// As with [`std::sync::mpsc`], it is disconnected once nothing more can come: every [`Sender`] is
/// gone and every message has been taken.
///
/// Dropping it waits for builds that are running, and drops the waiting messages and the tags and
/// references of pending events. The commands themselves go on.
pub struct Receiver<T>(Arc<Shared<T>>);

impl<T> Receiver<T> {
    /// Blocks until there is a message.
    pub fn recv(&self) -> Result<Message<T>, RecvError> {
        self.recv_until(None).map_err(|_| RecvError)
    }

    /// Blocks until there is a message, for `timeout` at most.
    pub fn recv_timeout(&self, timeout: Duration) -> Result<Message<T>, RecvTimeoutError> {
        self.recv_until(Instant::now().checked_add(timeout))
    }

    /// Takes a message if one is waiting.
    ///
    /// Oclgrind has no thread to run commands on, so there every way of receiving first runs the
    /// oldest awaited command. Set the user events that it waits for before then.
    pub fn try_recv(&self) -> Result<Message<T>, TryRecvError> {
        self.next().map_err(|state| match state.senders {
            0 => TryRecvError::Disconnected,
            _ => TryRecvError::Empty,
        })
    }

    /// Takes a message, or has the task woken when there is one.
    ///
    /// ```
    /// # use opencl_sys::callback::{Message, Receiver};
    /// async fn next<T>(receiver: &mut Receiver<T>) -> Option<Message<T>> {
    ///     std::future::poll_fn(|context| receiver.poll_recv(context)).await.ok()
    /// }
    /// ```
    pub fn poll_recv(&mut self, context: &mut Context<'_>) -> Poll<Result<Message<T>, RecvError>> {
        // Declared before the lock, so that the waker that it replaces is dropped after it.
        let mut waker = Some(context.waker().clone());
        match self.next() {
            Ok(message) => Poll::Ready(Ok(message)),
            Err(state) if state.senders == 0 => Poll::Ready(Err(RecvError)),
            Err(mut state) => {
                if let Some(inbox) = &mut state.inbox {
                    mem::swap(&mut inbox.waker, &mut waker);
                }
                Poll::Pending
            }
        }
    }

    /// Blocks for each message in turn, until it is disconnected.
    pub fn iter(&self) -> impl Iterator<Item = Message<T>> {
        iter::from_fn(|| self.recv().ok())
    }

    /// Calls `hook` now and whenever a message may be waiting, so that an event loop can wake up
    /// and call [`try_recv`](Self::try_recv) until it fails. It replaces an earlier hook.
    ///
    /// The hook runs on any thread, perhaps inside a call on this channel, but never inside a
    /// driver's callback. It must not block: other messages wait for it, and so may the receiver's
    /// drop. If it panics, deliveries go on.
    pub fn set_wake_hook(&self, hook: impl Fn() + Send + Sync + 'static) {
        // Declared before the lock, so that the hook that it replaces is dropped after it.
        let mut hook: Option<Arc<dyn Fn() + Send + Sync>> = Some(Arc::new(hook));
        let mut state = lock(&self.0.state);
        if let Some(inbox) = &mut state.inbox {
            mem::swap(&mut inbox.hook, &mut hook);
        }
        self.0.wake(state);
    }

    fn recv_until(&self, deadline: Option<Instant>) -> Result<Message<T>, RecvTimeoutError> {
        loop {
            let state = match self.next() {
                Ok(message) => return Ok(message),
                Err(state) if state.senders == 0 => return Err(RecvTimeoutError::Disconnected),
                Err(state) => state,
            };
            let changed = &self.0.changed;
            match deadline.map(|deadline| deadline.saturating_duration_since(Instant::now())) {
                Some(Duration::ZERO) => return Err(RecvTimeoutError::Timeout),
                Some(left) => drop(changed.wait_timeout(state, left)),
                None => drop(changed.wait(state)),
            }
        }
    }

    /// The next message, or else the lock, so that the caller can wait without missing one.
    fn next(&self) -> Result<Message<T>, Locked<'_, T>> {
        loop {
            let mut state = lock(&self.0.state);
            let Some(inbox) = &mut state.inbox else {
                return Err(state);
            };
            if let Some(message) = inbox.messages.pop_front() {
                return Ok(message);
            }
            // One at a time: the next may wait for what the handler of this one does.
            let Some(watch) = inbox.unrun.pop_front() else {
                return Err(state);
            };
            drop(state);
            dispatcher::deliver(watch, Note::Run);
        }
    }
}

impl<T> Drop for Receiver<T> {
    fn drop(&mut self) {
        let inbox = lock(&self.0.state).inbox.take();
        dispatcher::cancel_all(self.0.owner());
        if let Some(mut inbox) = inbox {
            inbox.builds.drain(..).for_each(join);
        }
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
