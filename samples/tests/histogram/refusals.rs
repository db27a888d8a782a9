//! Bad input gets one line that names the cause, and the right exit status.

use std::io::Read;
use std::process::Stdio;

use test_support::{Runtime, Setup};

use crate::harness::{Bench, npy, npy_with};

#[track_caller]
fn refuses(bench: &Bench, arguments: &str, code: i32, cause: &str) {
    let run = bench.run(arguments);
    let one_line = run.stderr.starts_with("error: ") && run.stderr.lines().count() == 1;
    assert!(run.code == Some(code) && one_line && run.stderr.contains(cause), "{arguments}: {run:?}");
}

#[test]
fn wrong_usage_needs_no_device() {
    let bench = Bench::on(Setup::new());
    for (arguments, cause) in [
        ("--bins 0", "1..=16777216"),
        ("--bins 16777217", "1..=16777216"),
        ("--length -1", "--length"),
        ("--repeat 0", "--repeat"),
        ("--min 1 --max 1", "must be below"),
        ("--min 200", "must be below"),
        ("--min 1e-999999999", "too close to zero"),
        ("--min nan", "not a finite"),
        ("--min -inf", "not a finite"),
        ("--max 1e39", "not a finite"),
        ("--edges e.npy --bins 3", "cannot be used with"),
        ("--input a.npy --length 3", "cannot be used with"),
        ("--type fpga", "possible values: all, cpu, gpu, acc, cus, def"),
    ] {
        refuses(&bench, arguments, 2, cause);
    }
}

#[test]
fn bad_files_need_no_device() {
    let bench = Bench::on(Setup::new());
    let good = npy("<f4", "(4,)", &[0; 16]);
    let records = "{'descr': [('x', '<f4')], 'fortran_order': False, 'shape': (1,), }";
    for (bytes, cause) in [
        (good[..good.len() - 1].to_vec(), "truncated: it holds 3 of 4 values"),
        (good[..20].to_vec(), "truncated inside its header"),
        (npy("<f4", "(4294967296, 4294967296)", &[]), "truncated"),
        (Vec::new(), "not a .npy file"),
        (b"1.5,2.5\n3.5,4.5\n".to_vec(), "but text. Convert it in Python: numpy.save('data.npy', numpy.loadtxt("),
        (b"PK\x03\x04 and the rest".to_vec(), "but an .npz archive. Convert it in Python: numpy.save("),
        (b"\x89PNG\r\n\x1a\n\0".to_vec(), "but an image. Convert it in Python: numpy.save("),
        (vec![0, 1, 2], "not a .npy file. Save the values with numpy.save"),
        (npy_with(1, "{'descr': ", &[]), "not a .npy file"),
        (npy("<U1", "(1,)", &[0; 4]), "not integers or floats"),
        (npy("<c8", "(1,)", &[0; 8]), "not integers or floats"),
        (npy("<M8[s]", "(1,)", &[0; 8]), "not integers or floats"),
        (npy("|O", "(1,)", &[0; 8]), "not integers or floats"),
        (npy_with(1, records, &[0; 4]), "not integers or floats"),
    ] {
        bench.write("a.npy", &bytes);
        refuses(&bench, "--input a.npy", 1, cause);
    }
    refuses(&bench, "--input missing.npy", 1, "missing.npy: ");
    refuses(&bench, "--input .", 1, "not a regular file");

    for (edges, cause) in [
        (&[0.0, 2.0, 1.0][..], "e.npy: the edges are not sorted: edge 2 is 1.0, after 2.0"),
        (&[0.0, f32::NAN], "edge 1 is NaN"),
        (&[0.0], "needs two edges"),
    ] {
        bench.write_floats("e.npy", edges);
        refuses(&bench, "--edges e.npy", 1, cause);
    }
    bench.write("e.npy", &npy("|u1", "(2, 2)", &[0, 1, 2, 3]));
    refuses(&bench, "--edges e.npy", 1, "one dimension");
    bench.write("e.npy", &npy("|u1", "(16777218,)", &vec![0; 16_777_218]));
    refuses(&bench, "--edges e.npy", 1, "too many");
}

#[test]
fn one_end_beyond_all_the_values() {
    let bench = Bench::on(Setup::new());
    bench.write_floats("a.npy", &[1.0, 2.5, f32::INFINITY]);
    refuses(&bench, "--input a.npy --min 3", 2, "--min (3) is above the greatest value of a.npy, 2.5");
    refuses(&bench, "--input a.npy --max 1", 2, "--max (1) is not above the least value of a.npy, 1.0");
}

#[test]
fn a_file_that_shrinks() {
    let Some(bench) = Bench::any_device() else { return };
    bench.write_floats("a.npy", &[1.0, 2.0]);
    // It has opened the file when it names the device, and then counts until the file is gone.
    let mut command = bench.command("--input a.npy --repeat 4000000000");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0; 6]).unwrap();
    bench.write("a.npy", &[]);
    let output = child.wait_with_output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "error: a.npy: the file shrank while it was being read\n");
    assert_eq!(output.status.code(), Some(1));
}

#[test]
fn what_the_device_cannot_do() {
    let Some(bench) = Bench::any_device() else { return };
    refuses(&bench, "--platform 9", 1, "no platform 9");
    refuses(&bench, "-p 0 -d 9", 1, "no OpenCL device 9 on platform 0");
    refuses(&bench, "--type acc", 1, "no OpenCL device of type acc");
    refuses(&bench, "--kernel local --bins 16000000", 1, "do not fit in the device's local memory");
}

#[test]
#[cfg(target_os = "linux")]
fn without_opencl_it_says_what_to_install() {
    refuses(&Bench::on(Setup::new()), "", 1, "pocl-opencl-icd");
    refuses(&Bench::on(Setup::new().env("OPENCL_LIBRARY", "libNoSuchOpenCL.so")), "", 1, "pocl-opencl-icd");
}

#[test]
fn clover_is_turned_down_before_its_compiler_can_abort() {
    let Some(setup) = Setup::together(&[Runtime::Clover]) else { return };
    refuses(&Bench::on(setup), "", 1, "Clover cannot compile atomics");
}

#[test]
fn a_failed_build_shows_its_log() {
    let Some(setup) = Setup::together(&[Runtime::Pocl]) else { return };
    let run = Bench::on(setup.env("POCL_EXTRA_BUILD_FLAGS", "-Dguide=0")).run("");
    assert_eq!(run.code, Some(1));
    let (_, log) = run.stderr.split_once("CL_BUILD_PROGRAM_FAILURE (-11). Build log:").expect(&run.stderr);
    assert!(log.contains("error"), "{log}");
}
