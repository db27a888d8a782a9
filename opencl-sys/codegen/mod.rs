//! Turns the Khronos headers into the files of `src/generated`. Used by build.rs and by xtask.

mod api;
mod checked_in;
mod clang;
mod completeness;
mod constant_types;
mod constants;
mod declarations;
mod docs;
mod facts;
mod header_text;
mod model;
mod registry;
mod render;
mod roles;

use std::collections::BTreeMap;
use std::path::Path;

use api::Api;
use clang::{Clang, Target};
use facts::Facts;
use header_text::HeaderText;
use model::{Item, Origin, VERSIONS};

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Where the checked-in bindings lie, from the package's root.
pub const CHECKED_IN: &str = "opencl-sys/src/generated";

/// Where the facts lie.
pub const FACTS: &str = "opencl-sys/codegen/facts";

/// Which headers the generator is given.
#[derive(Clone, Copy, PartialEq)]
pub enum Release {
    /// The pinned release: the output depends on the headers alone.
    #[allow(dead_code, reason = "build.rs never has the pinned release")]
    Pinned,
    /// Any other: it is laid over the checked-in bindings, so that no item is lost.
    Other,
}

/// The generated files' contents, by file name. `headers` holds `CL/`.
pub fn generate(package: &Path, headers: &Path, release: Release) -> Result<BTreeMap<String, String>> {
    let facts = Facts::read(&package.join(FACTS))?;
    let ours = package.join("opencl-headers");
    let clang = Clang::new(&ours, headers);
    let text = HeaderText::scan(&ours, headers)?;

    let newest = clang.parse(Target::NEWEST)?;
    let mut declarations = declarations::tidy(newest.declarations.clone());
    declarations.extend(constants::evaluate(&clang, &text, &newest, release)?);

    // What C shows at each target version tells when an item appeared.
    let stable = clang.parse(Target { beta: false, ..Target::NEWEST })?.names();
    let mut shown = Vec::new();
    for version in VERSIONS.into_iter().filter(|version| *version != Target::NEWEST.version) {
        shown.push((version, clang.parse(Target { version, beta: true })?.names()));
    }
    shown.push((Target::NEWEST.version, newest.names()));

    let mut items = Vec::new();
    for declaration in declarations {
        let name = declaration.c_name();
        let first = shown.iter().find(|(_, names)| names.contains(name));
        let origin = Origin {
            since: first.map_or(VERSIONS[0], |(version, _)| *version),
            extension: text.extension_of(name).map(str::to_owned),
            beta: first.is_some() && !stable.contains(name),
        };
        let order = text.position_of(name);
        items.push((order, Item { topic: text.topic_of(&declaration), origin, declaration }));
    }
    items.sort_by_key(|(order, _)| *order);
    let mut items: Vec<Item> = items.into_iter().map(|(_, item)| item).collect();

    if release == Release::Other {
        items = checked_in::lay_over(checked_in::read(&package.join(CHECKED_IN))?, items);
    }
    declarations::complete_dispatch_table(&mut items);
    let api = Api::new(items, facts);
    if release == Release::Pinned {
        completeness::check(&api)?;
    }
    Ok(render::files(&api))
}
