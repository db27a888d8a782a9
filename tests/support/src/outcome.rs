//! How a child process ended.

use std::fmt;
use std::process::ExitStatus;

/// The exit code of a child whose body panicked, as Rust's own.
pub(crate) const PANIC_CODE: i32 = 101;

/// How a body's process ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// The body returned and the process ended cleanly.
    Passed,
    /// The body panicked.
    Failed,
    /// A signal ended the process; on Windows, an exception with this code.
    Crashed(i32),
    /// Something called `exit` with this code, or a wrapper reported errors with it.
    Exited(i32),
    /// The process was still running at the time limit.
    Hung,
}

impl Status {
    pub(crate) fn of(exit: Option<ExitStatus>, body_ended: bool) -> Self {
        let Some(exit) = exit else { return Self::Hung };
        #[cfg(unix)]
        if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&exit) {
            return Self::Crashed(signal);
        }
        match exit.code().expect("no signal, so a code") {
            0 if body_ended => Self::Passed,
            PANIC_CODE if body_ended => Self::Failed,
            // Windows' exception codes have the top bit set.
            code @ ..0 => Self::Crashed(code),
            code => Self::Exited(code),
        }
    }

    pub(crate) fn encode(self) -> String {
        match self {
            Self::Passed => "passed 0".into(),
            Self::Failed => "failed 0".into(),
            Self::Crashed(signal) => format!("crashed {signal}"),
            Self::Exited(code) => format!("exited {code}"),
            Self::Hung => "hung 0".into(),
        }
    }

    pub(crate) fn decode(text: &str) -> Option<Self> {
        let number = text.split_once(' ')?.1.parse().ok()?;
        [Self::Passed, Self::Failed, Self::Crashed(number), Self::Exited(number), Self::Hung]
            .into_iter()
            .find(|status| status.encode() == text)
    }
}

/// How a body's process ended, and what it printed.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// How it ended.
    pub status: Status,
    /// Its standard output and standard error, interleaved.
    pub output: String,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.status {
            Status::Passed => write!(f, "passed"),
            Status::Failed => write!(f, "failed"),
            Status::Crashed(signal) => write!(f, "crashed with signal {signal}"),
            Status::Exited(code) => write!(f, "exited with code {code}"),
            Status::Hung => write!(f, "hung"),
        }?;
        self.output.trim().lines().try_for_each(|line| write!(f, "\n  | {line}"))
    }
}
