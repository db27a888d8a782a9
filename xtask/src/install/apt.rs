//! System packages, on Debian and Ubuntu.

use anyhow::{Context, Result};
use std::path::Path;
use xshell::{Shell, cmd};

/// Whether this system installs with apt.
pub fn is_present() -> bool {
    which::which("apt-get").is_ok()
}

/// Installs those of `packages` that are missing. Without apt, it names them and goes on.
pub fn install(packages: &[&str]) -> Result<()> {
    if !is_present() {
        eprintln!("This needs your system's equivalent of these Debian packages: {}", packages.join(" "));
        return Ok(());
    }
    let sh = Shell::new()?;
    let format = "${db:Status-Status} ${Package}\n";
    let states = cmd!(sh, "dpkg-query --show --showformat {format}").read()?;
    let installed: Vec<_> = states.lines().filter_map(|line| line.strip_prefix("installed ")).collect();
    let missing: Vec<_> = packages.iter().copied().filter(|name| !installed.contains(name)).collect();
    if missing.is_empty() {
        return Ok(());
    }

    let sudo = (cmd!(sh, "id -u").read()? != "0").then_some("sudo");
    let apt_get = |arguments: &[&str]| {
        let mut words = sudo.into_iter().chain(["env", "DEBIAN_FRONTEND=noninteractive", "apt-get"]);
        let program = words.next().expect("env at least");
        let command = cmd!(sh, "{program} {words...} -qq -o DPkg::Lock::Timeout=600 {arguments...}");
        // Standard output belongs to the sample that `cargo xtask run` starts next.
        let status = std::process::Command::from(command).stdout(std::io::stderr()).status();
        status.is_ok_and(|status| status.success()).then_some(())
    };
    let names = missing.join(" ");
    eprintln!("Installing with apt-get: {names}");
    // One unreachable third-party source fails the update, yet the packages may well be there.
    apt_get(&["update"]);
    apt_get(&[&["install", "--yes", "--no-install-recommends"], &missing[..]].concat())
        .with_context(|| format!("apt-get failed; as root, run `apt-get install {names}`"))
}

/// Unpacks another architecture's `package` into `folder`, leaving the system's apt state alone.
pub fn unpack_foreign(package: &str, architecture: &str, folder: &Path) -> Result<()> {
    super::once(folder, &[package, architecture], |sh| {
        let scratch = tempfile::tempdir()?;
        sh.change_dir(scratch.path());
        let state = sh.create_dir("state")?;
        sh.create_dir("state/partial")?;
        let options = &[
            format!("-oAPT::Architecture={architecture}"),
            format!("-oAPT::Architectures={architecture}"),
            format!("-oDir::State::Lists={}", state.display()),
            format!("-oDir::Cache={}", state.display()),
        ];
        cmd!(sh, "apt-get -qq {options...} update").ignore_status().run()?;
        let downloads = sh.create_dir("downloads")?;
        sh.change_dir(&downloads);
        cmd!(sh, "apt-get -qq {options...} download {package}")
            .run()
            .with_context(|| format!("apt's sources must offer {architecture} packages"))?;
        let archive = sh.read_dir(downloads)?;
        Ok(cmd!(sh, "dpkg-deb --extract {archive...} {folder}").run()?)
    })
}
