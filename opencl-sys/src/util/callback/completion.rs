//! An event as a `Future`.

use core::pin::Pin;
use core::task::{Context, Poll, ready};

use super::{Error, Kind, Message, Receiver, channel};
use crate::c::*;

/// A future for the end of `event`, on any executor. Its error has the negative status of a failed
/// command, or is that of a call that failed here.
///
/// This call retains the event and flushes its queue, as [`on_status`](super::Sender::on_status) does.
///
/// # Safety
///
/// During the call `event` is live, and so is its queue unless the command has ended.
pub unsafe fn completion(event: cl_event) -> Completion {
    let (sender, receiver) = channel();
    // SAFETY: the caller's promise.
    Completion { result: unsafe { sender.on_complete(event, ()) }, receiver }
}

/// The future of [`completion`]. It is `Send` and borrows nothing. Dropping it does not stop the
/// command, which may go on using host memory.
#[derive(Debug)]
#[must_use = "a future does nothing unless it is awaited"]
pub struct Completion {
    receiver: Receiver<()>,
    result: Result<(), Error>,
}

impl Future for Completion {
    type Output = Result<(), Error>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        if let Ok(Message { kind: Kind::Status { status, .. }, .. }) = ready!(self.receiver.poll_recv(context)) {
            self.result = Error::check("enqueued command", status);
        }
        Poll::Ready(self.result)
    }
}
