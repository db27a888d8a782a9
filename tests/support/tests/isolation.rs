//! The harness must tell a pass from every other ending, or no test built on it means anything.

use std::time::Duration;
use std::{env, panic, process, thread};
use test_support::{Runtime, Setup, Status, has_program, on_each, with_each_loader};

#[test]
fn tells_the_endings_apart() {
    let setup = Setup::new();
    assert_eq!(setup.outcome(|| {}).status, Status::Passed);

    let failed = setup.outcome(|| panic!("the reason"));
    assert_eq!(failed.status, Status::Failed);
    assert!(failed.output.contains("the reason"), "{failed}");

    assert_eq!(setup.outcome(|| process::exit(0)).status, Status::Exited(0));
    assert_eq!(setup.outcome(|| process::exit(101)).status, Status::Exited(101));
    assert!(matches!(setup.outcome(|| process::abort()).status, Status::Crashed(_)));

    let hasty = setup.time_limit(Duration::from_millis(200));
    assert_eq!(hasty.outcome(|| thread::sleep(Duration::MAX)).status, Status::Hung);
}

#[test]
fn reports_the_setup_that_failed_and_no_other() {
    let setups = ["good", "bad", "fine"].map(|value| Setup::new().env("KIND", value));
    let result = panic::catch_unwind(|| {
        on_each(setups, |setup| {
            assert_eq!(env::var_os("KIND").as_deref(), setup.var("KIND"));
            assert_ne!(env::var("KIND").unwrap(), "bad");
        })
    });
    let message = *result.unwrap_err().downcast::<String>().unwrap();
    assert!(message.contains("KIND=bad: failed"), "{message}");
    assert!(!message.contains("KIND=good") && !message.contains("KIND=fine"), "{message}");
}

#[test]
#[cfg(unix)]
fn starts_the_body_through_a_wrapper() {
    Setup::new().wrapper(["env", "WRAPPED=yes"]).run(|| assert_eq!(env::var("WRAPPED").unwrap(), "yes"));
}

#[test]
fn each_setup_shows_its_runtime_alone() {
    if !has_program("clinfo") {
        return;
    }
    for setup in with_each_loader(Setup::each(Runtime::ALL)) {
        let expected = match setup.runtimes[0] {
            Runtime::Pocl | Runtime::Pocl7 => "Portable Computing Language",
            Runtime::Intel => "Intel",
            Runtime::Oclgrind => "Oclgrind",
            Runtime::Clover => "Clover",
            Runtime::Rusticl => "rusticl",
            Runtime::Nvidia => "NVIDIA",
        };
        let list = String::from_utf8(setup.output("clinfo", ["--list"]).stdout).unwrap();
        assert_eq!(list.matches("Platform #").count(), 1, "{setup}: {list}");
        assert!(list.contains(expected) && list.contains("Device #0"), "{setup}: {list}");
    }
    assert_eq!(Setup::new().output("clinfo", ["--list"]).stdout, b"");
}
