//! What happens when something that a test needs is not installed.

use std::collections::BTreeSet;
use std::env;
use std::io::{self, Write};
use std::sync::Mutex;

/// Returns `present`. If it is false, a strict run fails, and any other says once that the tests
/// which need `what` are left out.
#[track_caller]
pub fn require(what: &str, present: bool) -> bool {
    static REPORTED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if !present {
        let advice = format!("tests need {what}; `cargo xtask test --all` installs what it can");
        assert!(!is_strict(), "missing: {advice}");
        if REPORTED.lock().unwrap().insert(what.to_owned()) {
            // Not eprintln: the test harness hides that when the test passes.
            let _ = writeln!(io::stderr(), "left out: some {advice}");
        }
    }
    present
}

/// Whether `program` is on the `PATH`, under the rule of [`require`].
#[track_caller]
pub fn has_program(program: &str) -> bool {
    require(program, which::which(program).is_ok())
}

/// Whether nothing may be left out: as `OPENCL_TEST_STRICT` says, and without that as `CI` says.
pub fn is_strict() -> bool {
    let value = env::var("OPENCL_TEST_STRICT").or_else(|_| env::var("CI"));
    value.is_ok_and(|value| !matches!(value.as_str(), "" | "0" | "false"))
}

/// Whether the list in `variable` has `name`, or `None` when there is no list.
pub(crate) fn listed(variable: &str, name: &str, known: &[&str]) -> Option<bool> {
    let list = env::var(variable).ok()?;
    let names: Vec<_> = list.split(',').map(str::trim).collect();
    for listed in &names {
        assert!(
            *listed == "none" || known.contains(listed),
            "{variable} names {listed:?}, which is not `none` or one of {known:?}"
        );
    }
    Some(names.contains(&name))
}
