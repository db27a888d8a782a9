//! Where the layer's lines go.

use std::fs::File;
use std::io::Write;
use std::path::Path;

/// A file, or else standard error.
pub struct Output(Option<File>);

impl Output {
    pub fn open(path: Option<&Path>, problems: &mut Vec<String>) -> Self {
        Self(path.and_then(|path| {
            let file = File::options().create(true).append(true).open(path);
            file.map_err(|error| problems.push(format!("ignoring TRACE_LAYER_FILE={}: {error}", path.display()))).ok()
        }))
    }

    pub fn say(&self, line: &str) {
        self.say_all(&[line]);
    }

    /// Writes at once and with no buffer, so that threads do not mix and a crash loses nothing.
    /// Whatever text a line holds, it stays one line.
    pub fn say_all(&self, lines: &[impl AsRef<str>]) {
        let mut text = String::new();
        for line in lines {
            text.push_str("trace-layer: ");
            for letter in line.as_ref().chars() {
                match (letter.is_control() && letter != '\t') || matches!(letter, '\u{2028}' | '\u{2029}') {
                    true => text.extend(letter.escape_default()),
                    false => text.push(letter),
                }
            }
            text.push('\n');
        }
        // There is nobody to tell if this fails.
        let _ = match self.0.as_ref() {
            Some(mut file) => file.write_all(text.as_bytes()),
            None => standard_error().write_all(text.as_bytes()),
        };
    }
}

/// `io::stderr` has a lock, which a forked child could inherit.
#[cfg(unix)]
fn standard_error() -> std::mem::ManuallyDrop<File> {
    // SAFETY: it is only written to, and never closed.
    std::mem::ManuallyDrop::new(unsafe { std::os::fd::FromRawFd::from_raw_fd(libc::STDERR_FILENO) })
}

#[cfg(not(unix))]
use std::io::stderr as standard_error;
