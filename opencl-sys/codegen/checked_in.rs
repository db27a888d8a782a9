//! Keeps the `bindgen` feature additive: other headers add to the checked-in bindings and update
//! them, but take no item away and turn no extension back to an older revision.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use serde::Deserialize;

use super::model::{Item, Kind, Origin, TOPICS, revision};
use super::{Result, declarations};

/// The generated file that says which version or extension each item is from.
pub const ORIGINS: &str = "origins.toml";

#[derive(Deserialize)]
struct Origins {
    group: Vec<Group>,
}

#[derive(Deserialize)]
struct Group {
    origin: Origin,
    items: Vec<String>,
}

/// The contents of [`ORIGINS`].
pub fn origins(items: &[Item]) -> String {
    let mut groups = BTreeMap::<&Origin, String>::new();
    for item in items {
        *groups.entry(&item.origin).or_default() += &format!("    {:?},\n", item.name());
    }
    let group = |(Origin { since: (major, minor), extension, beta }, names): (&Origin, String)| {
        let extension: String = extension.iter().map(|name| format!(", extension = {name:?}")).collect();
        format!(
            "\n[[group]]\norigin = {{ since = [{major}, {minor}], beta = {beta}{extension} }}\nitems = [\n{names}]\n"
        )
    };
    groups.into_iter().map(group).collect()
}

/// The items of the files that the generator wrote into `folder`.
pub fn read(folder: &Path) -> Result<Vec<Item>> {
    let Origins { group: groups } = toml::from_str(&fs::read_to_string(folder.join(ORIGINS))?)?;
    let origins: BTreeMap<&String, &Origin> =
        groups.iter().flat_map(|group| group.items.iter().map(|name| (name, &group.origin))).collect();
    let mut items = Vec::new();
    for (topic, _) in TOPICS {
        let file = syn::parse_file(&fs::read_to_string(folder.join(format!("{topic}.rs")))?)?;
        for mut declaration in file.items.iter().flat_map(declarations::from_syntax) {
            match declaration.kind {
                Kind::Function(_) => declaration.name.truncate(declaration.name.len() - "_t".len()),
                _ if declaration.name.ends_with("_fn") => continue,
                _ => {}
            }
            let origin =
                origins.get(&declaration.name).ok_or_else(|| format!("{ORIGINS} lacks {}", declaration.name))?;
            items.push(Item { origin: (*origin).clone(), declaration, topic });
        }
    }
    Ok(items)
}

pub fn lay_over(mut known: Vec<Item>, found: Vec<Item>) -> Vec<Item> {
    let extensions: BTreeSet<&String> = known.iter().filter_map(|item| item.origin.extension.as_ref()).collect();
    let outdated: BTreeSet<String> = (extensions.into_iter())
        .filter(|extension| revision(&found, extension) < revision(&known, extension))
        .cloned()
        .collect();
    let positions: BTreeMap<String, usize> =
        known.iter().enumerate().map(|(at, item)| (item.name().to_owned(), at)).collect();

    for item in found {
        let Some(&at) = positions.get(item.name()) else {
            known.push(item);
            continue;
        };
        let old = &mut known[at];
        if old.origin.extension.as_ref().is_some_and(|extension| outdated.contains(extension)) {
            continue;
        }
        // An extension that became final needs `beta` no more; nothing is ever hidden further.
        old.origin.beta &= item.origin.beta;
        old.origin.since = old.origin.since.min(item.origin.since);
        match (&mut old.declaration.kind, item.declaration.kind) {
            // Its type may come from a comment that this release words differently.
            (Kind::Constant { value, .. }, Kind::Constant { value: new, .. }) => *value = new,
            (kind, new) => *kind = new,
        }
    }
    known
}
