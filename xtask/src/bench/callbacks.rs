//! How long a `callback` message takes, beside `clWaitForEvents`, on each runtime.

use super::table;
use crate::install::opencl;
use anyhow::{Result, bail, ensure};
use test_support::{Runtime, Setup};
use xshell::cmd;

pub fn run() -> Result<()> {
    opencl::all_runtimes()?;
    let (sh, target) = (crate::shell()?, crate::root().join("target/peers"));
    sh.change_dir("xtask/peers/callbacks");
    cmd!(sh, "cargo build --quiet --release --target-dir {target}").quiet().run()?;

    let mut rows = Vec::new();
    for setup in Setup::each(Runtime::ALL) {
        let output = setup.output(target.join("release/callbacks"), [""; 0]);
        ensure!(output.status.success(), "{setup}: {}", String::from_utf8_lossy(&output.stderr));
        let times: Vec<f64> = String::from_utf8(output.stdout)?.lines().map(str::parse).collect::<Result<_, _>>()?;
        let [woken, woken_by_message, round_trip, round_trip_by_message] = times[..] else {
            bail!("{setup}: four times were expected, not {times:?}");
        };
        let beside = |message: f64, blocking: f64| format!("{message:.1} ({:.1}×)", message / blocking);
        rows.push(vec![
            setup.runtimes[0].to_string(),
            format!("{woken:.1}"),
            beside(woken_by_message, woken),
            format!("{round_trip:.1}"),
            beside(round_trip_by_message, round_trip),
        ]);
    }
    let header = [
        "Microseconds",
        "From completion: `clWaitForEvents`",
        "Message",
        "From enqueuing: `clWaitForEvents`",
        "Message",
    ];
    table::print(&header, rows);
    Ok(())
}
