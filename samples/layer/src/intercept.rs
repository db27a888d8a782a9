//! The way of one call through the layer.

use crate::call::{Call, Next, Word};
use crate::function::{Duty, Function};
use crate::process;
use crate::state::Session;
use crate::watch::{arguments, builds, callbacks, commands, handles, lifetimes, memory, notifications, queues};
use crate::write::{complaint, log};
use opencl_sys::CL_OUT_OF_RESOURCES;

/// Finding out where a call comes from takes microseconds, so by default only each thread's first
/// calls of a function get that.
const DETAILED_CALLS: u64 = 256;

#[inline(never)]
pub unsafe fn call(function: &'static Function, arguments: &mut [Word], next: Next) -> Word {
    let session = process::session();
    let thread = session.threads.current();
    let totals = thread.of(function);
    let is_detailed = totals.calls() < DETAILED_CALLS || session.settings.backtraces;
    let mut call = Call::new(function, arguments, next, is_detailed);
    if session.has_extras {
        with_extras(session, &mut call, thread.number);
    } else if function.is_release || handles::admit(session, &mut call) {
        perform(session, &mut call);
    }
    let failed = call.failed();
    totals.add(failed, call.ticks);
    if failed && !call.is_refused {
        complaint::failure(session, &call);
    }
    call.finish()
}

/// The same, with what the variables ask for.
#[cold]
unsafe fn with_extras(session: &'static Session, call: &mut Call, thread: usize) {
    let settings = &session.settings;
    let timed = |call: &mut Call| {
        let start = session.start.elapsed();
        if settings.fault.as_ref().is_some_and(|fault| fault.strikes(call.function.name())) {
            call.refuse(CL_OUT_OF_RESOURCES);
        } else if call.function.is_release || handles::admit(session, call) {
            match settings.times_device {
                true => commands::time(session, call, |call| perform(session, call)),
                false => perform(session, call),
            }
        }
        if let Some(timeline) = &session.timeline {
            timeline.call(call.function.name(), thread, start..session.start.elapsed());
        }
    };
    if settings.logs { log::around(session, call, thread, timed) } else { timed(call) }
}

/// Forwards a release, or a call whose handles are good, and notes what it did.
#[inline(always)]
unsafe fn perform(session: &'static Session, call: &mut Call) {
    match call.function.duty {
        Duty::None | Duty::LooksUp => lifetimes::follow(session, call),
        Duty::Allocates => memory::allocate(session, call),
        Duty::Frees => memory::free(session, call),
        Duty::FreesList => memory::free_list(session, call),
        Duty::MovesRectangle => memory::move_rectangle(session, call),
        Duty::Maps => memory::map(session, call),
        Duty::Unmaps => memory::unmap(session, call),
        Duty::SetsArgument => arguments::set(session, call),
        Duty::SetsPointerArgument => arguments::set_pointer(session, call),
        Duty::Launches => arguments::launch(session, call),
        Duty::Builds => builds::build(session, call),
        Duty::AsksBuild => builds::ask_build(session, call),
        Duty::AsksArgument => builds::ask_argument(session, call),
        Duty::Links => callbacks::build(session, call),
        Duty::SetsEventCallback => callbacks::set_event_callback(session, call),
        Duty::SetsDestructor => callbacks::set_destructor(session, call),
        Duty::RunsOnHost => callbacks::run_on_host(session, call),
        Duty::CreatesContext => notifications::create_context(session, call),
        Duty::CreatesQueue => queues::create(session, call),
        Duty::AsksQueue => queues::ask_queue(session, call),
        Duty::AsksProfile => queues::ask_profile(session, call),
    }
}
