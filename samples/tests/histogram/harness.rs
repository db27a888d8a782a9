//! Writing inputs and running the program.

use std::fs;
use std::process::Command;

use tempfile::TempDir;
use test_support::{Setup, binary};

/// A folder for input files, in which the program runs.
pub struct Bench {
    pub setup: Setup,
    folder: TempDir,
}

#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

#[derive(Debug, PartialEq)]
pub struct Histogram {
    pub edges: Vec<String>,
    pub counts: Vec<u64>,
}

impl Bench {
    pub fn on(setup: Setup) -> Self {
        Self { setup, folder: TempDir::new().unwrap() }
    }

    pub fn any_device() -> Option<Self> {
        Setup::any_device().map(Self::on)
    }

    pub fn write(&self, name: &str, bytes: &[u8]) {
        fs::write(self.folder.path().join(name), bytes).unwrap();
    }

    pub fn write_floats(&self, name: &str, values: &[f32]) {
        let bytes: Vec<u8> = values.iter().flat_map(|value| value.to_le_bytes()).collect();
        self.write(name, &npy("<f4", &format!("({},)", values.len()), &bytes));
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.setup.command(binary("histogram"));
        command.args(arguments.split_whitespace()).current_dir(self.folder.path());
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        let output = self.command(arguments).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// The program's own verification is on, and nothing may appear on standard error, which is
    /// where Oclgrind reports races and bad accesses.
    pub fn csv(&self, arguments: &str) -> Histogram {
        let run = self.run(&format!("{arguments} --csv --quiet"));
        // Mesa 22.3 says this of arguments that are the same for every work-item.
        let is_harmless = |line: &str| line.starts_with("MESA: warning: Treating load_kernel_arg in control flow");
        assert!(
            run.code == Some(0) && run.stderr.lines().all(is_harmless),
            "{}: {arguments}: {:?}\n{}",
            self.setup,
            run.code,
            run.stderr
        );
        let mut lines = run.stdout.lines();
        assert_eq!(lines.next(), Some("lower,upper,count"));
        let rows: Vec<Vec<&str>> = lines.map(|line| line.split(',').collect()).collect();
        assert!(rows.windows(2).all(|pair| pair[0][1] == pair[1][0]), "a bin starts where the last ends");
        let edges = [rows[0][0]].into_iter().chain(rows.iter().map(|row| row[1]));
        Histogram {
            edges: edges.map(String::from).collect(),
            counts: rows.iter().map(|row| row[2].parse().unwrap()).collect(),
        }
    }
}

/// A file in format 1.0 and C order.
pub fn npy(descr: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    npy_with(1, &format!("{{'descr': '{descr}', 'fortran_order': False, 'shape': {shape}, }}"), data)
}

pub fn npy_with(version: u8, header: &str, data: &[u8]) -> Vec<u8> {
    let size_bytes = if version == 1 { 2 } else { 4 };
    let size = (8 + size_bytes + header.len() + 1).next_multiple_of(64) - 8 - size_bytes;
    let text = format!("{header:0$}\n", size - 1);
    [b"\x93NUMPY", &[version, 0][..], &size.to_le_bytes()[..size_bytes], text.as_bytes(), data].concat()
}
