//! The library's items, read from its source rather than from the generator.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

pub const GENERATED: &str = "opencl-sys/src/generated";

#[derive(Default)]
pub struct Source {
    pub constants: BTreeMap<String, syn::ItemConst>,
    pub aliases: BTreeMap<String, syn::Type>,
    pub structs: BTreeMap<String, syn::Fields>,
    pub root_functions: Vec<String>,
    /// Module and function.
    pub extension_functions: Vec<(String, String)>,
    from_extensions: BTreeSet<String>,
}

impl Source {
    pub fn read(package: &Path) -> Self {
        let mut source = Self::default();
        for entry in fs::read_dir(package.join(GENERATED)).unwrap().map(Result::unwrap) {
            let text = fs::read_to_string(entry.path()).unwrap();
            match entry.file_name().to_str() {
                Some("function_list.rs") => {
                    source.root_functions = listed(&text).map(|(_, name)| name).collect();
                }
                Some("extension_list.rs") => source.extension_functions = listed(&text).collect(),
                Some("origins.toml") => source.from_extensions = from_extensions(&text),
                // The markers of `info` are no types of C.
                Some("queries.rs") => {}
                _ => source.add_items(&text),
            }
        }
        source
    }

    fn add_items(&mut self, text: &str) {
        for item in syn::parse_file(text).unwrap().items {
            match item {
                syn::Item::Const(item) => drop(self.constants.insert(item.ident.to_string(), item)),
                syn::Item::Type(item) => drop(self.aliases.insert(item.ident.to_string(), *item.ty)),
                syn::Item::Struct(item) => drop(self.structs.insert(item.ident.to_string(), item.fields)),
                _ => {}
            }
        }
    }

    /// Whether every release of the headers agrees on it.
    pub fn is_core(&self, name: &str) -> bool {
        let name = name.trim_end_matches("_t").trim_end_matches("_fn");
        !self.from_extensions.contains(name) && !name.ends_with("cl_icd_dispatch")
    }
}

fn from_extensions(origins: &str) -> BTreeSet<String> {
    let origins: toml::Table = origins.parse().unwrap();
    let groups = origins["group"].as_array().unwrap().iter().filter(|group| group["origin"].get("extension").is_some());
    groups.flat_map(|group| group["items"].clone().try_into::<Vec<String>>().unwrap()).collect()
}

pub fn string(literal: &syn::Expr) -> Option<String> {
    match literal {
        syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(text), .. }) => Some(text.value()),
        _ => None,
    }
}

/// Each `fn` of a list, with the `mod` that it stands in.
fn listed(list: &str) -> impl Iterator<Item = (String, String)> {
    let mut module = String::new();
    list.lines().filter_map(move |line| {
        match line.trim().split_once('(')?.0.split_once(' ')? {
            ("mod", name) => module = name.to_owned(),
            ("fn", name) => return Some((module.clone(), name.to_owned())),
            _ => {}
        }
        None
    })
}
