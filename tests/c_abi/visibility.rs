//! Each feature set shows what C shows: nothing less, and nothing more.

use std::collections::BTreeSet;

use crate::c_compiler::CCompiler;
use crate::scratch::Scratch;
use crate::source::Source;
use crate::{VERSIONS, checkout, feature};

/// Macros that steer the C compiler, and have no meaning in Rust.
const PLUMBING: [&str; 11] = [
    "CL_API_",
    "CL_CALLBACK",
    "CL_ALIGNED",
    "CL_HAS_",
    "CL_USE_DEPRECATED_",
    "CL_TARGET_",
    "CL_ENABLE_BETA_",
    "CL_PROGRAM_STRING_DEBUG_INFO",
    "CL_VERSION_1_",
    "CL_VERSION_2_",
    "CL_VERSION_3_",
];

fn api_names(compiler: &CCompiler, version: u32, beta: bool) -> BTreeSet<String> {
    let starts = |name: &str, prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
    let mut names = compiler.names(version, beta);
    let is_function = |name: &str| name.strip_prefix("cl").is_some_and(|rest| rest.starts_with(char::is_uppercase));
    names.retain(|name| {
        (is_function(name) || starts(name, &["cl_", "_cl_", "CL", "pfn_cl"])) && !starts(name, &PLUMBING)
    });
    names
}

#[test]
fn each_version_shows_what_c_shows() {
    let Some(compiler) = CCompiler::host().filter(CCompiler::has_pinned_headers) else {
        return;
    };
    let source = Source::read(checkout());
    let mut all = api_names(&compiler, 310, true);
    let ours = source.constants.keys().chain(source.aliases.keys()).chain(source.structs.keys());
    all.extend(ours.cloned());
    all.remove("__GLsync");

    let targets = VERSIONS.map(|version| (version, false)).into_iter().chain([(120, true), (310, true)]);
    for (version, beta) in targets {
        let shown = api_names(&compiler, version, beta);
        // A name that both globs bring is ambiguous, so a hidden one must come from `hidden` alone.
        let (mut hidden, mut uses) = (String::new(), String::new());
        for name in &all {
            let table = source.extension_functions.iter().find(|(_, function)| function == name);
            let at_root = table.is_none() || source.root_functions.contains(name);
            if let Some((module, _)) = table.filter(|_| shown.contains(name)) {
                uses += &format!("const _: () = {{ let _ = ext::{module}::Functions::{name}; }};\n");
            }
            if at_root && shown.contains(name) {
                uses += &format!("use {{opencl_sys::{name} as _, opencl_sys::linked::{name} as _}};\n");
            } else {
                hidden += &format!("pub struct {name};\n");
                uses += &format!("const _: {name} = {name};\n");
            }
        }
        let code = format!("#![allow(warnings)]\nuse {{hidden::*, opencl_sys::*}};\nmod hidden {{\n{hidden}}}\n{uses}");
        let features =
            format!("dynamic link {} {}", feature(version).unwrap_or_default(), if beta { "beta" } else { "" });
        if let Err(errors) = Scratch::new("shown", checkout(), &features, &code).check() {
            panic!("with the features {features}:\n{errors}");
        }
    }
}
