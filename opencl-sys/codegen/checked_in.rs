//! Keeps the `bindgen` feature additive: other headers add to the checked-in bindings and update
//! them, but take no item away and turn no extension back to an older revision.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use quote::ToTokens;

use super::model::{Item, Kind, Origin, TOPICS, revision};
use super::{Result, declarations};

/// The items of the files that the generator wrote into `folder`.
pub fn read(folder: &Path) -> Result<Vec<Item>> {
    let mut items = Vec::new();
    for (topic, _) in TOPICS {
        let file = syn::parse_file(&fs::read_to_string(folder.join(format!("{topic}.rs")))?)?;
        for syntax in &file.items {
            let tokens = syntax.to_token_stream().to_string();
            let origin = Origin::from_doc(tokens.split('"').nth(1).unwrap_or_default());
            for mut declaration in declarations::from_syntax(syntax) {
                match declaration.kind {
                    Kind::Function(_) => declaration.name.truncate(declaration.name.len() - 2),
                    _ if declaration.name.ends_with("_fn") => continue,
                    _ => {}
                }
                items.push(Item { declaration, origin: origin.clone(), topic });
            }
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
