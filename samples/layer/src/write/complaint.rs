//! The line for a call that was refused, or that failed.

use super::log;
use crate::call::Call;
use crate::driver;
use crate::explain::{self, places};
use crate::state::Session;
use crate::state::sites::Stack;
use opencl_sys::facts::Effect;
use opencl_sys::*;

/// For each function and status, so that a mistake in a loop does not bury the rest.
const MOST_LINES: usize = 100;

/// Says `cause`, and makes the call fail unless the user has turned that off. True if it did.
#[cold]
pub fn refuse(session: &Session, call: &mut Call, status: cl_int, cause: String) -> bool {
    let refuses = session.settings.refuses;
    if let Some(number) = count(session, call, status) {
        let verdict = if refuses { "refused with" } else { "should be refused with" };
        say(
            session,
            number,
            format!("{} {verdict} {}: {cause}", call.function.name(), names::status.show(status)),
            &[],
        );
    }
    call.is_doubted = true;
    if refuses {
        call.refuse(status);
    }
    refuses
}

/// For a call that the driver failed.
#[cold]
pub unsafe fn failure(session: &Session, call: &Call) {
    let Some(number) = (!is_probe(call) && !releases_null(call)).then(|| count(session, call, call.status)).flatten()
    else {
        return;
    };
    // With a bad handle let through, the layer's own queries could crash.
    let is_safe = !call.is_doubted;
    let (causes, log) = if is_safe {
        driver::quietly(|| (explain::causes(session, call), explain::logs(call)))
    } else {
        Default::default()
    };
    let status = match call.status {
        CL_SUCCESS => "returned null".into(),
        status => format!("failed with {}", names::status.show(status)),
    };
    let line = match causes.is_empty() {
        true => format!("{} {status}: it was given {}", call.function.name(), log::arguments(session, call)),
        false => format!("{} {status}: {}", call.function.name(), causes.join("; ")),
    };
    say(session, number, line, &log);
}

/// Whether failing is how the program learns what is supported.
fn is_probe(call: &Call) -> bool {
    match call.function.name() {
        "clCreateContextFromType" => {
            matches!(
                call.status,
                CL_DEVICE_NOT_FOUND | CL_DEVICE_NOT_AVAILABLE | CL_INVALID_PLATFORM | CL_INVALID_DEVICE_TYPE
            )
        }
        name => name.starts_with("clGet") || name.starts_with("clIcd"),
    }
}

/// Programs such as ffmpeg clean up that way on purpose, as with `free`.
fn releases_null(call: &Call) -> bool {
    call.function.facts.effect == Effect::Releases && call.number(0) == 0
}

/// Which complaint of its sort this is, unless there have been too many.
fn count(session: &Session, call: &Call, status: cl_int) -> Option<usize> {
    let mut complaints = session.complaints.lock();
    let number = complaints.entry((call.function.number, status)).or_default();
    *number = number.saturating_add(1);
    (*number <= MOST_LINES).then_some(*number)
}

fn say(session: &Session, number: usize, mut line: String, log: &[String]) {
    let stack = Stack::current(session.settings.backtraces);
    line.extend(places::caller(&stack).map(|caller| format!("; called in {caller}")));
    let mut lines = vec![line];
    lines.extend(log.iter().map(|line| format!("  | {line}")));
    if session.settings.backtraces {
        lines.extend(backtrace(&stack));
    }
    if number == MOST_LINES {
        lines.push(format!("  that is {MOST_LINES} of this function and status; the rest are only counted"));
    }
    session.output.say_all(&lines);
}

pub fn backtrace(stack: &Stack) -> impl Iterator<Item = String> {
    places::frames(stack).map(|frame| format!("    in {frame}"))
}
