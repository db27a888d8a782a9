//! Refuses facts that leave an item out, or that speak of what does not exist.

use super::Result;
use super::api::Api;
use super::constant_types::matches;
use super::docs;
use super::header_text::words;
use super::model::{Item, Kind};
use super::roles::{self, Role};

pub fn check(api: &Api) -> Result<()> {
    let mut faults = Vec::new();
    for item in &api.items {
        faults.extend(gaps(api, item).into_iter().map(|gap| format!("{}: {gap}", item.name())));
    }
    for topic in &api.facts.topics {
        let lines = topic.types.keys().chain(topic.constants.keys()).chain(topic.fields.keys());
        let names = lines.chain(topic.functions.keys()).chain(topic.queries.keys()).chain(topic.keys.keys());
        let unknown = names.filter(|name| !name.contains('*') && api.item(name).is_none());
        faults.extend(unknown.map(|name| format!("{name}: the headers have no such item")));
        let parts = topic.functions.values().chain(topic.shared.values()).flat_map(|function| &function.like);
        faults.extend(parts.filter(|part| api.facts.part(part).is_none()).map(|part| format!("{part}: no such entry")));
    }
    if faults.is_empty() { Ok(()) } else { Err(format!("mend codegen/facts:\n{}", faults.join("\n")).into()) }
}

fn gaps(api: &Api, item: &Item) -> Vec<String> {
    let mut gaps = Vec::new();
    if docs::summary(api, item).is_none() {
        gaps.push("no entry".to_owned());
    }
    let text = docs::text(api, item);
    let unknown = words(&text).filter(|word| matches("CL_* cl_*", word) && !docs::is_known(api, word));
    gaps.extend(unknown.map(|word| format!("its text names {word}, which does not exist")));
    match &item.declaration.kind {
        Kind::Constant { ty, .. } if matches("*_info *_info_*", ty) && !matches("*_exec_info*", ty) => {
            gaps.extend(api.query(item).is_none().then(|| "no type for its answer".to_owned()));
        }
        Kind::Struct(fields) => {
            let bare = fields.iter().filter(|field| docs::field(api, item, field).is_none());
            gaps.extend(bare.map(|field| format!("no entry for its field {}", field.name)));
        }
        Kind::Function(_) => gaps.extend(parameter_gaps(api, item)),
        _ => {}
    }
    gaps
}

fn parameter_gaps(api: &Api, function: &Item) -> Vec<String> {
    let facts = api.function_facts(function);
    let parameters = roles::parameters(api, function, &facts);
    let own = api.facts.get(|topic| &topic.functions, function.name());
    let mut named: Vec<&str> = own.iter().flat_map(|own| own.args.keys()).map(String::as_str).collect();
    let mut gaps = Vec::new();
    for parameter in &parameters {
        if parameter.facts.is_none() && (parameter.role != Role::Value || parameter.is_callback()) {
            gaps.push(format!("no entry for its pointer {}", parameter.name));
        }
        match parameter.role {
            Role::List { length } => named.push(length),
            Role::Filled { room: a, count: b } | Role::Sources { count: a, lengths: b } => named.extend([a, b]),
            _ => {}
        }
    }
    named.retain(|name| !parameters.iter().any(|parameter| parameter.name == *name));
    gaps.extend(named.iter().map(|name| format!("no parameter is named {name}")));
    gaps
}
