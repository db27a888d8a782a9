//! Every sample finds a device among broken ones, or says why there is none.
#![cfg(target_os = "linux")]

use std::fs;
use std::path::Path;

use tempfile::TempDir;
use test_support::{Runtime, Setup, binary, cdylib, compile_c, test_driver, with_each_loader};

const MARK: &str = "the samples pick this one";

/// A short run of each sample that works on a device.
const WORKERS: [&[&str]; 5] = [
    &["histogram", "--length", "1000"],
    &["programs", "source"],
    &["memory", "buffers"],
    &["events", "profiling"],
    &["extensions", "opengl"],
];

fn every_sample() -> impl Iterator<Item = &'static [&'static str]> {
    WORKERS.into_iter().chain([&["devices"][..]])
}

/// Standard output and standard error of a run that must end with `code`.
#[track_caller]
fn run(setup: &Setup, command: &[&str], code: i32) -> (String, String) {
    let output = setup.output(binary(command[0]), &command[1..]);
    assert_eq!(output.status.code(), Some(code), "{command:?} on {setup}: {output:?}");
    (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

/// The test driver's device is an accelerator with no compiler.
fn beside_pocl(options: &str) -> Option<Setup> {
    Some(Setup::together(&[Runtime::Pocl])?.driver(cdylib("test_driver")).env("TEST_DRIVER", options))
}

#[track_caller]
fn assert_picks_pocl(stdout: &str) {
    let picked = stdout.lines().find(|line| line.starts_with("Device: ") || line.ends_with(MARK));
    assert!(picked.is_some_and(|line| line.contains("pthread")) && !stdout.contains("skipped"), "{stdout}");
}

#[test]
fn a_device_or_platform_that_fails_is_named_and_skipped() {
    for (call, what) in
        [("clGetDeviceInfo", "Skipping device 0 of platform "), ("clGetDeviceIDs", "Skipping platform ")]
    {
        let Some(setup) = beside_pocl(&format!("fail={call}")) else { return };
        for command in every_sample() {
            let (stdout, stderr) = run(&setup, command, 0);
            assert_picks_pocl(&stdout);
            let [line] = stderr.lines().collect::<Vec<_>>()[..] else { panic!("{command:?}: {stderr}") };
            assert!(line.starts_with(what) && line.contains(call) && line.contains("CL_OUT_OF_RESOURCES"), "{line}");
        }
    }
}

#[test]
fn a_device_that_fails_is_the_error_when_there_is_no_other() {
    for command in every_sample() {
        let (_, stderr) = run(&test_driver("fail=clGetDeviceInfo"), command, 1);
        assert!(stderr.starts_with("error: device 0 of platform 0: clGetDeviceInfo"), "{stderr}");
    }
}

#[test]
fn a_cpu_beats_an_accelerator_that_has_no_compiler() {
    let Some(setup) = beside_pocl("") else { return };
    for command in every_sample() {
        assert_picks_pocl(&run(&setup, command, 0).0);
    }
}

#[test]
fn the_basic_histogram_passes_over_devices_that_it_cannot_use() {
    for options in ["", "fail=clGetDeviceInfo", "fail=clGetDeviceIDs"] {
        let Some(setup) = beside_pocl(options) else { return };
        assert_picks_pocl(&run(&setup.env("OCL_ICD_PLATFORM_SORT", "none"), &["histogram-basic"], 0).0);
        let (_, stderr) = run(&test_driver(options), &["histogram-basic"], 1);
        assert!(stderr.contains("no OpenCL device with a compiler"), "{stderr}");
    }
}

#[test]
fn a_step_goes_to_the_best_device_that_can_do_it() {
    let Some(setup) = beside_pocl("") else { return };
    let (stdout, _) = run(&setup, &["programs", "source", "built-in"], 0);
    assert_picks_pocl(&stdout);
    assert!(stdout.ends_with("passed: ran the built-in kernel add_constant, on Test device 0\n"), "{stdout}");
    let (stdout, _) = run(&setup, &["programs", "built-in", "--type", "cpu"], 0);
    assert!(stdout.contains("skipped: the device has no built-in kernel"), "{stdout}");
}

#[test]
fn a_driver_that_is_registered_twice_shows_once() {
    for once in with_each_loader([test_driver("devices=2")]) {
        let listing = run(&once.clone().driver(cdylib("test_driver")), &["devices"], 0);
        assert_eq!(["Platform ", "  Device ", MARK].map(|part| listing.0.matches(part).count()), [1, 2, 1]);
        assert_eq!(listing, run(&once, &["devices"], 0));
    }
}

/// Registers drivers that are broken in each way, and gives each one's file with what must be said of it.
fn register_broken_drivers(folder: &Path) -> Option<Vec<(&'static str, &'static str)>> {
    const USES_HELPER: &str = "int help(void); int clGetExtensionFunctionAddress(void) { return help(); }";
    const HANDS_OUT_NOTHING: &str = "void *clGetExtensionFunctionAddress(void) { return 0; }";
    const HAS_NO_PLATFORM: &str = "
        static int list(void) { return -1001; }
        void *clGetExtensionFunctionAddress(void) { return list; }";
    let library = |name: &str, source, flags: &[&str]| compile_c(folder, name, source, &[&["-shared"], flags].concat());
    let helper = |name, version| {
        fs::write(folder.join("versions"), format!("{version} {{ global: help; }};")).unwrap();
        library(name, "int help(void) { return 0; }", &["-Wl,--version-script=versions"])
    };

    helper("libgone.so", "GONE_1")?;
    library("needs-one.so", USES_HELPER, &["-L.", "-lgone", "-Wl,-rpath,$ORIGIN"])?;
    fs::remove_file(folder.join("libgone.so")).unwrap();
    helper("libold.so", "HELPER_2")?;
    library("needs-newer.so", USES_HELPER, &["-L.", "-lold", "-Wl,-rpath,$ORIGIN"])?;
    helper("libold.so", "HELPER_1")?;
    library("no-entry.so", "int unrelated;", &[])?;
    library("no-icd.so", HANDS_OUT_NOTHING, &[])?;
    library("no-platform.so", HAS_NO_PLATFORM, &[])?;

    let mut drivers = vec![
        ("missing", "missing.so: cannot open shared object file: No such file or directory"),
        ("needs-one", "libgone.so: cannot open shared object file: No such file or directory"),
        ("needs-newer", "libold.so: version `HELPER_2' not found"),
        ("no-entry", "no-entry.so has no entry point clGetExtensionFunctionAddress"),
        ("no-icd", "no-icd.so has no entry point clIcdGetPlatformIDsKHR"),
        ("no-platform", "no-platform.so has no platform: clIcdGetPlatformIDsKHR: CL_PLATFORM_NOT_FOUND_KHR"),
    ];
    for (name, _) in &drivers {
        fs::write(folder.join(format!("{name}.icd")), format!("{}/{name}.so\n", folder.display())).unwrap();
    }
    fs::write(folder.join("empty.icd"), "").unwrap();
    fs::write(folder.join("from-windows.icd"), "libdriver.so\r\n").unwrap();
    drivers.extend([("empty", "names no library"), ("from-windows", r#""libdriver.so\r" has white space"#)]);
    Some(drivers)
}

#[test]
fn devices_says_why_each_driver_does_not_load_and_the_others_point_to_it() {
    let folder = TempDir::new().unwrap();
    let Some(drivers) = register_broken_drivers(folder.path()) else { return };
    let assert_explains = |stdout: &str| {
        assert_eq!(stdout.matches("does not load").count(), drivers.len(), "{stdout}");
        for (name, reason) in &drivers {
            let line = stdout.lines().find(|line| line.contains(&format!("/{name}.icd does not load: ")));
            assert!(line.is_some_and(|line| line.contains(reason)), "{name}: {stdout}");
        }
    };
    let setups = with_each_loader([Setup::new().env("OCL_ICD_VENDORS", folder.path())]);
    for setup in &setups {
        assert_explains(&run(setup, &["devices"], 1).0);
        for command in WORKERS {
            let (_, stderr) = run(setup, command, 1);
            assert!(stderr.contains("`devices` says why") && !stderr.contains("Install"), "{command:?}: {stderr}");
        }
    }

    // A driver that works does not hide them.
    fs::write(folder.path().join("good.icd"), cdylib("test_driver").to_str().unwrap()).unwrap();
    for setup in &setups {
        let (stdout, _) = run(setup, &["devices"], 0);
        assert_explains(&stdout);
        assert!(stdout.contains(MARK), "{stdout}");
    }
}

#[test]
fn asking_for_a_device_that_a_broken_driver_may_have_points_to_devices() {
    for choice in [["--type", "gpu"], ["--platform", "1"]] {
        let complaint = |setup: Setup| run(&setup, &[&["memory"][..], &choice].concat(), 1).1;
        assert!(complaint(test_driver("").driver("libabsent.so")).contains("`devices` says why"));
        assert!(!complaint(test_driver("")).contains("`devices`"));
    }
}

#[test]
fn each_way_to_register_a_driver_is_looked_at() {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("one.icd");
    fs::write(&file, "libabsent.so").unwrap();
    let in_folder = Setup::new().env("OPENCL_VENDOR_PATH", folder.path());
    for setup in [
        in_folder.clone().env("OCL_ICD_VENDORS", ""),
        in_folder.env("OCL_ICD_VENDORS", "one.icd"),
        Setup::new().env("OCL_ICD_VENDORS", file),
        Setup::new().env("OCL_ICD_VENDORS", "libabsent.so"),
        Setup::new().env("OCL_ICD_FILENAMES", "libabsent.so"),
    ] {
        let (stdout, _) = run(&setup, &["devices"], 1);
        assert!(stdout.contains("does not load: libabsent.so: cannot open"), "{setup}: {stdout}");
    }
}

#[test]
fn a_driver_that_the_loader_turns_down_is_named() {
    let (stdout, _) = run(&test_driver("no-icd"), &["devices"], 1);
    assert!(stdout.contains("does not load: the loader does not take"), "{stdout}");
}

#[test]
fn no_working_driver_is_called_broken() {
    for setup in with_each_loader(Setup::each(Runtime::ALL)) {
        let (stdout, stderr) = run(&setup, &["devices"], 0);
        assert!(stdout.starts_with("Platform 0") && !stderr.contains("Skipping"), "{setup}: {stdout}{stderr}");
    }
}

#[test]
fn running_out_of_memory_while_loading_is_no_missing_driver() {
    let folder = TempDir::new().unwrap();
    let Some(huge) = compile_c(&folder, "huge.so", "char data[1500 << 20];", &["-shared"]) else { return };
    let within_1_gib = Setup::new().wrapper(["prlimit", "--as=1073741824"]).env("RAYON_NUM_THREADS", "1");
    for setup in [within_1_gib.clone().driver(&huge), within_1_gib.env("OPENCL_LIBRARY", &huge)] {
        for command in every_sample() {
            let (_, stderr) = run(&setup, command, 1);
            assert!(stderr.contains("huge.so") && stderr.contains("Free some memory"), "{command:?}: {stderr}");
            assert!(!stderr.contains("Install"), "{command:?}: {stderr}");
        }
    }
}
