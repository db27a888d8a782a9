//! Kernel time for each kind of data, kind of edges and number of bins.

use super::{Device, Tools};
use crate::bench::table;
use anyhow::{Context, Result, ensure};
use std::path::{self, Path};

pub struct Grid {
    cpu_length: u64,
    gpu_length: u64,
    range: [f64; 2],
    data: &'static [&'static str],
    bins: &'static [usize],
}

pub const TUNED: Grid = Grid {
    cpu_length: 1 << 24,
    gpu_length: 1 << 28,
    range: [-100.0, 100.0],
    data: &["uniform", "normal", "constant", "sorted"],
    bins: &[100, 1024, 10_000, 65_536, 1_000_000],
};

pub const OTHERS: Grid = Grid {
    cpu_length: 13_000_027,
    gpu_length: 210_000_011,
    range: [-17.3, 941.9],
    data: &["exponential", "two-peaks", "heavy-tailed", "wave", "256-levels", "half-constant"],
    bins: &[600, 7000, 20_000, 150_000],
};

/// Times are in milliseconds.
pub struct Cell {
    data: &'static str,
    edges: &'static str,
    bins: usize,
    ours: f64,
    fastest_peer: Option<f64>,
    /// A kernel that only reads the input, on a GPU.
    read: Option<f64>,
}

impl Grid {
    /// Measures every cell and prints the table.
    pub fn measure(&self, tools: &Tools, device: Device) -> Result<Vec<Cell>> {
        let length = if device == Device::Gpu { self.gpu_length } else { self.cpu_length };
        let mut cells = Vec::new();
        for data in self.data {
            // Log-spaced edges get the magnitudes of the values, and so an input of their own.
            for kinds in [&["even", "random"][..], &["log"]] {
                eprintln!("Measuring {data} data with {} edges", kinds.join(" and "));
                let cases = kinds.iter().flat_map(|&kind| self.bins.iter().map(move |&bins| (kind, bins)));
                let names: Vec<_> = cases.clone().map(|(kind, bins)| format!("{kind}-{bins}")).collect();
                tools.make_inputs(data, length, self.range, &names)?;
                let peers = tools.peers(device)?.map(|peers| peers.arg(".").args(&names).read()).transpose()?;
                for ((edges, bins), name) in cases.zip(&names) {
                    let edge_file = format!("--edges={name}.npy");
                    let run = tools.histogram(device, &["--input=values.npy", &edge_file, "--repeat=7"])?;
                    let ours = run.milliseconds("kernel time")?;
                    let mut cell = Cell { data, edges, bins, ours, fastest_peer: None, read: None };
                    let lines = peers.iter().flat_map(|lines| lines.lines());
                    for line in lines.filter_map(|line| line.strip_prefix(name)?.strip_prefix(' ')) {
                        match line.split_once(' ').context("a peer's line is cut short")? {
                            ("checksum", sum) => {
                                ensure!(sum.parse() == Ok(run.checksum()?), "{data}, {name}: the peer's counts differ")
                            }
                            ("read", time) => cell.read = Some(time.parse()?),
                            (_, time) => {
                                cell.fastest_peer = Some(cell.fastest_peer.unwrap_or(f64::MAX).min(time.parse()?))
                            }
                        }
                    }
                    cells.push(cell);
                }
            }
        }
        self.print(&cells, device, length);
        Ok(cells)
    }

    fn print(&self, cells: &[Cell], device: Device, length: u64) {
        let [low, high] = self.range;
        print!("{length} values over [{low}, {high}).");
        if let Some(read) = cells.iter().filter_map(|cell| cell.read).reduce(f64::min) {
            print!(" A kernel that only reads them takes {read:.3} ms.");
        }
        println!("\n");
        let columns: Vec<_> = self.bins.iter().map(|bins| format!("{bins} bins")).collect();
        let header: Vec<_> = ["Data", "Edges"].into_iter().chain(columns.iter().map(String::as_str)).collect();
        let row = |cells: &[Cell]| {
            let labels = [cells[0].data, cells[0].edges].map(String::from);
            labels.into_iter().chain(cells.iter().map(|cell| cell.text(device))).collect()
        };
        table::print(&header, cells.chunks(self.bins.len()).map(row));
    }
}

impl Cell {
    /// The longest time that meets every target for this cell.
    fn target(&self, peer: f64) -> f64 {
        let few_bins = self.bins <= 10_000;
        let Some(read) = self.read else {
            return peer / if few_bins { 4.0 } else { 2.0 };
        };
        let against_cub = if peer <= 2.2 * read { peer } else { peer / 2.0 };
        if few_bins && self.edges == "even" { against_cub.min(read / 0.9) } else { against_cub }
    }

    fn text(&self, device: Device) -> String {
        let decimals = if device == Device::Gpu { 3 } else { 1 };
        let ours = format!("{:.decimals$}", self.ours);
        let Some(peer) = self.fastest_peer else {
            return ours;
        };
        let ratio = peer / self.ours;
        let ratio = format!("{ratio:.*}×", if ratio < 3.0 { 2 } else { usize::from(ratio < 10.0) });
        match self.target(peer) {
            target if self.ours <= target => format!("{ours} ({ratio})"),
            target => format!("**{ours} ({ratio}), short of {target:.decimals$}**"),
        }
    }
}

pub fn draw(tools: &Tools, cells: &[Cell], file: &Path, title: &str) -> Result<()> {
    let line = |cell: &Cell| {
        let peer = cell.fastest_peer.unwrap_or(f64::NAN);
        format!("{} {} {} {} {peer}\n", cell.data, cell.edges, cell.bins, cell.ours)
    };
    let lines: String = cells.iter().map(line).collect();
    Ok(tools.python("chart.py").arg(path::absolute(file)?).arg(title).stdin(lines).run()?)
}
