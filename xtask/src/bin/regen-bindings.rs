//! The generator as a program of its own, so that no other command has to compile bindgen.

#[path = "../../../opencl-sys/codegen/mod.rs"]
mod codegen;
#[path = "../../../opencl-headers/locate.rs"]
mod locate;
#[path = "../../../opencl-headers/pinned.rs"]
mod pinned;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use codegen::{Release, Result};

/// Writes the checked-in bindings, from the pinned headers in OPENCL_HEADERS_DIR.
#[derive(Parser)]
struct Options {
    /// Only compare the checked-in bindings with what would be written.
    #[arg(long)]
    check: bool,
    /// Take another release of the headers, from the folder that holds CL/.
    #[arg(long, value_name = "DIR")]
    headers: Option<PathBuf>,
}

fn main() -> ExitCode {
    match regenerate(Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn regenerate(options: Options) -> Result<()> {
    let package = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let files = match options.headers {
        Some(other) => codegen::generate(&package, &locate::holding_headers(other)?, Release::Other),
        None => {
            let headers = locate::khronos_headers()?;
            pinned::verify(&headers)?;
            codegen::generate(&package, &headers, Release::Pinned)
        }
    }?;
    let mut stale = Vec::new();
    for (name, contents) in files {
        let path = package.join(codegen::CHECKED_IN).join(&name);
        if fs::read_to_string(&path).is_ok_and(|current| current == contents) {
            continue;
        }
        if options.check {
            stale.push(name);
        } else {
            fs::write(path, contents)?;
            println!("wrote {name}");
        }
    }
    if stale.is_empty() {
        return Ok(());
    }
    Err(format!("{} out of date: run `cargo xtask regen-bindings`", stale.join(", ")).into())
}
