//! The documentation of every item, as Markdown in which C names are bare.

mod functions;
mod links;

use super::api::Api;
use super::constant_types::matches;
use super::model::{Item, Kind, Member, Origin, module_of};
use super::registry;
pub use functions::brief;
pub use links::{Style, mark_up};

/// Where doc comments wrap.
const WIDTH: usize = 112;

/// `text` as a doc comment.
pub fn comment(api: &Api, text: &str, style: Style) -> String {
    let mut comment = String::new();
    for line in mark_up(api, text, style).lines() {
        let mut row = "///".to_owned();
        for word in line.split(' ').filter(|_| !line.is_empty()) {
            // A row of a table cannot be broken, and a line must not come to look like a list.
            let breakable = !line.starts_with('|') && word.starts_with(|c: char| c.is_alphabetic() || "[`".contains(c));
            if row.len() + word.len() > WIDTH && row.len() > 8 && breakable {
                comment += &format!("{row}\n");
                row = if line.starts_with("- ") { "///  " } else { "///" }.to_owned();
            }
            row += &format!(" {word}");
        }
        comment += &format!("{row}\n");
    }
    comment
}

pub fn is_known(api: &Api, name: &str) -> bool {
    const WRITTEN_BY_HAND: &str = "CL_MAKE_VERSION CL_VERSION_MAJOR CL_VERSION_MINOR \
        CL_VERSION_PATCH CL_ICD2_TAG_KHR CL_IMPORT_MEMORY_WHOLE_ALLOCATION_ARM";
    api.item(name).or_else(|| links::extension(api, name)).is_some() || matches(WRITTEN_BY_HAND, name)
}

/// The first paragraph of the item's doc. Only an item from other headers has none.
pub fn summary(api: &Api, item: &Item) -> Option<String> {
    let (name, facts) = (item.name(), &api.facts);
    let extension = item.origin.extension.as_deref().unwrap_or_default();
    let own = match &item.declaration.kind {
        Kind::Function(_) => facts.get(|topic| &topic.functions, name).map(|function| function.does.clone()),
        Kind::Constant { .. } if name.ends_with("_EXTENSION_NAME") => {
            facts.get(|topic| &topic.extensions, extension).cloned()
        }
        Kind::Constant { .. } if name.ends_with("_EXTENSION_VERSION") => {
            Some(format!("The revision of {extension} that these bindings follow."))
        }
        Kind::Constant { .. } => {
            api.query(item).or(api.key(item)).map(|(_, line)| line.clone()).or_else(|| facts.constant(name))
        }
        Kind::Struct(fields) if fields.is_empty() => Some(format!("What a {} points to.", item.declaration.c_name())),
        Kind::Alias(ty) if name.starts_with('_') => Some(format!("C's tag for {ty}.")),
        Kind::Alias(_) if name.starts_with("pfn_") => Some(format!("A pointer to `{}`, or null.", &name[4..])),
        _ => facts.get(|topic| &topic.types, name).cloned(),
    };
    own.or_else(|| summary(api, api.promoted(item)?))
}

/// The item's whole doc.
pub fn text(api: &Api, item: &Item) -> String {
    let mut paragraphs = Vec::from_iter(summary(api, item));
    let mut origin = linked(&item.origin);
    origin.extend(api.promoted(item).map(|core| format!(" The core's name is {}.", core.name())));
    match (&item.declaration.kind, &item.origin.extension) {
        (Kind::Function(_), _) => paragraphs.extend(functions::paragraphs(api, item)),
        (Kind::Constant { .. }, Some(name)) if item.name().ends_with("_EXTENSION_NAME") => {
            return extension(api, name, &origin);
        }
        (Kind::Constant { .. }, _) => paragraphs.extend(uses(api, item).into_iter().chain([origin])),
        _ => {
            paragraphs.push(origin);
            paragraphs.extend(table(api, "Values", &api.values(item.name())));
        }
    }
    paragraphs.join("\n\n")
}

/// An origin with its extension's name bare, which makes that a link.
fn linked(origin: &Origin) -> String {
    origin.to_string().replace('`', "")
}

/// What a constant is the query of, or the key for.
fn uses(api: &Api, constant: &Item) -> Vec<String> {
    let mut uses = Vec::new();
    if let Some((answer, _)) = api.query(constant) {
        let takes = |member: &Member| member.name == "param_name" && api.takes(&member.ty, constant);
        let function = api.functions().find(|function| function.parameters().iter().any(takes));
        let function = function.map_or("the extension", Item::name);
        uses.push(format!("A query of {function}. The answer is {}.", in_words(answer)));
    }
    if let Some((value, line)) = api.key(constant) {
        let meaning = if uses.is_empty() { String::new() } else { format!(" {line}") };
        let list = |member: &Member| {
            let element = member.ty.strip_prefix("*const ").filter(|element| api.is_property_list(element));
            element.is_some_and(|element| api.takes(element, constant))
        };
        let function = api.functions().find(|function| function.parameters().iter().any(list));
        let list =
            function.map_or("a property list".to_owned(), |function| format!("the properties of {}", function.name()));
        uses.push(format!("In {list}, it is followed by {}.{meaning}", in_words(value)));
    }
    uses
}

/// The type of an answer or of a property's value, as the facts spell it.
fn in_words(ty: &str) -> String {
    let code = |ty: &str| if ty.starts_with("cl_") { ty.to_owned() } else { format!("`{ty}`") };
    if let Some(list) = ty.strip_prefix("properties ") {
        return format!("a list of {list}: keys and values, then 0");
    }
    if let Some((element, end)) = ty.split_once(" until ") {
        return format!("any number of {}, then {end}", code(element));
    }
    match (ty, ty.strip_prefix('[').and_then(|ty| ty.strip_suffix(']'))) {
        ("text", _) => "NUL-terminated text".to_owned(),
        ("execution_status", _) => "a cl_int".to_owned(),
        (_, None) => format!("a {}", code(ty)),
        (_, Some(element)) => match element.split_once("; ") {
            Some((element, length)) => format!("an array of {length} {}", code(element)),
            None => format!("an array of {}", code(element)),
        },
    }
}

/// A section with a row for each of `items`, if there are any.
pub fn table(api: &Api, title: &str, items: &[&Item]) -> Option<String> {
    let answered = items.iter().any(|item| api.query(item).is_some());
    let row = |item: &&Item| {
        let answer = api.query(item).map(|(ty, _)| match ty.strip_prefix("properties ") {
            Some(element) => format!("`[{element}]`"),
            None => format!("`{ty}`"),
        });
        let answer = answer.unwrap_or_default();
        let answer = if answered { format!(" {answer} |") } else { String::new() };
        let mut meaning = summary(api, item).unwrap_or_default();
        meaning.extend(api.key(item).map(|(ty, _)| format!(" As a key, it is followed by {}.", in_words(ty))));
        format!("\n| {} |{answer} {meaning} |", item.name())
    };
    let head = if answered { "| Name | Answer | Meaning |\n|---|---|---|" } else { "| Name | Meaning |\n|---|---|" };
    (!items.is_empty()).then(|| format!("# {title}\n\n{head}{}", items.iter().map(row).collect::<String>()))
}

/// What an extension is for, and all that it adds.
pub fn extension(api: &Api, name: &str, origin: &str) -> String {
    let about = api.facts.get(|topic| &topic.extensions, name);
    let mut paragraphs = Vec::from_iter(about.cloned());
    paragraphs.push(origin.to_owned());
    let items = api.items.iter().filter(|item| item.origin.extension.as_deref() == Some(name));
    let items: Vec<&Item> = items.filter(|item| item.topic != "extension_names").collect();
    if items.iter().any(|item| item.signature().is_some()) {
        let (module, page) = (module_of(name), registry::extension_page(name));
        let load = format!("[`ext::{module}::Functions::load`](crate::ext::{module}::Functions::load)");
        paragraphs.push(format!(
            "{load} gives a platform's table of its functions, and [`platform_of`](crate::platform_of) any handle's \
             platform. [Extensions](crate::manual::extensions) has an example, and says which revisions load. \
             [Specification]({page})"
        ));
    }
    paragraphs.extend(tables(api, &items));
    paragraphs.join("\n\n")
}

/// A section each for the functions, types and constants among `items`.
pub fn tables(api: &Api, items: &[&Item]) -> Vec<String> {
    let section = |item: &Item| match item.declaration.kind {
        Kind::Function(_) => "Functions",
        Kind::Constant { .. } => "Constants",
        _ if item.name().starts_with('_') => "",
        _ => "Types",
    };
    let of = |title| table(api, title, &Vec::from_iter(items.iter().copied().filter(|item| section(item) == title)));
    ["Functions", "Types", "Constants"].into_iter().filter_map(of).collect()
}

pub fn field(api: &Api, owner: &Item, Member { name, ty }: &Member) -> Option<String> {
    let fields = api.facts.get(|topic| &topic.fields, api.promoted(owner).unwrap_or(owner).name());
    let slot = || ty.ends_with("_fn").then(|| format!("The slot of `{name}`."));
    fields.and_then(|fields| fields.get(name).cloned()).or_else(slot)
}
