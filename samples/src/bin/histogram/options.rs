//! The command line.

use std::path::PathBuf;

use samples::DeviceOptions;

use crate::bins::Wanted;
use crate::plan::{Kernel, Transfer};

/// Counts values into bins on an OpenCL device. Bin i holds edges[i] <= value < edges[i + 1].
#[derive(clap::Parser, Debug)]
#[command(name = "histogram", version, allow_negative_numbers = true)]
#[allow(rustdoc::broken_intra_doc_links, reason = "these comments are the text of --help")]
pub struct Options {
    /// Number of uniform random values
    #[arg(short, long, default_value_t = 1 << 20, conflicts_with = "input")]
    pub length: u64,
    /// Seed of the random values
    #[arg(long, default_value_t = 0, conflicts_with = "input")]
    pub seed: u64,
    /// Count a NumPy array of integers or floats instead
    #[arg(long, value_name = "FILE.npy")]
    pub input: Option<PathBuf>,

    #[command(flatten)]
    pub bins: Wanted,

    /// Where the counters are; auto is local when the bins fit
    #[arg(long, default_value = "auto")]
    pub kernel: Kernel,
    /// How values reach the device; auto is lazy when it shares the host's memory
    #[arg(long, default_value = "auto")]
    pub transfer: Transfer,
    /// Skip the host's reference count
    #[arg(long)]
    pub no_verify: bool,
    /// Count N times and report the median time
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    pub repeat: u32,

    /// Print only lower,upper,count on standard output, and the summary on standard error
    #[arg(long)]
    pub csv: bool,
    /// Print only the histogram and errors
    #[arg(short, long, conflicts_with = "verbose")]
    pub quiet: bool,
    /// Name each step and API call
    #[arg(short, long)]
    pub verbose: bool,

    #[command(flatten)]
    pub device: DeviceOptions,
}
