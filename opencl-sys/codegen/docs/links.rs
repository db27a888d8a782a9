//! The facts write C names bare. This sets them as code, and links them.

use super::super::api::Api;
use super::super::model::{Item, Origin, module_of};

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Linked,
    /// For a page that only `beta` shows, which can link to provisional items too.
    Provisional,
    /// For the lists, which other crates expand.
    Plain,
}

impl Style {
    /// For the page of an item from there.
    pub fn of(origin: &Origin) -> Self {
        if origin.beta { Self::Provisional } else { Self::Linked }
    }
}

/// The constant that holds an extension's name, and its description.
pub fn extension<'a>(api: &'a Api, name: &str) -> Option<&'a Item> {
    api.item(&format!("{}_EXTENSION_NAME", name.to_uppercase())).filter(|_| !name.starts_with("CL_"))
}

pub fn mark_up(api: &Api, text: &str, style: Style) -> String {
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let (mut marked, mut rest, mut in_code) = (String::new(), text, false);
    while let Some(first) = rest.chars().next() {
        let length = if is_word(first) { rest.find(|c| !is_word(c)).unwrap_or(rest.len()) } else { first.len_utf8() };
        let (word, after) = rest.split_at(length);
        in_code ^= word == "`";
        // After `/` or `::` it is part of an address.
        let bare = !in_code && !marked.ends_with(['/', ':']);
        marked += bare.then(|| name(api, word, style)).flatten().as_deref().unwrap_or(word);
        rest = after;
    }
    marked
}

fn name(api: &Api, word: &str, style: Style) -> Option<String> {
    let item = api.item(word).or_else(|| extension(api, word))?;
    // The default features show no provisional item, and a link to one would be dead.
    if style == Style::Plain || (item.origin.beta && style == Style::Linked) {
        return Some(format!("`{word}`"));
    }
    Some(match (item.signature(), &item.origin.extension) {
        (Some(_), Some(extension)) if !item.is_at_the_root() => {
            format!("[`{word}`](crate::ext::{}::Functions::{word}())", module_of(extension))
        }
        (Some(_), _) => format!("[`{word}`](crate::{word})"),
        (None, _) if item.name() != word => format!("[`{word}`]({})", item.name()),
        (None, _) => format!("[`{word}`]"),
    })
}
