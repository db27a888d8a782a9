//! The C compiler judges the bindings.
//!
//! Each fact is a C expression and a Rust expression. The C compiler computes its side into an
//! object file, and rustc checks the other at compile time, so no code of the target has to run.

mod c_compiler;
mod c_types;
mod facts;
#[path = "../../opencl-headers/locate.rs"]
mod locate;
#[path = "../../opencl-headers/pinned.rs"]
mod pinned;
mod scratch;
mod source;
mod visibility;

use std::path::{Path, PathBuf};
use std::{env, fs};

use c_compiler::CCompiler;
use scratch::Scratch;
use source::Source;

/// Values of `CL_TARGET_OPENCL_VERSION`.
const VERSIONS: [u32; 8] = [100, 110, 120, 200, 210, 220, 300, 310];

/// The feature that stands for a target version. OpenCL 1.0 has none.
fn feature(version: u32) -> Option<String> {
    (version > 100).then(|| format!("CL_VERSION_{}_{}", version / 100, version / 10 % 10))
}

/// Every feature that shows items of C.
fn every_feature() -> String {
    VERSIONS.into_iter().filter_map(feature).fold("beta dynamic link".into(), |all, next| all + " " + &next)
}

fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// A crate that compiles only if the library in `package` agrees with `compiler`.
fn assertions(package: &Path, compiler: &CCompiler) -> String {
    let source = Source::read(package);
    let mut facts = facts::of(&source);
    // Other releases differ in their extensions, and may lack the `_t` and `_fn` types.
    if !compiler.has_pinned_headers() {
        let names = compiler.names(310, true);
        facts.retain(|fact| source.is_core(&fact.item) && names.contains(&fact.item));
    }
    assert!(facts.len() > 1000, "only {} facts", facts.len());

    let expressions: Vec<&str> = facts.iter().map(|fact| &*fact.c).collect();
    let mut code = format!("#![no_std]\n#![allow(warnings)]\nuse opencl_sys::*;\n{}", facts::ties(&source));
    for (fact, value) in facts.iter().zip(compiler.evaluate(&expressions)) {
        let (rust, item, about) = (&fact.rust, &fact.item, &fact.about);
        code += &format!("const _: () = assert!(({rust}) as u64 == {value}, \"{item}: {about}\");\n");
    }
    code
}

#[test]
fn every_item_equals_c() {
    let Some(compiler) = CCompiler::host() else {
        return;
    };
    let code = assertions(checkout(), &compiler);
    Scratch::new("equal", checkout(), &every_feature(), &code).check().unwrap_or_else(|errors| panic!("{errors}"));
}

#[test]
fn planted_faults_are_found() {
    // File, what it has, the fault, and what the judge says.
    const FAULTS: [[&str; 4]; 8] = [
        [
            "constants",
            "CL_DEVICE_NAME: cl_device_info = 0x102B",
            "CL_DEVICE_NAME: cl_device_info = 0x102C",
            "CL_DEVICE_NAME: value",
        ],
        [
            "constants",
            "CL_DEVICE_TYPE_ALL: cl_device_type = 0xFFFFFFFF",
            "CL_DEVICE_TYPE_ALL: cl_device_type = !0",
            "CL_DEVICE_TYPE_ALL: value",
        ],
        ["limits", "CL_M_PI_F: cl_float = 3.1415927", "CL_M_PI_F: cl_float = 3.1415925", "CL_M_PI_F: value"],
        ["types", "cl_pipe_info = cl_uint", "cl_pipe_info = cl_ulong", "cl_pipe_info: size"],
        ["types", "cl_half = u16", "cl_half = i16", "cl_half: signedness"],
        [
            "types",
            "pub image_channel_order: cl_channel_order",
            "pub image_channel_order: u64",
            "cl_image_format: offset of image_channel_data_type",
        ],
        [
            "signatures",
            "clFlush_t = unsafe extern \"system\" fn(command_queue: cl_command_queue)",
            "clFlush_t = unsafe extern \"system\" fn(command_queue: cl_context)",
            "clFlush: signature",
        ],
        [
            "signatures",
            "clFinish_t = unsafe extern \"system\"",
            "clFinish_t = unsafe extern \"C\"",
            "clFinish: signature",
        ],
    ];
    let Some(compiler) = CCompiler::host() else {
        return;
    };
    let copy = scratch::copy_of_library("planted-library");
    for [file, sound, fault, _] in FAULTS {
        let path = copy.join(source::GENERATED).join(format!("{file}.rs"));
        let text = fs::read_to_string(&path).unwrap();
        assert!(text.contains(sound), "{file}.rs has no `{sound}`");
        fs::write(path, text.replace(sound, fault)).unwrap();
    }
    let code = assertions(&copy, &compiler);
    let errors = Scratch::new("planted", &copy, &every_feature(), &code).check().unwrap_err();
    for [_, _, fault, verdict] in FAULTS {
        assert!(errors.contains(verdict), "`{fault}` went unnoticed:\n{errors}");
    }
}

#[test]
fn a_wrong_handle_type_does_not_compile() {
    let release = |handle: &str| {
        let code = format!("use opencl_sys::*; pub unsafe fn f(x: {handle}) {{ unsafe {{ clReleaseMemObject(x) }}; }}");
        Scratch::new("handle", checkout(), &every_feature(), &code).check()
    };
    assert_eq!(release("cl_mem"), Ok(()));
    assert!(release("cl_kernel").unwrap_err().contains("E0308"));
}

#[test]
fn a_function_above_the_chosen_version_does_not_compile() {
    let import =
        |features: &str| Scratch::new("above", checkout(), features, "pub use opencl_sys::clSVMAlloc;").check();
    assert_eq!(import("CL_VERSION_2_0 dynamic link"), Ok(()));
    assert!(import("CL_VERSION_1_2 dynamic link").unwrap_err().contains("E0432"));
}

#[test]
#[ignore = "run by `cargo xtask cross`, which then checks the crate for that target"]
fn write_assertions_for_target() {
    let target = env::var("ABI_TARGET").expect("ABI_TARGET names a Rust target");
    let folder = PathBuf::from(env::var_os("ABI_CRATE").expect("ABI_CRATE names a folder"));
    let compiler = CCompiler::clang_for(&target);
    Scratch::at(folder, checkout(), &every_feature(), &assertions(checkout(), &compiler));
}
