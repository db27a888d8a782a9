//! Times and counts calls, and writes the log and the report.

use crate::call::{Argument, Call, Returned};
use crate::objects::{Count, Object, Objects};
use crate::settings::SETTINGS;
use opencl_sys::{CL_OUT_OF_RESOURCES, cl_int};
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

#[derive(Default)]
struct Trace {
    functions: BTreeMap<&'static str, Totals>,
    objects: Objects,
}

#[derive(Default)]
struct Totals {
    calls: u64,
    failures: u64,
    time: Duration,
}

/// There is a trace from the layer's initialisation until its report.
fn trace() -> MutexGuard<'static, Option<Trace>> {
    static TRACE: Mutex<Option<Trace>> = Mutex::new(None);
    TRACE.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn start() {
    trace().get_or_insert_default();
}

/// Writes a whole line at once. Unlike `eprintln!`, it survives a closed standard error.
pub fn say(line: fmt::Arguments) {
    io::stderr().write_all(format!("trace-layer: {line}\n").as_bytes()).ok();
}

/// Makes a call through `next`, which returns the result and what went to `errcode_ret`.
///
/// # Safety
///
/// `arguments` are those that `next` passes.
pub unsafe fn call<R: Returned>(
    function: &'static str,
    arguments: &[Argument],
    result_type: &'static str,
    next: impl FnOnce() -> (R, Option<cl_int>),
) -> (R, Option<cl_int>) {
    let must_fail = SETTINGS.fault.as_ref().is_some_and(|fault| fault.strikes(function));
    // No lock is held meanwhile: the call may block, or run a callback that calls OpenCL.
    let start = Instant::now();
    let (result, errcode) = match must_fail {
        true => (R::failure(CL_OUT_OF_RESOURCES), Some(CL_OUT_OF_RESOURCES)),
        false => next(),
    };
    let time = start.elapsed();
    let status = result.status().or(errcode);
    // SAFETY: it has just returned.
    unsafe { note(&Call { function, arguments, result_type, result: result.into(), status }, time) };
    (result, errcode)
}

unsafe fn note(call: &Call, time: Duration) {
    if let Some(trace) = trace().as_mut() {
        let totals = trace.functions.entry(call.function).or_default();
        totals.calls += 1;
        totals.failures += u64::from(call.failed());
        totals.time += time;
        // SAFETY: the caller's promise.
        unsafe { trace.objects.follow(call) };
    }
    if SETTINGS.logs {
        say(format_args!("{call}"));
    }
}

/// Writes the report, the first time that it is called.
pub extern "C" fn report() {
    let Some(Trace { functions, objects }) = trace().take() else {
        return;
    };
    let mut functions = Vec::from_iter(functions);
    functions.sort_by_key(|(_, totals)| Reverse(totals.time));
    say(format_args!("{:>9} {:>9} {:>12}  function", "calls", "failures", "ms"));
    for (function, Totals { calls, failures, time }) in functions {
        say(format_args!("{calls:>9} {failures:>9} {:>12.3}  {function}", time.as_secs_f64() * 1e3));
    }
    let live = objects.0.values().filter(|count| count.references > 0);
    say(format_args!("live objects: {}", live.count()));
    for (Object { kind, address }, Count { references, origin }) in objects.0 {
        match references {
            1.. => say(format_args!("never released: {kind} {address:#x} from {origin}, references: {references}")),
            _ => say(format_args!("released more often than seen acquired: {kind} {address:#x} by {origin}")),
        }
    }
}
