//! Times that include moving the input, and starting the program.

use super::{Device, Tools};
use crate::bench::table;
use anyhow::Result;
use std::time::Instant;
use xshell::Cmd;

const RANGE: [f64; 2] = [-100.0, 100.0];

/// The sample's loop, which reads a cached file, beside one blocking write and the same kernel.
pub fn transfer(tools: &Tools) -> Result<()> {
    let length = 1 << 28;
    tools.make_inputs("uniform", length, RANGE, &[])?;
    let run = tools.histogram(Device::Gpu, &["--input=values.npy", "--repeat=9"])?;
    let ours = run.milliseconds("total time")?;
    let write = tools.binary("blocking_write").arg(Device::Gpu.option()).arg(length.to_string());
    let plain = write.read()?.parse::<f64>()? + run.milliseconds("kernel time")?;
    let ratio = plain / ours;
    let verdict = if ratio >= 3.0 { format!("{ratio:.1}×") } else { format!("**{ratio:.2}×, short of 3×**") };
    table::print(
        &["From host memory to counts", "One blocking write, then the kernel", "Speed-up"],
        [vec![format!("{ours:.1} ms"), format!("{plain:.1} ms"), verdict]],
    );
    Ok(())
}

/// Start to exit on a cached file, finding its range and writing 100 bins as CSV.
pub fn program(tools: &Tools, device: Device) -> Result<()> {
    let mut rows = Vec::new();
    for (name, length) in [("1,000 values", 1000), ("4 GiB", 1 << 30)] {
        tools.make_inputs("uniform", length, RANGE, &[])?;
        let ours = || tools.binary("histogram").args([device.option(), "--input=values.npy", "--csv", "--quiet"]);
        let numpy = tools.python("whole_program.py").arg("values.npy");
        let mut row = vec![name.to_owned()];
        for command in [ours(), ours().arg("--no-verify"), numpy] {
            row.push(format!("{:.2} s", median_seconds(&command)?));
        }
        rows.push(row);
    }
    table::print(&["Start to exit", "Verified", "`--no-verify`", "NumPy script"], rows);
    Ok(())
}

fn median_seconds(command: &Cmd) -> Result<f64> {
    let mut times = [0.0; 3];
    for time in &mut times {
        let began = Instant::now();
        command.read()?;
        *time = began.elapsed().as_secs_f64();
    }
    times.sort_by(f64::total_cmp);
    Ok(times[1])
}
