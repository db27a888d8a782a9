//! Runs the Windows loader under Wine, whose OpenCL.dll passes OpenCL 1.2 on to the host's PoCL.

use crate::dependant::Dependant;
use crate::install::{apt, opencl};
use anyhow::{Result, ensure};
use std::path::Path;
use xshell::{Shell, cmd};

const TARGET: &str = "x86_64-pc-windows-gnu";

/// Rust's standard library imports this function, and Wine 8 lacks it.
const PROCESS_PRNG: &str = "char SystemFunction036(void *, unsigned long);
    int ProcessPrng(void *data, unsigned long long size) { return SystemFunction036(data, size); }";

/// An OpenCL.dll that which_library.rs recognises.
const PLANTED: &str = "int clGetPlatformIDs(unsigned size, void *list, void *count) { return -12345; }";

pub fn run() -> Result<()> {
    apt::install(&["wine", "wine64", "gcc-mingw-w64-x86-64-win32"])?;
    let dependant = Dependant::new(super::shell()?)?;
    let (sh, root) = (&dependant.sh, crate::root());
    cmd!(sh, "cargo add --quiet --path {root} opencl-sys").run()?;

    let prefix = sh.create_dir("wine")?;
    let pocl = opencl::on_pocl()?
        .env("WINEPREFIX", &prefix)
        .env("WINEDEBUG", "-all")
        // Otherwise Wine puts its own library in the place of any file of that name.
        .env("WINEDLLOVERRIDES", "opencl=n,b");

    // The program's folder, and a working directory apart from it.
    let (beside, working) = (sh.create_dir("program")?, sh.create_dir("working")?);
    let executable = beside.join("dependant.exe");
    build_dll(sh, PROCESS_PRNG, &beside.join("bcryptprimitives.dll"))?;
    let install = |program| -> Result<()> {
        let built = dependant.build(program, Some(TARGET))?;
        Ok(sh.copy_file(built.join("dependant.exe"), &executable)?)
    };
    let expect = |expected: &str, case: &str, library: &Path| -> Result<()> {
        let mut wine = pocl.command("wine");
        wine.arg(&executable).current_dir(&working).env("OPENCL_LIBRARY", library);
        let output = pocl.output_of(&mut wine);
        ensure!(output.status.success() && output.stdout == expected.as_bytes(), "{case}: {output:?}");
        eprintln!("ok: {case}");
        Ok(())
    };
    let unset = Path::new("");

    install("alone.rs")?;
    expect("", "a buffer goes to PoCL and back, through an emulated 2.0 call", unset)?;

    install("which_library.rs")?;
    build_dll(sh, PLANTED, &working.join("OpenCL.dll"))?;
    build_dll(sh, PLANTED, &beside.join("OpenCL.dll"))?;
    expect("planted", "the program's folder comes first", unset)?;
    build_dll(sh, &PLANTED.replace("-12345", "-1001"), &beside.join("OpenCL.dll"))?;
    expect("system", "a library there with no platform does not hide System32's", unset)?;

    sh.remove_path(prefix.join("drive_c/windows/system32/opencl.dll"))?;
    sh.remove_path(beside.join("OpenCL.dll"))?;
    expect("none", "the working directory is never searched", unset)?;
    expect("planted", "OPENCL_LIBRARY names a file", Path::new(r".\OpenCL.dll"))
}

fn build_dll(sh: &Shell, source: &str, dll: &Path) -> Result<()> {
    Ok(cmd!(sh, "x86_64-w64-mingw32-gcc -shared -o {dll} -xc -").stdin(source).run()?)
}
