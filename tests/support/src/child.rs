//! Runs a test's body, or a program, in a child process with a time limit.
//!
//! Parent and child share a folder with files for each body that the test has reached, in order.
//! The child skips the bodies that have a status there and runs the first that has none.

use crate::outcome::PANIC_CODE;
use crate::{Outcome, Setup, Status};
use std::cell::Cell;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::process::{self, Command, ExitStatus, Output, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};
use tempfile::TempDir;

/// Set in a child, to the shared folder.
const CHILD_VARIABLE: &str = "OPENCL_TEST_CHILD";

thread_local! {
    static FOLDER: TempDir = TempDir::new().expect("a temporary folder");
    static BODIES_REACHED: Cell<usize> = const { Cell::new(0) };
}

/// Runs `body` in a fresh process for each of `setups`, then fails if any did not pass.
#[track_caller]
pub fn on_each(setups: impl IntoIterator<Item = Setup>, mut body: impl FnMut(&Setup)) {
    let mut failures = Vec::new();
    for setup in setups {
        let outcome = setup.outcome(|| body(&setup));
        if outcome.status != Status::Passed {
            failures.push(format!("{setup}: {outcome}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

impl Setup {
    /// Runs `body` in a fresh process, and fails unless it passes.
    #[track_caller]
    pub fn run(&self, body: impl FnOnce()) {
        let outcome = self.outcome(body);
        assert!(outcome.status == Status::Passed, "{self}: {outcome}");
    }

    /// Runs `body` in a fresh process, and tells how that ended.
    pub fn outcome(&self, body: impl FnOnce()) -> Outcome {
        let index = BODIES_REACHED.replace(BODIES_REACHED.get() + 1);
        let inherited = env::var_os(CHILD_VARIABLE).map(PathBuf::from);
        let is_child = inherited.is_some();
        let folder = inherited.unwrap_or_else(|| FOLDER.with(|folder| folder.path().into()));
        let files = BodyFiles::new(&folder, index);
        if !is_child {
            self.start_child(&folder, &files).unwrap_or_else(|error| panic!("cannot start a child on {self}: {error}"));
        } else if !files.status.exists() {
            assert!(files.output.exists(), "a body cannot run another body");
            run_and_exit(body, &files);
        }
        files.read().expect("the child's outcome")
    }

    /// Runs `program` with `arguments` to its end, and fails if it hangs.
    #[track_caller]
    pub fn output(&self, program: impl AsRef<OsStr>, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Output {
        self.output_of(self.command(program).args(arguments))
    }

    /// Runs a [`command`](Self::command) to its end, and fails if it hangs.
    #[track_caller]
    pub fn output_of(&self, command: &mut Command) -> Output {
        let mut run = || -> io::Result<_> {
            let folder = TempDir::new()?;
            let [stdout, stderr] = ["stdout", "stderr"].map(|name| folder.path().join(name));
            command.stdout(File::create(&stdout)?).stderr(File::create(&stderr)?);
            let exit = wait(command, self.time_limit)?;
            Ok((exit, fs::read(stdout)?, fs::read(stderr)?))
        };
        match run() {
            Ok((Some(status), stdout, stderr)) => Output { status, stdout, stderr },
            Ok((None, stdout, stderr)) => {
                let output = String::from_utf8_lossy(&[stdout, stderr].concat()).into_owned();
                panic!("{command:?} on {self}: {}", Outcome { status: Status::Hung, output })
            }
            Err(error) => panic!("cannot run {command:?}: {error}"),
        }
    }

    fn start_child(&self, folder: &Path, files: &BodyFiles) -> io::Result<()> {
        let thread = thread::current();
        let test = thread.name().expect("bodies start from the thread of a #[test]");
        let runner = env::var_os("OPENCL_TEST_RUNNER");
        let mut words = runner.into_iter().chain([env::current_exe()?.into()]);
        let mut command = self.command(words.next().expect("the executable at least"));
        let output = File::options().create(true).append(true).open(&files.output)?;
        command
            .args(words)
            .args([test, "--exact", "--include-ignored", "--nocapture", "--quiet"])
            .env(CHILD_VARIABLE, folder)
            .stdout(output.try_clone()?)
            .stderr(output);
        let exit = wait(&mut command, self.time_limit)?;
        fs::write(&files.status, Status::of(exit, files.ended.exists()).encode())
    }
}

struct BodyFiles {
    output: PathBuf,
    /// Tells the end of the body from a driver's call to `exit`.
    ended: PathBuf,
    status: PathBuf,
}

impl BodyFiles {
    fn new(folder: &Path, index: usize) -> Self {
        let file = |kind| folder.join(format!("{index}.{kind}"));
        Self { output: file("output"), ended: file("ended"), status: file("status") }
    }

    fn read(&self) -> io::Result<Outcome> {
        let status = Status::decode(&fs::read_to_string(&self.status)?);
        Ok(Outcome {
            status: status.ok_or(io::ErrorKind::InvalidData)?,
            output: String::from_utf8_lossy(&fs::read(&self.output)?).into_owned(),
        })
    }
}

fn run_and_exit(body: impl FnOnce(), files: &BodyFiles) -> ! {
    let result = panic::catch_unwind(AssertUnwindSafe(body));
    File::create(&files.ended).expect("marking the end of the body");
    process::exit(if result.is_ok() { 0 } else { PANIC_CODE })
}

/// Runs `command`; `None` means that it was killed at the time limit.
fn wait(command: &mut Command, limit: Duration) -> io::Result<Option<ExitStatus>> {
    let mut child = command.stdin(Stdio::null()).spawn()?;
    let start = Instant::now();
    while start.elapsed() < limit {
        if let Some(exit) = child.try_wait()? {
            return Ok(Some(exit));
        }
        thread::sleep(Duration::from_millis(2));
    }
    child.kill()?;
    child.wait()?;
    Ok(None)
}
