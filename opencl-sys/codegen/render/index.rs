//! Writes what only rustdoc reads: the index by topic, and the docs of the extensions' tables.

use std::collections::BTreeSet;

use super::super::api::Api;
use super::super::docs::{self, Style};
use super::super::facts::Topic;
use super::super::model::{Item, Kind, Origin, module_of};

pub fn topics(api: &Api) -> String {
    // A type's page lists its values.
    let valued = api.enumerations().filter(|ty| api.item(ty).is_some()).flat_map(|ty| api.values(ty));
    let valued: BTreeSet<&str> = valued.map(Item::name).collect();
    let page = |topic: &Topic| {
        let is_listed = |item: &&Item| match &item.declaration.kind {
            Kind::Function(_) => item.is_at_the_root() && topic.functions.contains_key(item.name()),
            _ if item.origin.extension.is_some() && item.topic != "errors" => false,
            Kind::Constant { .. } => !valued.contains(item.name()) && topic.constant(item.name()).is_some(),
            _ => topic.types.contains_key(item.name()),
        };
        let mut paragraphs = vec![topic.about.clone()?.trim().to_owned()];
        paragraphs.extend(docs::tables(api, &Vec::from_iter(api.items.iter().filter(is_listed))));
        if !topic.extensions.is_empty() {
            let rows = topic.extensions.iter().map(|(name, about)| format!("\n| {name} | {about} |"));
            paragraphs.push(format!("# Extensions\n\n| Name | Adds |\n|---|---|{}", rows.collect::<String>()));
        }
        Some(format!("\n{}pub mod {} {{}}\n", docs::comment(api, &paragraphs.join("\n\n"), Style::Linked), topic.name))
    };
    api.facts.topics.iter().filter_map(page).collect()
}

/// These are too long for `with_extensions!`, which every build expands.
pub fn extension_docs(api: &Api) -> String {
    let mut text =
        "\n/// The doc of a module of `ext`, or of one of its functions.\nmacro_rules! extension_doc {\n".to_owned();
    let mut arm = |name: &str, doc: String, origin: &Origin| {
        text += &format!("    ({name}) => {{ r#\"{}\"# }};\n", docs::mark_up(api, &doc, Style::of(origin)));
    };
    let mut modules = BTreeSet::new();
    for function in api.functions() {
        let Some(extension) = &function.origin.extension else {
            continue;
        };
        if modules.insert(extension) {
            arm(&module_of(extension), docs::extension(api, extension, &function.origin.to_string()), &function.origin);
        }
        arm(function.name(), docs::text(api, function), &function.origin);
    }
    text + "}\n"
}
