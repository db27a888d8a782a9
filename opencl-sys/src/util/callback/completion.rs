//! An event as a `Future`.

use core::pin::Pin;
use core::task::{Context, Poll, ready};

use super::{Error, Kind, Receiver, channel};
use crate::c::*;

/// A future for the end of `event`, on any executor.
///
/// Its error has the negative status of a failed command, or is that of a call that failed here.
/// The event is retained and its queue is flushed, as by [`on_status`](super::Sender::on_status).
///
/// ```
/// use opencl_sys::*;
///
/// /// Takes over the caller's reference to `event`.
/// async unsafe fn finish(event: cl_event) -> Result<(), callback::Error> {
///     let completion = unsafe { callback::completion(event) };
///     unsafe { clReleaseEvent(event) };
///     completion.await
/// }
/// ```
///
/// # Safety
///
/// During the call `event` is live, and so is its queue unless the command has ended.
pub unsafe fn completion(event: cl_event) -> Completion {
    let (sender, receiver) = channel();
    // SAFETY: the caller's promise.
    Completion(match unsafe { sender.on_complete(event, ()) } {
        Ok(()) => State::Waiting(receiver),
        Err(error) => State::Ended(Err(error)),
    })
}

/// The future of [`completion`]. It is `Send` and borrows nothing.
///
/// Dropping it does not stop the command, which may go on using host memory.
#[derive(Debug)]
#[must_use = "a future does nothing unless it is awaited"]
pub struct Completion(State);

#[derive(Debug)]
enum State {
    Waiting(Receiver<()>),
    Ended(Result<(), Error>),
}

impl Future for Completion {
    type Output = Result<(), Error>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        let result = match &mut self.0 {
            State::Ended(result) => *result,
            State::Waiting(receiver) => {
                let status = match ready!(receiver.poll_recv(context)).map(|message| message.kind) {
                    Ok(Kind::Status { status, .. }) => status,
                    _ => CL_INVALID_EVENT,
                };
                Error::check("enqueued command", status)
            }
        };
        self.0 = State::Ended(result);
        Poll::Ready(result)
    }
}
