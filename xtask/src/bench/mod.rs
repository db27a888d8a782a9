//! `cargo xtask bench`: measures this project and its peers in one run.

mod callbacks;
mod histogram;
mod layer;
mod library;
mod table;

use anyhow::Result;

#[derive(clap::Args)]
pub struct Options {
    /// One part alone; by default, all
    #[command(subcommand)]
    part: Option<Part>,
}

#[derive(clap::Subcommand)]
enum Part {
    /// The cost of calling, loading and building the crate
    Crate,
    /// The time that a `callback` message takes, beside `clWaitForEvents`
    Callbacks,
    /// The histogram sample beside CUB, OpenCV, ihist, NumPy, boost-histogram and fast-histogram
    Histogram(histogram::Options),
    /// What the trace layer adds to a call, beside Intel's intercept layer
    Layer(layer::Options),
}

pub fn run(options: &Options) -> Result<()> {
    match &options.part {
        Some(Part::Crate) => library::run(),
        Some(Part::Callbacks) => callbacks::run(),
        Some(Part::Histogram(options)) => histogram::run(options),
        Some(Part::Layer(options)) => layer::run(options),
        None => {
            library::run()?;
            callbacks::run()?;
            layer::run(&layer::Options::default())?;
            histogram::run(&histogram::Options::default())
        }
    }
}
