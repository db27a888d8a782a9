//! A function's doc: what it does, what its caller upholds, and how it fails.

use std::collections::BTreeMap;

use super::super::api::Api;
use super::super::facts::{Function, append};
use super::super::model::Item;
use super::super::registry;
use super::super::roles::{self, Parameter, Role, object_of};

const EXHAUSTION: [(&str, &str); 2] = [
    ("CL_OUT_OF_RESOURCES", "the device ran out of something"),
    ("CL_OUT_OF_HOST_MEMORY", "the driver ran out of host memory"),
];

/// The sentence and the origin alone, for the lists.
pub fn brief(api: &Api, function: &Item) -> String {
    let mut text = super::summary(api, function).unwrap_or_default();
    append(&mut text, "\n\n", &function.origin.to_string());
    text
}

/// All that follows the summary.
pub fn paragraphs(api: &Api, function: &Item) -> Vec<String> {
    let facts = api.function_facts(function);
    let parameters = roles::parameters(api, function, &facts);
    let mut origin = super::linked(&function.origin);
    origin.extend(facts.deprecated.iter().map(|(version, by)| format!(" Deprecated in {version}; replaced by {by}.")));
    origin += &format!(" [Reference]({})", registry::function_page(function));

    let by_value = |parameter: &&Parameter| parameter.role == Role::Value && !parameter.is_callback();
    let values = parameters.iter().filter(by_value).filter_map(describe);
    let mut paragraphs = vec![facts.notes.clone(), bullets(values), facts.blocks.clone(), origin];

    let handles = parameters.iter().any(|parameter| parameter.invalid().is_some());
    let mut duties = Vec::from_iter(handles.then(|| "Each handle is of a live object.".to_owned()));
    duties.extend(parameters.iter().filter(|parameter| !by_value(parameter)).filter_map(describe));
    duties.extend(facts.safety.iter().cloned());
    if let Some(object) = roles::created(function, &parameters) {
        let (noun, release) = (object.noun, object.release.unwrap_or_default());
        duties.push(format!("The caller owns one reference to each new {noun}, and gives it up with {release}."));
    }
    if duties.is_empty() {
        duties.push("It asks nothing of its caller.".to_owned());
    }
    paragraphs.extend(["# Safety".to_owned(), bullets(duties.into_iter())]);
    paragraphs.extend(errors(function, &facts, &parameters));
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    paragraphs
}

fn bullets(lines: impl Iterator<Item = String>) -> String {
    Vec::from_iter(lines.map(|line| format!("- {line}"))).join("\n")
}

fn describe(parameter: &Parameter) -> Option<String> {
    let facts = parameter.facts?;
    let unit = if parameter.ty == "c_void" { "bytes" } else { "elements" };
    let room = if parameter.output { "Room for " } else { "" };
    let mut text = match parameter.role {
        Role::Value | Role::Opaque => String::new(),
        Role::One => if parameter.output { "Room for one value." } else { "One value." }.to_owned(),
        Role::List { length } | Role::Filled { room: length, .. } | Role::Sources { count: length, .. } => {
            format!("{room}`{length}` {unit}.")
        }
        Role::Origin | Role::Region => "3 elements.".to_owned(),
        Role::Text => "NUL-terminated text.".to_owned(),
        Role::Properties => format!("A list of {}: each key and its value, then 0.", parameter.ty),
        Role::Answer => "Room for `param_value_size` bytes.".to_owned(),
    };
    append(&mut text, " ", &facts.says);
    let null = match parameter.null() {
        Some("") => "May be null.".to_owned(),
        Some(when) if when.starts_with("exactly") => format!("Null {when}."),
        Some(when) => format!("May be null {when}."),
        None if parameter.role != Role::Value || parameter.is_callback() => "Not null.".to_owned(),
        None => String::new(),
    };
    append(&mut text, " ", &null);
    (!text.is_empty()).then(|| format!("`{}`: {text}", parameter.name))
}

fn errors(function: &Item, facts: &Function, parameters: &[Parameter]) -> Vec<String> {
    let returned = function.signature().is_some_and(|signature| signature.result == "cl_int");
    let stored = parameters.iter().any(|parameter| parameter.name == "errcode_ret");
    let how = match (returned, stored) {
        (true, _) => "It returns CL_SUCCESS, or:",
        (_, true) => "It stores CL_SUCCESS in `errcode_ret`, or returns null and stores:",
        _ => return Vec::new(),
    };
    let mut causes = BTreeMap::<&str, String>::new();
    let mut order = Vec::new();
    let handles = parameters.iter().filter_map(|parameter| Some((parameter.invalid()?, bad_handle(parameter)?)));
    let own = facts.errors.iter().map(|(status, cause)| (status.as_str(), cause.clone()));
    let possible =
        |(status, _): &(&str, _)| facts.exhaustion.as_ref().is_none_or(|only| only.iter().any(|s| s == status));
    let exhaustion = EXHAUSTION.into_iter().filter(possible).map(|(status, cause)| (status, cause.to_owned()));
    for (status, cause) in handles.chain(own).chain(exhaustion) {
        order.extend((!causes.contains_key(status)).then_some(status));
        append(causes.entry(status).or_default(), "; ", &cause);
    }
    if order.is_empty() {
        return Vec::new();
    }
    // Only the facts of the root's functions claim to be whole.
    let how = if function.is_at_the_root() { how.to_owned() } else { how.replace(':', ", among others:") };
    vec!["# Errors".to_owned(), how, bullets(order.iter().map(|status| format!("{status}: {}.", causes[status])))]
}

fn bad_handle(parameter: &Parameter) -> Option<String> {
    let by_name = ["buffer", "image", "pipe"].into_iter().find(|kind| parameter.name.ends_with(kind));
    let by_name = by_name.filter(|_| parameter.ty == "cl_mem");
    let kind = parameter.facts.and_then(|facts| facts.kind.as_deref()).or(by_name);
    let which = if parameter.role == Role::Value { "" } else { "an element of " };
    Some(format!("{which}`{}` is no valid {}", parameter.name, kind.unwrap_or(object_of(parameter.ty)?.noun)))
}
