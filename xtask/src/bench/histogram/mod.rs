//! The histogram sample beside CUB on a GPU, and beside Python's libraries on a CPU.

mod cases;
mod measure;
mod summary;
mod tools;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use std::path::PathBuf;
use tools::Tools;

#[derive(clap::Args, Default)]
pub struct Options {
    /// The device to measure; by default each of the two that exists
    #[arg(short = 't', long = "type")]
    device: Option<Device>,
    /// Picks the values, their number and range, the edges and the photographs
    #[arg(long, default_value_t = 0)]
    seed: u32,
    /// Only the rows whose title contains this
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    /// Draw the cases of the last device into this SVG file
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// Measure nothing, but put the binaries in a folder for a machine without Rust
    #[arg(long, value_name = "FOLDER", exclusive = true)]
    export: Option<PathBuf>,
    /// Use the binaries in an exported folder and the python3 on the PATH, and install nothing
    #[arg(long, value_name = "FOLDER")]
    prebuilt: Option<PathBuf>,
}

#[derive(ValueEnum, Clone, Copy, PartialEq)]
enum Device {
    Cpu,
    Gpu,
}

impl Device {
    fn option(self) -> &'static str {
        match self {
            Self::Cpu => "--type=cpu",
            Self::Gpu => "--type=gpu",
        }
    }
}

pub fn run(options: &Options) -> Result<()> {
    if let Some(folder) = &options.export {
        return tools::export(folder);
    }
    let tools = Tools::new(options.prebuilt.as_deref(), options.seed)?;
    for (device, rows, least_length) in [(Device::Cpu, cases::CPU, 32_000_000), (Device::Gpu, cases::GPU, 190_000_000)]
    {
        if options.device.is_some_and(|chosen| chosen != device) {
            continue;
        }
        let name = match tools.histogram(device, &["--length=1"]) {
            Ok(run) => run.field("Device")?.to_owned(),
            Err(error) if options.device.is_none() && device == Device::Gpu => {
                eprintln!("Leaving out the GPU: {error}");
                continue;
            }
            Err(error) => return Err(error),
        };
        let rows = Vec::from_iter(rows.iter().filter(|row| row.title.contains(options.only.as_deref().unwrap_or(""))));
        ensure!(!rows.is_empty(), "no row of {name} has such a title");
        // Up to a third more, and seldom a round number.
        let length = least_length + u64::from(options.seed) * 2_654_435_761 % (least_length / 3);
        let outcomes = measure::all(&tools, device, &rows, length)?;
        println!("## The histogram on {name}, {length} values\n");
        summary::print(&outcomes);
        if let Some(file) = &options.chart {
            summary::draw(&tools, &outcomes, file, &name)?;
        }
    }
    Ok(())
}
