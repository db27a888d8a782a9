//! Turns stacks into names of functions and lines of source.

use crate::state::sites::{Site, Stack};
use std::ffi::c_void;
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::time::Duration;
use std::{process, thread};

/// The crates whose frames say nothing of the program.
const GLUE: [&str; 5] = ["opencl_sys::", "trace_layer::", "core::", "std::", "alloc::"];
/// Their sources, since a function that was inlined may have no more than its last name.
const GLUE_SOURCES: [&str; 2] = ["opencl-sys/src/", "/rustc/"];

/// As in `clCreateBuffer in main (leak.c:12)`.
pub fn site(site: Site) -> String {
    let caller = site.stack.and_then(caller);
    site.function.name().to_owned() + &caller.map_or(String::new(), |caller| format!(" in {caller}"))
}

pub fn caller(stack: &Stack) -> Option<String> {
    frames(stack).next()
}

/// The program's frames, innermost first.
pub fn frames(stack: &Stack) -> impl Iterator<Item = String> {
    let own = module(site as *const () as usize).map(|(_, base)| base);
    let is_own = move |address: &usize| {
        module(*address).is_some_and(|(name, base)| Some(base) == own || name.starts_with("libOpenCL."))
    };
    stack.0.iter().copied().filter(move |address| *address != 0 && !is_own(address)).flat_map(resolve)
}

fn is_glue(function: &str, file: Option<&Path>) -> bool {
    let file = file.map(Path::to_string_lossy).unwrap_or_default();
    GLUE.iter().any(|start| function.trim_start_matches('<').starts_with(start))
        || GLUE_SOURCES.iter().any(|part| file.contains(part))
}

/// One frame for each function of the program's that was inlined at `address`.
fn resolve(address: usize) -> Vec<String> {
    let binary =
        module(address).map_or(format!("{address:#x}"), |(name, base)| format!("{name}+{:#x}", address - base));
    let (mut frames, mut is_known) = (Vec::new(), false);
    let add = |symbol: &backtrace::Symbol| {
        let file = symbol.filename().and_then(Path::file_name).map(|file| file.to_string_lossy());
        let place = file.zip(symbol.lineno()).map_or(binary.clone(), |(file, line)| format!("{file}:{line}"));
        if let Some(name) = symbol.name().map(|name| format!("{name:#}")) {
            is_known = true;
            frames.extend((!is_glue(&name, symbol.filename())).then(|| format!("{name} ({place})")));
        }
    };
    in_turn(|| backtrace::resolve(address as *mut c_void, add));
    if is_known { frames } else { vec![binary] }
}

/// Runs `body` on one thread at a time. A child that was forked during another's turn leaves it out,
/// since the resolver's own lock is then held for good.
fn in_turn(body: impl FnOnce()) {
    static HOLDER: AtomicU32 = AtomicU32::new(0);
    while let Err(holder) = HOLDER.compare_exchange(0, process::id(), SeqCst, SeqCst) {
        if holder != process::id() {
            return;
        }
        thread::sleep(Duration::from_micros(100));
    }
    body();
    HOLDER.store(0, SeqCst);
}

/// The name and the start of the executable or library that `address` is in.
#[cfg(unix)]
fn module(address: usize) -> Option<(String, usize)> {
    // SAFETY: `dladdr` only compares the address, and gives a C string if any.
    unsafe {
        let mut found: libc::Dl_info = std::mem::zeroed();
        if libc::dladdr(address as *const c_void, &mut found) == 0 || found.dli_fname.is_null() {
            return None;
        }
        let path = std::ffi::CStr::from_ptr(found.dli_fname).to_string_lossy();
        Some((path.rsplit('/').next()?.into(), found.dli_fbase.addr()))
    }
}

#[cfg(not(unix))]
fn module(_: usize) -> Option<(String, usize)> {
    None
}
