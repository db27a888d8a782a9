//! `cargo xtask bench`: measures this project and its peers in one run.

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
}

pub fn run(options: &Options) -> Result<()> {
    match &options.part {
        Some(Part::Crate) | None => library::run(),
    }
}
