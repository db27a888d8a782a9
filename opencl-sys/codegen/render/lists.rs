//! Writes the two lists that all per-function code is expanded from.

use super::super::api::Api;
use super::super::docs::{self, Style};
use super::super::model::{Item, Kind, Signature, module_of, revision};
use super::super::registry;

const ROOT_DOC: &str = r#"
/// Expands `callback! { .. }` once, with every core and OpenGL sharing function in it.
///
/// The list is the same whatever the features, so turn on the newest version, and have
/// `opencl_sys::*`, `c_char` and `c_void` in scope. The braces after each signature say which
/// version and extension it is from, which feature shows it, and which parameter takes its status.
///
/// ```
/// macro_rules! names {
///     ($(
///         $(#[doc = $doc:literal])*
///         fn $name:ident($($parameter:ident: $type:ty),*) -> $result:ty {
///             since: ($major:literal, $minor:literal),
///             $(feature: $feature:literal,)?
///             $(extension: $extension:literal,)?
///             $(errcode: $errcode:ident,)?
///         }
///     )*) => { [$(stringify!($name)),*] };
/// }
/// assert!(opencl_sys::with_functions!(names).contains(&"clFinish"));
/// ```
#[macro_export]
"#;

const EXTENSIONS_DOC: &str = r#"
/// Expands `callback! { .. }` once, with every extension that has functions.
///
/// Like [`with_functions`], but turn on `beta` too, and drop each module's attributes: its `cfg`
/// names this crate's features. A module has its name in `ext`, the name that drivers advertise, and
/// the first and last revision with these signatures if not all have them (a last below the first
/// means all but those between). A function has its pointer type and its index in `cl_icd_dispatch`.
///
/// ```
/// macro_rules! names {
///     ($(
///         $(#[$attribute:meta])*
///         mod $module:ident($extension:literal, $revisions:expr) {$(
///             $(#[doc = $doc:literal])*
///             fn $name:ident($($parameter:ident: $type:ty),*) -> $result:ty {
///                 $(feature: $feature:literal,)?
///                 pointer: $pointer:ident,
///                 slot: $slot:expr,
///                 $(errcode: $errcode:ident,)?
///             }
///         )*}
///     )*) => { [$($(($extension, stringify!($name)),)*)*] };
/// }
/// assert!(opencl_sys::with_extensions!(names).contains(&("cl_khr_icd", "clIcdGetPlatformIDsKHR")));
/// ```
#[macro_export]
"#;

/// `(name: type, ..) -> result`
pub fn signature(signature: &Signature) -> String {
    let parameters: Vec<String> =
        signature.parameters.iter().map(|member| format!("{}: {}", member.name, member.ty)).collect();
    format!("({}) -> {}", parameters.join(", "), signature.result)
}

pub fn root(api: &Api) -> String {
    let entries = api.functions().filter(|item| item.is_at_the_root()).filter_map(|item| {
        let (major, minor) = item.origin.since;
        let mut facts = format!("since: ({major}, {minor}), ");
        facts.extend(item.origin.version_feature().map(|name| format!("feature: {name:?}, ")));
        facts.extend(item.origin.extension.iter().map(|name| format!("extension: {name:?}, ")));
        entry(api, item, &facts)
    });
    format!("{ROOT_DOC}{}", list("with_functions", &entries.collect::<String>()))
}

pub fn extensions(api: &Api) -> String {
    let mut groups: Vec<(&str, Vec<&Item>)> = Vec::new();
    for function in api.functions() {
        let Some(extension) = function.origin.extension.as_deref() else {
            continue;
        };
        match groups.iter_mut().find(|(name, _)| *name == extension) {
            Some((_, functions)) => functions.push(function),
            None => groups.push((extension, vec![function])),
        }
    }
    let modules = groups.iter().map(|(name, functions)| extension(api, name, functions));
    format!("{EXTENSIONS_DOC}{}", list("with_extensions", &modules.collect::<String>()))
}

fn extension(api: &Api, name: &str, functions: &[&Item]) -> String {
    let items = &api.items;
    let first = functions.iter().min_by_key(|function| function.origin.since);
    let Some(origin) = first.map(|function| &function.origin) else {
        return String::new();
    };
    let revision = revision(items, name).unwrap_or_default();
    let revisions = match registry::compatible_revisions(name, revision, origin.beta) {
        Some((first, last)) => format!("Some(({first:#X}, {last:#X}))"),
        None => "None".to_owned(),
    };
    let entries = functions.iter().filter_map(|function| {
        let feature = function.origin.version_feature();
        let mut facts: String = feature.iter().map(|name| format!("feature: {name:?}, ")).collect();
        facts += &format!("pointer: {}_fn, ", function.name());
        facts += &format!("slot: {:?}, ", slot(items, function.name()));
        entry(api, function, &facts)
    });
    format!(
        "\n/// {origin}\n{}mod {}({:?}, {revisions}) {{{}}}\n",
        origin.gate(),
        module_of(name),
        registry::advertised_as(name),
        indent(&entries.collect::<String>()),
    )
}

/// The function's index in the dispatch table.
fn slot(items: &[Item], function: &str) -> Option<usize> {
    let table = items.iter().find(|item| item.name() == "cl_icd_dispatch")?;
    let Kind::Struct(slots) = &table.declaration.kind else {
        return None;
    };
    slots.iter().position(|slot| slot.name == function)
}

fn entry(api: &Api, function: &Item, facts: &str) -> Option<String> {
    let declared = function.signature()?;
    let errcode = declared.parameters.iter().find(|member| member.name == "errcode_ret");
    let errcode = errcode.map_or("", |_| "errcode: errcode_ret, ");
    let doc = docs::comment(api, &docs::brief(api, function), Style::Plain);
    let (name, signature) = (function.name(), signature(declared));
    Some(format!("\n{doc}fn {name}{signature}\n{{ {facts}{errcode}}}\n"))
}

fn list(name: &str, entries: &str) -> String {
    let entries = indent(&indent(entries));
    format!("macro_rules! {name} {{\n    ($callback:ident) => {{ $callback! {{{entries}    }} }};\n}}\n")
}

fn indent(text: &str) -> String {
    let indented = |line: &str| format!("{}{line}\n", if line.is_empty() { "" } else { "    " });
    text.lines().map(indented).collect()
}
