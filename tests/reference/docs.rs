//! The docs of the generated items, read from the source.

use std::fs;
use std::path::Path;

use opencl_sys::facts::{self, Role, Type};

const FILES: &str =
    "functions types constants errors limits dispatch sharing khronos vendor extension_names signatures";

fn text(attributes: &[syn::Attribute]) -> String {
    let line = |attribute: &syn::Attribute| match &attribute.meta.require_name_value().ok()?.value {
        syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(line), .. }) => Some(line.value().trim().to_owned() + "\n"),
        _ => None,
    };
    attributes.iter().filter_map(line).collect()
}

/// The name and doc of each item and field in a generated file.
fn docs(file: &str) -> Vec<(String, String)> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("opencl-sys/src/generated/{file}.rs"));
    let mut docs = Vec::new();
    for item in syn::parse_file(&fs::read_to_string(path).unwrap()).unwrap().items {
        match item {
            syn::Item::Fn(item) => docs.push((item.sig.ident.to_string(), text(&item.attrs))),
            syn::Item::Const(item) => docs.push((item.ident.to_string(), text(&item.attrs))),
            syn::Item::Type(item) => docs.push((item.ident.to_string(), text(&item.attrs))),
            syn::Item::Struct(item) => {
                docs.push((item.ident.to_string(), text(&item.attrs)));
                for field in item.fields.iter().filter(|field| matches!(field.vis, syn::Visibility::Public(_))) {
                    docs.push((format!("{}.{}", item.ident, field.ident.as_ref().unwrap()), text(&field.attrs)));
                }
            }
            _ => {}
        }
    }
    docs
}

/// Whether a first paragraph says no more than where its item is from, or what a field is called.
fn says_nothing(summary: &str) -> bool {
    const FILLER: [&str; 7] = ["opencl", "extension", "provisional", "from", "the", "field", ""];
    let words =
        summary.split(['`', '[', ']', '(', ')']).step_by(2).flat_map(|prose| prose.split(|c: char| !c.is_alphabetic()));
    words.map(str::to_lowercase).all(|word| FILLER.contains(&word.as_str()))
}

#[test]
fn no_summary_is_only_a_version() {
    for empty in ["", "OpenCL 1.0.", "Provisional extension `cl_khr_a`, from OpenCL 2.0.", "The `size` field."] {
        assert!(says_nothing(empty), "{empty}");
    }
    let docs: Vec<_> = FILES.split(' ').flat_map(docs).collect();
    assert!(docs.len() > 2500, "only {} items", docs.len());
    let bare = docs.iter().filter(|(_, doc)| says_nothing(doc.split("\n\n").next().unwrap()));
    assert_eq!(Vec::from_iter(bare.map(|(name, _)| name)), Vec::<&String>::new());
}

#[test]
fn each_root_function_says_what_its_signature_hides() {
    let docs = docs("functions");
    assert_eq!(docs.len(), opencl_sys::Function::ALL.len());
    for (name, doc) in docs {
        let function = facts::FUNCTIONS.iter().find(|function| function.name == name).unwrap();
        let (_, safety) = doc.split_once("# Safety").unwrap_or_else(|| panic!("{name} has no Safety"));
        let (safety, errors) = safety.split_once("# Errors").unwrap_or((safety, ""));
        for pointer in function.parameters.iter().filter(|each| each.role != Role::Value || each.ty == Type::Callback) {
            let line = safety.split("\n- ").find(|line| line.starts_with(&format!("`{}`:", pointer.name)));
            assert!(
                line.is_some_and(|line| line.to_lowercase().contains("null")),
                "{name} says nothing of {}",
                pointer.name
            );
        }
        let has_status = function.result == Type::Named(&opencl_sys::names::status)
            || function.parameters.iter().any(|parameter| parameter.name == "errcode_ret");
        // This one cannot fail.
        assert_eq!(errors.contains("- [`CL_"), has_status && name != "clUnloadCompiler", "{name}");
    }
}
