//! The table of queries against the generated constants.

use std::collections::BTreeMap;

use opencl_sys::info::{self, Query, Value};

const CONSTANTS: [&str; 3] = [
    include_str!("../../opencl-sys/src/generated/constants.rs"),
    include_str!("../../opencl-sys/src/generated/khronos.rs"),
    include_str!("../../opencl-sys/src/generated/sharing.rs"),
];
const EXPORTS: &str = include_str!("../../opencl-sys/src/generated/exports.rs");
const TABLE: [&str; 3] = [
    include_str!("../../opencl-sys/src/util/info/table/platform.rs"),
    include_str!("../../opencl-sys/src/util/info/table/runtime.rs"),
    include_str!("../../opencl-sys/src/util/info/table/extensions.rs"),
];

fn names<Of>(queries: &[Query<Of, Value>]) -> Vec<&'static str> {
    queries.iter().map(|query| query.name()).collect()
}

/// The listed names, under the C type of their constants.
pub fn listed() -> BTreeMap<&'static str, Vec<&'static str>> {
    BTreeMap::from([
        ("cl_platform_info", names(info::Platform::QUERIES)),
        ("cl_device_info", names(info::Device::QUERIES)),
        ("cl_context_info", names(info::Context::QUERIES)),
        ("cl_command_queue_info", names(info::Queue::QUERIES)),
        ("cl_mem_info", names(info::Memory::QUERIES)),
        ("cl_image_info", names(info::Image::QUERIES)),
        ("cl_pipe_info", names(info::Pipe::QUERIES)),
        ("cl_sampler_info", names(info::Sampler::QUERIES)),
        ("cl_program_info", names(info::Program::QUERIES)),
        ("cl_program_build_info", names(info::Build::QUERIES)),
        ("cl_kernel_info", names(info::Kernel::QUERIES)),
        ("cl_kernel_arg_info", names(info::KernelArg::QUERIES)),
        ("cl_kernel_work_group_info", names(info::WorkGroup::QUERIES)),
        ("cl_kernel_sub_group_info", names(info::SubGroup::QUERIES)),
        ("cl_event_info", names(info::Event::QUERIES)),
        ("cl_profiling_info", names(info::Profiling::QUERIES)),
        ("cl_gl_context_info", names(info::GlContext::QUERIES)),
        ("cl_gl_texture_info", names(info::GlTexture::QUERIES)),
        ("cl_semaphore_info_khr", names(info::Semaphore::QUERIES)),
        #[cfg(feature = "beta")]
        ("cl_command_buffer_info_khr", names(info::CommandBuffer::QUERIES)),
        #[cfg(feature = "beta")]
        ("cl_mutable_command_info_khr", names(info::MutableCommand::QUERIES)),
        #[cfg(feature = "beta")]
        ("cl_svm_pointer_info_khr", names(info::SvmPointer::QUERIES)),
    ])
}

/// The features in a line such as `#[cfg(all(feature = "a", feature = "b"))]`.
fn features(line: &str) -> Vec<&str> {
    line.split('"').skip(1).step_by(2).collect()
}

/// Each name with the features of the last line before it that starts with `gate`.
fn gated(text: &'static str, gate: &str) -> BTreeMap<&'static str, Vec<&'static str>> {
    let (mut current, mut names) = (Vec::new(), BTreeMap::new());
    for line in text.lines().map(str::trim) {
        if line.starts_with(gate) || line.starts_with('}') {
            current = features(line);
        } else if line.starts_with("CL_") {
            names.insert(line.split([':', ',']).next().unwrap(), current.clone());
        }
    }
    names
}

#[test]
fn every_query_of_the_core_and_of_khronos_is_listed() {
    let (listed, gates) = (listed(), gated(EXPORTS, "#[cfg"));
    let mut wanted = 0;
    for item in CONSTANTS.iter().flat_map(|file| file.split("\n\n")) {
        let Some((doc, constant)) = item.split_once("pub const ") else {
            continue;
        };
        let mut words = constant.split([':', '=']).map(str::trim);
        let (name, c_type) = (words.next().unwrap(), words.next().unwrap());
        // `cl_kernel_exec_info` is set, not asked.
        let is_query = c_type.contains("_info") && c_type != "cl_kernel_exec_info";
        let is_ours = doc.contains("\n/// OpenCL ") || doc.replace('[', "").contains("xtension `cl_khr_");
        if is_query && is_ours && (cfg!(feature = "beta") || !gates[name].contains(&"beta")) {
            let is_listed = listed.get(c_type).is_some_and(|names| names.contains(&name));
            assert!(is_listed, "{name}, a {c_type}, is not in the table");
            wanted += 1;
        }
    }
    // The one more is `CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR`, typed as the property that it also is.
    assert_eq!(listed.values().flatten().count(), wanted + 1);
}

#[test]
fn a_query_shows_exactly_when_its_constant_does() {
    let constants = gated(EXPORTS, "#[cfg");
    let queries: BTreeMap<_, _> = TABLE.iter().flat_map(|file| gated(file, "if (")).collect();
    assert!(queries.len() >= listed().values().flatten().count());
    for (name, features) in queries {
        assert_eq!(features, constants[name], "{name}");
    }
}
