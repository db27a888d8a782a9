//! What the specification says about functions and the headers do not.

use super::constant_types::matches;
use super::model::Item;

const REGISTRY: &str = "https://registry.khronos.org/OpenCL";

/// Function, the version that deprecated it, and what replaced it.
const DEPRECATED: &[(&str, &str, &str)] = &[
    ("clSetCommandQueueProperty", "1.1", "the properties that a queue is created with"),
    ("clCreateImage2D", "1.2", "`clCreateImage`"),
    ("clCreateImage3D", "1.2", "`clCreateImage`"),
    ("clEnqueueMarker", "1.2", "`clEnqueueMarkerWithWaitList`"),
    ("clEnqueueBarrier", "1.2", "`clEnqueueBarrierWithWaitList`"),
    ("clEnqueueWaitForEvents", "1.2", "`clEnqueueBarrierWithWaitList`"),
    ("clUnloadCompiler", "1.2", "`clUnloadPlatformCompiler`"),
    ("clGetExtensionFunctionAddress", "1.2", "`clGetExtensionFunctionAddressForPlatform`"),
    ("clCreateFromGLTexture2D", "1.2", "`clCreateFromGLTexture`"),
    ("clCreateFromGLTexture3D", "1.2", "`clCreateFromGLTexture`"),
    ("clCreateCommandQueue", "2.0", "`clCreateCommandQueueWithProperties`"),
    ("clCreateSampler", "2.0", "`clCreateSamplerWithProperties`"),
    ("clEnqueueTask", "2.0", "`clEnqueueNDRangeKernel` with one work-item"),
    ("clGetKernelSubGroupInfoKHR", "2.1", "`clGetKernelSubGroupInfo`"),
    ("clSetProgramReleaseCallback", "3.0", "nothing: program-scope destructors are gone"),
];

/// The first and last revision of a provisional extension that are known to share its signatures.
const SAME_SIGNATURES: &[(&str, u32, u32)] = &[
    ("cl_khr_command_buffer", pack(0, 9, 5), pack(2, 0, 0) - 1),
    ("cl_khr_command_buffer_multi_device", pack(0, 9, 0), pack(0, 9, 2)),
    ("cl_khr_command_buffer_mutable_dispatch", pack(0, 9, 2), pack(0, 9, 5)),
];

/// Extensions that the core specification covers, so that each function has a reference page.
const WITH_PAGES: &str = "cl_khr_* cl_ext_image_requirements_info cl_ext_buffer_device_address";
/// Extensions whose specification in the registry is plain text.
const AS_TEXT: &str = "cl_arm_* cl_ext_* cl_qcom_ext_* cl_intel_accelerator cl_intel_*_media_sharing";
/// Extensions that the registry lists without a specification of their own.
const UNPUBLISHED: &str = "cl_APPLE_* cl_loader_layers cl_img_cancel_command cl_intel_program_scope_host_pipe";

/// Property lists whose keys are also queries, and so are narrower than the list.
const MIXED_LISTS: [&str; 2] = ["*const cl_queue_properties", "*const cl_sampler_properties"];

const fn pack(major: u32, minor: u32, patch: u32) -> u32 {
    (major << 22) | (minor << 12) | patch
}

/// The lines of a function's doc.
pub fn doc(function: &Item) -> Vec<String> {
    let mut lines = vec![function.origin.to_string()];
    if let Some((_, version, by)) = DEPRECATED.iter().find(|(name, ..)| *name == function.name()) {
        lines.push(format!("Deprecated in OpenCL {version}; replaced by {by}."));
    }
    let mut parameters = function.signature().into_iter().flat_map(|signature| &signature.parameters);
    if parameters.any(|parameter| MIXED_LISTS.contains(&parameter.ty.as_str())) {
        lines.push("Some keys and values are 32-bit: widen each with `.into()`, never `.cast()` the list.".into());
    }
    lines.push(format!("[Reference]({REGISTRY}/{})", page(function)));
    lines
}

fn page(function: &Item) -> String {
    match function.origin.extension.as_deref().filter(|name| !matches(WITH_PAGES, name)) {
        None => format!("specs/unified/refpages/man/html/{}.html", function.name()),
        Some(extension) if matches(UNPUBLISHED, extension) => String::new(),
        Some(extension) => {
            let vendor = extension.split('_').nth(1).unwrap_or_default();
            let format = if matches(AS_TEXT, extension) { "txt" } else { "html" };
            format!("extensions/{vendor}/{}.{format}", advertised_as(extension))
        }
    }
}

/// The name that a driver lists: the headers split one of Intel's extensions by graphics API.
pub fn advertised_as(extension: &str) -> &str {
    const FORMAT_QUERY: &str = "cl_intel_sharing_format_query";
    if extension.starts_with(FORMAT_QUERY) { FORMAT_QUERY } else { extension }
}

/// The revisions whose signatures are those of the headers' `revision`, if not all of them are.
pub fn compatible_revisions(extension: &str, revision: u32, beta: bool) -> Option<(u32, u32)> {
    let known =
        (SAME_SIGNATURES.iter()).find(|&&(name, first, last)| name == extension && (first..=last).contains(&revision));
    known.map(|&(_, first, last)| (first, last)).or(beta.then_some((revision, revision)))
}
