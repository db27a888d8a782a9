//! Step 4: wait for the queue, then release every object, the last created first.

use std::ptr::{null, null_mut};

use opencl_sys::*;
use samples::{check, narrate};

use super::Session;

/// Goes on after a failure, and reports the first. The session is then empty.
pub fn clean_up(session: &mut Session) -> Result<(), Error> {
    let mut outcomes = Vec::new();
    let queue = session.queue;
    // SAFETY: see the module above. `take` lets each object be released once.
    unsafe {
        for &(buffer, mapped) in session.staging.iter().filter(|(_, mapped)| !mapped.is_null()) {
            outcomes.push(check!(clEnqueueUnmapMemObject(queue, buffer, mapped.cast(), 0, null(), null_mut())));
        }
        if !queue.is_null() {
            outcomes.push(check!(clFinish(queue)));
        }
        for event in session.events.drain(..) {
            outcomes.push(check!(clReleaseEvent(event)));
        }
        let buffers = take([&mut session.values, &mut session.counters]).chain(session.tables.drain(..));
        for buffer in buffers.chain(session.staging.drain(..).map(|(buffer, _)| buffer)) {
            outcomes.push(check!(clReleaseMemObject(buffer)));
        }
        for kernel in session.kernels.drain(..) {
            outcomes.push(check!(clReleaseKernel(kernel)));
        }
        outcomes.extend(take([&mut session.program]).map(|program| check!(clReleaseProgram(program))));
        outcomes.extend(take([&mut session.queue]).map(|queue| check!(clReleaseCommandQueue(queue))));
        outcomes.extend(take([&mut session.context]).map(|context| check!(clReleaseContext(context))));
    }
    outcomes.into_iter().collect()
}

/// The handles that are not null, which become null.
fn take<T, const N: usize>(handles: [&mut *mut T; N]) -> impl Iterator<Item = *mut T> + use<T, N> {
    handles.map(|handle| std::mem::replace(handle, null_mut())).into_iter().filter(|handle| !handle.is_null())
}

/// Takes the place of C's `goto` ladder: every early return comes through here.
impl Drop for Session {
    fn drop(&mut self) {
        // An earlier error is on its way out, and that is the one to show.
        if let Err(error) = clean_up(self) {
            narrate(error);
        }
    }
}
