//! Writes the typed queries of `info`, and lets it read every plain structure.

use std::collections::BTreeSet;

use super::super::api::{Api, EXECUTION_STATUS};
use super::super::constant_types::matches;
use super::super::docs::{self, Style};
use super::super::model::{Item, Member};

/// The C type of a function's queries, the type that marks them in `info`, and the function there.
const SUBJECTS: [(&str, &str, &str); 28] = [
    ("cl_platform_info", "Platform", "platform"),
    ("cl_device_info", "Device", "device"),
    ("cl_context_info", "Context", "context"),
    ("cl_command_queue_info", "Queue", "queue"),
    ("cl_mem_info", "Memory", "memory"),
    ("cl_image_info", "Image", "image"),
    ("cl_pipe_info", "Pipe", "pipe"),
    ("cl_sampler_info", "Sampler", "sampler"),
    ("cl_program_info", "Program", "program"),
    ("cl_program_build_info", "Build", "build"),
    ("cl_kernel_info", "Kernel", "kernel"),
    ("cl_kernel_arg_info", "KernelArg", "kernel_arg"),
    ("cl_kernel_work_group_info", "WorkGroup", "work_group"),
    ("cl_kernel_sub_group_info", "SubGroup", "sub_group"),
    ("cl_event_info", "Event", "event"),
    ("cl_profiling_info", "Profiling", "profiling"),
    ("cl_gl_context_info", "GlContext", "gl_context"),
    ("cl_gl_texture_info", "GlTexture", "gl_texture"),
    ("cl_semaphore_info_khr", "Semaphore", "semaphore"),
    ("cl_command_buffer_info_khr", "CommandBuffer", "command_buffer"),
    ("cl_mutable_command_info_khr", "MutableCommand", "mutable_command"),
    ("cl_svm_pointer_info_khr", "SvmPointer", "svm_pointer"),
    ("cl_image_requirements_info_ext", "ImageRequirements", "image_requirements"),
    ("cl_icdl_info", "Loader", "loader"),
    ("cl_mem_info_intel", "UsmPointer", "usm_pointer"),
    ("cl_accelerator_info_intel", "Accelerator", "accelerator"),
    ("cl_image_pitch_info_qcom", "ImagePitch", "image_pitch"),
    ("cl_gl_platform_info", "CglContext", "cgl_context"),
];

pub fn queries(api: &Api) -> String {
    let (mut text, mut written) = (String::new(), BTreeSet::new());
    for (c_type, marker, function) in SUBJECTS {
        let mut queries = api.values(c_type);
        queries.retain(|query| api.query(query).is_some() && written.insert(query.name()));
        text += &subject(c_type, marker, function, &queries);
        text.extend(queries.iter().filter_map(|query| constant(api, query, marker, function)));
    }
    text
}

fn subject(c_type: &str, marker: &str, function: &str, queries: &[&Item]) -> String {
    let earliest = queries.iter().map(|query| &query.origin).min_by_key(|origin| (origin.beta, origin.since));
    let gate = earliest.map(|origin| origin.gate()).unwrap_or_default();
    let row =
        |query: &&Item| format!("        {}{}.untyped(),\n", query.origin.gate().replace('\n', " "), query.name());
    format!(
        "\n/// Marks the queries of [`{function}`](super::{function}()).\n{gate}#[derive(Debug)]\npub enum {marker} {{}}\n\n\
         {gate}impl {marker} {{\n    pub(super) const NAMES: &Names = &names::{c_type};\n\n    \
         /// All of these queries that the features show. One that has two names is listed twice.\n    \
         pub const QUERIES: &[Query<Self, Value>] = &[\n{}    ];\n}}\n",
        queries.iter().map(row).collect::<String>()
    )
}

fn constant(api: &Api, query: &Item, marker: &str, function: &str) -> Option<String> {
    let (name, origin, (answer, line)) = (query.name(), &query.origin, api.query(query)?);
    // A query that became core shares the core's facts, but keeps its own types.
    let own_type = api.item(&format!("{answer}_khr")).filter(|_| name.ends_with("_KHR"));
    let answer = own_type.map_or(answer.as_str(), Item::name);
    Some(format!(
        "\n{}///\n/// [`{name}`](crate::{name}), for [`{function}`](super::{function}()). {origin}\n\
         {}pub const {name}: Query<{marker}, {}> = query!({name});\n",
        docs::comment(api, line, Style::Plain),
        origin.gate(),
        rust_type(answer),
    ))
}

/// What `info` makes of an answer, whose type is spelt as in the facts.
fn rust_type(answer: &str) -> String {
    let list = answer.strip_prefix('[').and_then(|ty| ty.strip_suffix(']')).filter(|ty| !ty.contains(';'));
    match (answer, list.or(answer.strip_prefix("properties "))) {
        ("text", _) => "String",
        ("cl_bool", _) => "bool",
        (EXECUTION_STATUS, _) => "cl_int",
        (_, Some("cl_name_version" | "cl_name_version_khr")) => "Vec<NameVersion>",
        (_, Some("*const c_char")) => "Vec<String>",
        (_, Some("*mut u8")) => "Vec<Vec<u8>>",
        (_, Some(element)) => return format!("Vec<{element}>"),
        (_, None) => answer,
    }
    .to_owned()
}

pub fn structures(api: &Api) -> String {
    let field = |member: &Member| match member.elements() {
        ("c_char", 2..) => format!("{} as text", member.name),
        _ => member.name.clone(),
    };
    // A name with a version has a form of its own.
    let names = api.items.iter().map(Item::name).filter(|name| !matches("cl_name_version*", name));
    let line =
        |name| format!("structure!({name}: {});\n", Vec::from_iter(api.fields(name).iter().map(field)).join(", "));
    "\n".to_owned() + &names.filter(|name| is_plain_structure(api, name)).map(line).collect::<String>()
}

/// Whether it holds only numbers, pointers to data and such structures.
fn is_plain_structure(api: &Api, name: &str) -> bool {
    let is_plain = |member: &Member| {
        let ty = api.aliases(member.elements().0).last().unwrap_or_default();
        ty.starts_with('*') || matches("c_* u* i* f32 f64", ty) || is_plain_structure(api, ty)
    };
    !api.fields(name).is_empty() && api.fields(name).iter().all(is_plain)
}
