//! Timing each case and its peers.

use super::cases::{Clock, Row};
use super::{Device, Tools};
use anyhow::{Context, Result, ensure};
use std::time::Instant;
use xshell::Cmd;

/// Times are in milliseconds.
pub struct Outcome {
    pub row: &'static Row,
    pub dtype: &'static str,
    pub data: &'static str,
    pub edges: &'static str,
    pub ours: f64,
    pub fastest_peer: Option<f64>,
    /// A kernel that only reads the input, on a GPU.
    pub read: Option<f64>,
}

/// Measures every case of `rows`, and names each on standard error.
pub fn all(tools: &Tools, device: Device, rows: &[&'static Row], length: u64) -> Result<Vec<Outcome>> {
    let mut cases = Vec::new();
    for row in rows {
        for (dtype, data) in row.types.split(' ').flat_map(|dtype| row.data.split(' ').map(move |data| (dtype, data))) {
            let case = |edges| Outcome { row, dtype, data, edges, ours: 0.0, fastest_peer: None, read: None };
            cases.extend(row.edges.split(' ').map(case));
        }
    }

    // An input is slow to make, so all the cases that share one go together.
    let mut waiting = Vec::from_iter(&mut cases);
    let mut first_file = None;
    while let Some(&&mut Outcome { row, dtype, data, .. }) = waiting.first() {
        let mut sharing: Vec<_>;
        (sharing, waiting) =
            waiting.into_iter().partition(|case| (case.row.clock, case.dtype, case.data) == (row.clock, dtype, data));
        let bits: u64 = dtype.trim_start_matches(char::is_alphabetic).parse()?;
        let length = match row.clock {
            Clock::Program(length) => length,
            Clock::File if device == Device::Gpu => length * 32 / bits,
            _ => length,
        };
        let edges = Vec::from_iter(sharing.iter().map(|case| case.edges));
        tools.make_inputs(data, dtype, length, &edges)?;
        let peers = match (row.clock, device) {
            (Clock::Kernel, Device::Gpu) => tools.cub()?.map(|cub| cub.arg(dtype)),
            (Clock::Kernel, Device::Cpu) => Some(tools.python("libraries.py").arg("memory")),
            (Clock::File, Device::Cpu) => Some(tools.python("libraries.py").arg("file")),
            _ => None,
        };
        let peers = peers.map(|peers| peers.args(&edges).read()).transpose()?.unwrap_or_default();

        for case in &mut sharing {
            match row.clock {
                Clock::Program(_) => whole_program(tools, device, case)?,
                _ => beside_peers(tools, device, case, &peers)?,
            }
            if (row.clock, device) == (Clock::File, Device::Gpu) {
                case.fastest_peer = Some(*first_file.get_or_insert(case.ours));
            }
            eprintln!("{case}");
        }
    }
    Ok(cases)
}

/// `peers` has lines of `EDGES NAME NUMBER`.
fn beside_peers(tools: &Tools, device: Device, case: &mut Outcome, peers: &str) -> Result<()> {
    let run = tools.histogram(device, &["--input=values.npy", &format!("--edges={}.npy", case.edges), "--repeat=7"])?;
    case.ours = run.milliseconds(if case.row.clock == Clock::File { "total time" } else { "kernel time" })?;
    for line in peers.lines().filter_map(|line| line.strip_prefix(case.edges)?.strip_prefix(' ')) {
        match line.split_once(' ').context("a peer's line is cut short")? {
            ("checksum", sum) => ensure!(sum.parse() == Ok(run.checksum()?), "{}: the counts differ", case.name()),
            ("read", time) => case.read = Some(time.parse()?),
            (_, time) => case.fastest_peer = Some(case.fastest_peer.unwrap_or(f64::MAX).min(time.parse()?)),
        }
    }
    Ok(())
}

fn whole_program(tools: &Tools, device: Device, case: &mut Outcome) -> Result<()> {
    case.ours =
        median_of_three(&tools.binary("histogram").args([device.option(), "--input=values.npy", "--csv", "-q"]))?;
    case.fastest_peer = Some(median_of_three(&tools.python("whole_program.py").arg("values.npy"))?);
    Ok(())
}

fn median_of_three(command: &Cmd) -> Result<f64> {
    let mut times = [0.0; 3];
    for time in &mut times {
        let began = Instant::now();
        command.read()?;
        *time = began.elapsed().as_secs_f64() * 1e3;
    }
    times.sort_by(f64::total_cmp);
    Ok(times[1])
}

impl Outcome {
    pub fn name(&self) -> String {
        format!("{}, {}, {}", self.dtype, self.data, self.edges)
    }

    pub fn times_peer(&self) -> Option<f64> {
        self.fastest_peer.map(|peer| peer / self.ours)
    }

    pub fn part_of_read(&self) -> Option<f64> {
        self.read.map(|read| read / self.ours)
    }
}

/// One line with tabs: the title, the case, and the three times. chart.py reads these.
impl std::fmt::Display for Outcome {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [peer, read] = [self.fastest_peer, self.read].map(|time| time.unwrap_or(f64::NAN));
        write!(f, "{}\t{}\t{:.4}\t{peer:.4}\t{read:.4}", self.row.title, self.name(), self.ours)
    }
}
