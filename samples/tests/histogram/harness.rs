//! Writing inputs, running the program, and the definition of a histogram.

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
    pub edges: Vec<f32>,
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
        assert!(
            run.code == Some(0) && run.stderr.is_empty(),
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
            edges: edges.map(|edge| edge.parse().unwrap()).collect(),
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

pub fn even_edges(min: f64, max: f64, bins: usize) -> Vec<f32> {
    (0..=bins).map(|i| (min + (max - min) * i as f64 / bins as f64) as f32).collect()
}

/// The definition, by a method that the program does not use: sort, then walk along the edges.
pub fn expected_counts(edges: &[f32], values: &[f32]) -> Vec<u64> {
    let mut sorted: Vec<f32> = values.iter().copied().filter(|value| !value.is_nan()).collect();
    sorted.sort_unstable_by(f32::total_cmp);
    let mut rest = sorted.into_iter().peekable();
    let take_below = |&edge: &f32| std::iter::from_fn(|| rest.next_if(|&value| value < edge)).count() as u64;
    edges.iter().map(take_below).collect::<Vec<_>>().split_off(1)
}
