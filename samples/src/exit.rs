//! From the command line to the exit status.

use std::fmt;
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;

/// An error in what the user asked for, which exits with status 2.
#[derive(Debug)]
pub struct WrongUsage(pub String);

impl fmt::Display for WrongUsage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for WrongUsage {}

/// Parses the command line and runs `sample`. The status is 0, 1 for a failure, or 2 for wrong usage.
pub fn run<Options: clap::Parser>(sample: impl FnOnce(Options) -> Result<()>) -> ExitCode {
    let outcome = match Options::try_parse() {
        Ok(options) => sample(options),
        Err(help) if !help.use_stderr() => help.print().map_err(Into::into),
        Err(error) => Err(WrongUsage(one_line(&error)).into()),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if reader_has_left(&error) => ExitCode::SUCCESS,
        Err(error) => {
            tell(format_args!("error: {error:#}"));
            ExitCode::from(if error.is::<WrongUsage>() { 2 } else { 1 })
        }
    }
}

/// Like `eprintln!`, which would panic if standard error were closed.
pub(crate) fn tell(line: impl fmt::Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// The first paragraph of clap's message names the cause; the rest repeats the usage.
fn one_line(error: &clap::Error) -> String {
    let message = error.to_string();
    let cause = message.trim_start_matches("error:").lines().map(str::trim);
    cause.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
}

/// As in `histogram --csv | head`, which is no failure.
fn reader_has_left(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
