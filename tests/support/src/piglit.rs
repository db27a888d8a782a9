//! piglit's tests of the OpenCL API, from Debian's package: C programs that were written elsewhere.

use crate::{Setup, require};
use std::collections::BTreeMap;
use std::env::consts::ARCH;
use std::fs;
use std::path::{Path, PathBuf};

/// How a test or a subtest ended, from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// The process ended before it gave one, or abnormally afterwards.
    Crash,
    /// `fail`.
    Fail,
    /// `warn` or `skip`.
    Neither,
    /// `pass`.
    Pass,
}

/// One run of one test.
#[derive(Debug)]
pub struct Run {
    /// Of the whole test.
    pub verdict: Verdict,
    /// Each subtest's, once for each device that it ran on.
    subtests: BTreeMap<String, Vec<Verdict>>,
    /// What the process wrote to standard error.
    pub stderr: String,
}

/// The `cl-api` programs. There are none if piglit is missing, under the rule of [`require`].
pub fn api_tests() -> Vec<PathBuf> {
    let folder = fs::read_dir(format!("/usr/lib/{ARCH}-linux-gnu/piglit/bin"));
    let files = folder.into_iter().flatten().map(|file| file.expect("piglit's folder"));
    let is_api_test = |file: &fs::DirEntry| file.file_name().to_string_lossy().starts_with("cl-api-");
    let mut tests: Vec<_> = files.filter(is_api_test).map(|file| file.path()).collect();
    require("piglit", !tests.is_empty());
    tests.sort();
    tests
}

impl Run {
    /// Runs `test` on every device of `setup`.
    pub fn of(test: &Path, setup: &Setup) -> Self {
        let output = setup.output_of(&mut setup.command(test));
        let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
        let mut run = Self { verdict: Verdict::Crash, subtests: BTreeMap::new(), stderr };
        for line in String::from_utf8_lossy(&output.stdout).lines() {
            match line.split('"').collect::<Vec<_>>()[..] {
                ["PIGLIT: {", "result", _, word, _] if output.status.code().is_some() => run.verdict = verdict(word),
                ["PIGLIT: {", "subtest", _, name, _, word, _] => {
                    run.subtests.entry(name.into()).or_default().push(verdict(word));
                }
                _ => {}
            }
        }
        run
    }

    /// Whether the test ended worse than in `other`, or one of its subtests passed less often.
    pub fn is_worse_than(&self, other: &Self) -> bool {
        self.verdict < other.verdict || other.subtests.keys().any(|name| self.passes(name) < other.passes(name))
    }

    fn passes(&self, subtest: &str) -> usize {
        self.subtests.get(subtest).into_iter().flatten().filter(|verdict| **verdict == Verdict::Pass).count()
    }
}

fn verdict(word: &str) -> Verdict {
    match word {
        "pass" => Verdict::Pass,
        "warn" | "skip" => Verdict::Neither,
        _ => Verdict::Fail,
    }
}
