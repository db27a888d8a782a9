//! Reads Rust syntax into declarations, and irons out how header releases differ in form.

use std::collections::{BTreeMap, BTreeSet};

use quote::ToTokens;

use super::constant_types::matches;
use super::model::{Declaration, Item, Kind, Member, Signature};

/// The declarations in one item of bindgen's output, or of ours.
pub fn from_syntax(item: &syn::Item) -> Vec<Declaration> {
    let (name, kind) = match item {
        syn::Item::Const(item) => (&item.ident, Kind::Constant { ty: spell(&item.ty), value: literal(&item.expr) }),
        syn::Item::Type(item) => match function_type(&item.ty) {
            Some(signature) => (&item.ident, Kind::Function(signature)),
            None => (&item.ident, Kind::Alias(spell(&item.ty))),
        },
        syn::Item::Struct(item) => (&item.ident, Kind::Struct(fields(&item.fields))),
        syn::Item::Union(item) => (&item.ident, Kind::Union(fields(&item.fields.named))),
        syn::Item::ForeignMod(block) => return block.items.iter().filter_map(prototype).collect(),
        _ => return Vec::new(),
    };
    vec![Declaration { name: name.to_string(), kind }]
}

/// Leaves one declaration for each function, however many of its prototype, `_t` and `_fn` the
/// headers have, and turns structures into what users name and fill in.
pub fn tidy(parsed: Vec<Declaration>) -> Vec<Declaration> {
    let parsed = without_stand_ins(parsed);
    let first_members: BTreeMap<String, Member> = (parsed.iter())
        .filter_map(|declaration| match &declaration.kind {
            Kind::Union(members) => Some((declaration.name.clone(), members.first()?.clone())),
            _ => None,
        })
        .collect();

    let mut seen = BTreeSet::new();
    let mut tidy = Vec::new();
    for Declaration { name, kind } in parsed {
        let function = name.strip_suffix("_t").or(name.strip_suffix("_fn")).unwrap_or(&name);
        let mut keep = |name: &str, kind| {
            if seen.insert(name.to_owned()) {
                tidy.push(Declaration { name: name.to_owned(), kind });
            }
        };
        match kind {
            Kind::Union(_) if name.contains("__bindgen") => {}
            _ if name.starts_with("pfn_") => keep(&name, Kind::Alias(format!("{}_fn", &name[4..]))),
            Kind::Function(_) => keep(function, kind),
            Kind::Alias(_) if function != name => {}
            // The typedef's name goes to the structure itself, and its tag becomes the alias.
            Kind::Alias(tag) if tag == format!("_{name}") => keep(&tag, Kind::Alias(name)),
            Kind::Struct(fields) if !fields.is_empty() => {
                // The headers' anonymous unions only give a field a second name.
                let named = |field: Member| first_members.get(&field.ty).cloned().unwrap_or(field);
                let fields = fields.into_iter().map(named).collect();
                keep(name.trim_start_matches('_'), Kind::Struct(fields));
            }
            _ => keep(&name, kind),
        }
    }
    tidy
}

/// Spells out Direct3D's and VA-API's types, whose names would clash with the crates that bind those.
fn without_stand_ins(mut parsed: Vec<Declaration>) -> Vec<Declaration> {
    let mut stand_ins = BTreeMap::new();
    parsed.retain(|Declaration { name, kind }| match kind {
        Kind::Alias(ty) if !matches("cl* CL* pfn_*", name) => {
            stand_ins.insert(name.clone(), ty.clone());
            false
        }
        _ => true,
    });
    for declaration in &mut parsed {
        let (Kind::Struct(members) | Kind::Function(Signature { parameters: members, .. })) = &mut declaration.kind
        else {
            continue;
        };
        for Member { ty, .. } in members {
            let words = ty.split(' ').map(|word| stand_ins.get(word).map_or(word, String::as_str));
            *ty = words.collect::<Vec<_>>().join(" ");
        }
    }
    parsed
}

/// Gives every core function a slot, and every slot its function's type.
pub fn complete_dispatch_table(items: &mut [Item]) {
    let core: Vec<String> = (items.iter())
        .filter(|item| item.signature().is_some() && item.origin.extension.is_none())
        .map(|item| item.name().to_owned())
        .collect();
    let table = items.iter_mut().find(|item| item.name() == "cl_icd_dispatch");
    let Some(Kind::Struct(slots)) = table.map(|item| &mut item.declaration.kind) else {
        return;
    };

    let mut names: Vec<String> = slots.iter().map(|slot| slot.name.clone()).collect();
    let missing: Vec<String> = core.into_iter().filter(|name| !names.contains(name)).collect();
    names.extend(missing);
    *slots = names.into_iter().map(|name| Member { ty: format!("{name}_fn"), name }).collect();
}

fn fields<'a>(fields: impl IntoIterator<Item = &'a syn::Field>) -> Vec<Member> {
    let members = fields.into_iter().map(|field| Member { name: spell(&field.ident), ty: spell(&field.ty) });
    members.filter(|member| member.ty != "[u8; 0]").collect()
}

fn prototype(item: &syn::ForeignItem) -> Option<Declaration> {
    let syn::ForeignItem::Fn(function) = item else {
        return None;
    };
    let parameters = function.sig.inputs.iter().filter_map(|input| match input {
        syn::FnArg::Typed(input) => Some(Member { name: spell(&input.pat), ty: spell(&input.ty) }),
        syn::FnArg::Receiver(_) => None,
    });
    let signature = Signature { parameters: parameters.collect(), result: result(&function.sig.output) };
    Some(Declaration { name: function.sig.ident.to_string(), kind: Kind::Function(signature) })
}

/// The signature of a function pointer type, optional or not.
fn function_type(ty: &syn::Type) -> Option<Signature> {
    let spelled = spell(ty);
    let inner = spelled.strip_prefix("Option<").and_then(|inner| inner.strip_suffix('>'));
    let function: syn::TypeFnPtr = syn::parse_str(inner.unwrap_or(&spelled)).ok()?;
    let parameters = function
        .inputs
        .iter()
        .map(|input| Member { name: spell(&input.name.as_ref().map(|(name, _)| name)), ty: spell(&input.ty) });
    Some(Signature { parameters: parameters.collect(), result: result(&function.output) })
}

fn result(output: &syn::ReturnType) -> String {
    match output {
        syn::ReturnType::Default => "()".to_owned(),
        syn::ReturnType::Type(_, ty) => spell(ty),
    }
}

fn literal(value: &syn::Expr) -> String {
    match value {
        syn::Expr::Cast(cast) => literal(&cast.expr),
        _ => value.to_token_stream().to_string().replace(' ', ""),
    }
}

/// Syntax as rustfmt would space it on one line, without paths.
fn spell(syntax: &impl ToTokens) -> String {
    const RESPELLINGS: &[(&str, &str)] = &[
        (":: core :: ffi :: ", ""),
        (":: core :: option :: ", ""),
        ("c_uchar", "u8"),
        ("* mut", "*mut"),
        ("* const", "*const"),
        ("& ", "&"),
        (" < ", "<"),
        (" , >", ">"),
        (" >", ">"),
        ("fn (", "fn("),
        (" ,)", ")"),
        (" ,", ","),
        (" :", ":"),
        (" ;", ";"),
        ("usize]", "]"),
    ];
    let spaced = syntax.to_token_stream().to_string();
    RESPELLINGS.iter().fold(spaced, |text, (from, to)| text.replace(from, to))
}
