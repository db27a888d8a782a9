//! The layer's files form no import circle.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use syn::{Item, UseTree};

/// As `["state", "objects"]`.
type Module = Vec<String>;

/// Adds the file of `module` and those below it, each with the paths that it imports or declares.
fn read(module: Module, all: &mut BTreeMap<Module, Vec<Module>>) {
    let stem = Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(module.join("/"));
    let files = [stem.join("lib.rs"), stem.join("mod.rs"), stem.with_extension("rs")];
    let text = files.iter().find_map(|file| fs::read_to_string(file).ok()).unwrap();
    let mut paths = Vec::new();
    for item in syn::parse_file(&text).unwrap().items {
        match item {
            Item::Use(import) => flatten(&import.tree, module.clone(), &mut paths),
            Item::Mod(child) if child.content.is_none() => {
                paths.push([&module[..], &[child.ident.to_string()]].concat());
                read(paths[paths.len() - 1].clone(), all);
            }
            _ => {}
        }
    }
    // A path may also be written out where it is used.
    for line in text.lines().filter(|line| !line.trim_start().starts_with("use ")) {
        for (start, _) in line.match_indices("crate::").chain(line.match_indices("super::")) {
            let path = line[start..].split(|letter: char| !letter.is_alphanumeric() && !"_:".contains(letter)).next();
            paths.push(path.unwrap().split("::").fold(module.clone(), step));
        }
    }
    all.insert(module, paths);
}

fn step(mut path: Module, name: &str) -> Module {
    match name {
        "crate" => path.clear(),
        "super" => drop(path.pop()),
        "self" => {}
        name => path.push(name.into()),
    }
    path
}

fn flatten(tree: &UseTree, path: Module, paths: &mut Vec<Module>) {
    match tree {
        UseTree::Path(inner) => flatten(&inner.tree, step(path, &inner.ident.to_string()), paths),
        UseTree::Group(group) => group.items.iter().for_each(|tree| flatten(tree, path.clone(), paths)),
        UseTree::Name(leaf) => paths.push(step(path, &leaf.ident.to_string())),
        UseTree::Rename(leaf) => paths.push(step(path, &leaf.ident.to_string())),
        UseTree::Glob(_) => paths.push(path),
    }
}

#[test]
fn the_files_form_no_circle() {
    let mut all = BTreeMap::new();
    read(Module::new(), &mut all);
    let file_of = |path: &Module| all.keys().filter(|file| path.starts_with(file)).max().unwrap();
    let others = |file, paths: &[Module]| BTreeSet::from_iter(paths.iter().map(file_of).filter(|other| *other != file));
    let mut left = BTreeMap::from_iter(all.iter().map(|(file, paths)| (file, others(file, paths))));
    assert!(left[&vec!["intercept".to_owned()]].contains(&vec!["watch".to_owned(), "handles".to_owned()]));
    while let Some((&leaf, _)) = left.iter().find(|(_, imports)| imports.iter().all(|file| !left.contains_key(file))) {
        left.remove(leaf);
    }
    assert!(left.is_empty(), "these are in a circle, or import one: {:?}", left.keys());
}
