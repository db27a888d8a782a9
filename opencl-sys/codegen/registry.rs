//! What Khronos' registry says of extensions: where each is specified, and which revisions are alike.

use super::constant_types::matches;
use super::model::Item;

const REGISTRY: &str = "https://registry.khronos.org/OpenCL";

/// The first and last revision of an extension that are known to share its signatures, if not all do.
/// If the last is below the first, only those between them differ.
const SAME_SIGNATURES: &[(&str, u32, u32)] = &[
    ("cl_khr_command_buffer", pack(0, 9, 5), pack(2, 0, 0) - 1),
    ("cl_khr_command_buffer_multi_device", pack(0, 9, 0), pack(0, 9, 2)),
    ("cl_khr_command_buffer_mutable_dispatch", pack(0, 9, 2), pack(0, 9, 5)),
    // 1.0.0 and 1.0.1 take a pointer to the address. PoCL 7.1 says 0.9.1, and takes the address.
    ("cl_ext_buffer_device_address", pack(1, 0, 2), pack(1, 0, 0) - 1),
];

/// Extensions that the core specification covers, so that each function has a reference page.
const WITH_PAGES: &str = "cl_khr_* cl_ext_image_requirements_info cl_ext_buffer_device_address";
/// Extensions whose specification in the registry is plain text.
const AS_TEXT: &str = "cl_arm_* cl_ext_* cl_qcom_ext_* cl_intel_accelerator cl_intel_*_media_sharing";
/// Extensions that the registry lists without a specification of their own.
const UNPUBLISHED: &str = "cl_APPLE_* cl_loader_layers cl_img_cancel_command cl_intel_program_scope_host_pipe";

const fn pack(major: u32, minor: u32, patch: u32) -> u32 {
    (major << 22) | (minor << 12) | patch
}

pub fn function_page(function: &Item) -> String {
    match function.origin.extension.as_deref().filter(|name| !matches(WITH_PAGES, name)) {
        Some(extension) => extension_page(extension),
        None => reference_page(function.name()),
    }
}

pub fn extension_page(extension: &str) -> String {
    let vendor = extension.split('_').nth(1).unwrap_or_default();
    let format = if matches(AS_TEXT, extension) { "txt" } else { "html" };
    match extension {
        _ if matches(WITH_PAGES, extension) => reference_page(extension),
        _ if matches(UNPUBLISHED, extension) => format!("{REGISTRY}/"),
        _ => format!("{REGISTRY}/extensions/{vendor}/{}.{format}", advertised_as(extension)),
    }
}

fn reference_page(name: &str) -> String {
    format!("{REGISTRY}/specs/unified/refpages/man/html/{name}.html")
}

/// The name that a driver lists: the headers split one of Intel's extensions by graphics API.
pub fn advertised_as(extension: &str) -> &str {
    const FORMAT_QUERY: &str = "cl_intel_sharing_format_query";
    if extension.starts_with(FORMAT_QUERY) { FORMAT_QUERY } else { extension }
}

/// The revisions whose signatures are those of the headers' `revision`, if not all of them are.
pub fn compatible_revisions(extension: &str, revision: u32, beta: bool) -> Option<(u32, u32)> {
    let holds = |first: u32, last: u32| revision.wrapping_sub(first) <= last.wrapping_sub(first);
    let known = SAME_SIGNATURES.iter().find(|&&(name, first, last)| name == extension && holds(first, last));
    known.map(|&(_, first, last)| (first, last)).or(beta.then_some((revision, revision)))
}
