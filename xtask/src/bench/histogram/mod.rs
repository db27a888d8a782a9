//! The histogram sample beside CUB on a GPU, and beside three Python libraries on a CPU.

mod end_to_end;
mod grid;
mod tools;

use anyhow::Result;
use clap::ValueEnum;
use std::path::PathBuf;
use tools::Tools;

#[derive(clap::Args, Default)]
pub struct Options {
    /// The device to measure; by default each of the two that exists
    #[arg(short = 't', long = "type")]
    device: Option<Device>,
    /// These tables alone
    #[arg(long, value_delimiter = ',')]
    only: Vec<Table>,
    /// Draw the grid of the last device into this SVG file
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

#[derive(ValueEnum, Clone, Copy, PartialEq)]
enum Table {
    /// Kernel time on the grid that the kernel was tuned on
    Grid,
    /// Kernel time on another length, range, bin counts and distributions
    Others,
    /// From host memory to counts, on a GPU
    Transfer,
    /// From start to exit
    Program,
}

pub fn run(options: &Options) -> Result<()> {
    if let Some(folder) = &options.export {
        return tools::export(folder);
    }
    let tools = Tools::new(options.prebuilt.as_deref())?;
    let wanted = |table| options.only.is_empty() || options.only.contains(&table);
    for device in [Device::Cpu, Device::Gpu] {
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
        println!("## The histogram on {name}\n");
        if wanted(Table::Grid) {
            let cells = grid::TUNED.measure(&tools, device)?;
            if let Some(file) = &options.chart {
                grid::draw(&tools, &cells, file, &name)?;
            }
        }
        if wanted(Table::Others) {
            grid::OTHERS.measure(&tools, device)?;
        }
        if wanted(Table::Transfer) && device == Device::Gpu {
            end_to_end::transfer(&tools)?;
        }
        if wanted(Table::Program) {
            end_to_end::program(&tools, device)?;
        }
    }
    Ok(())
}
