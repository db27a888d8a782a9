//! Writes the functions of the crate root.

use std::collections::BTreeMap;

use super::super::api::Api;
use super::super::docs::{self, Style};
use super::lists::signature;

pub fn functions(api: &Api) -> String {
    let mut text = String::new();
    let mut exports = BTreeMap::<_, String>::new();
    for function in api.functions().filter(|function| function.is_at_the_root()) {
        let (name, doc) = (function.name(), docs::comment(api, &docs::text(api, function), Style::Linked));
        let declared = function.signature().map(signature).unwrap_or_default();
        let arguments = Vec::from_iter(function.parameters().iter().map(|member| member.name.as_str())).join(", ");
        text += &format!(
            "\n{doc}#[inline(always)]\npub unsafe extern \"system\" fn {name}{} {{\n    \
             // SAFETY: the caller's promise.\n    unsafe {{ bound!({name})({arguments}) }}\n}}\n",
            declared.trim_end_matches(" -> ()")
        );
        *exports.entry(function.origin.version_feature()).or_default() += &format!("        {name},\n");
    }
    text += "\n/// What each feature shows. `dynamic` is named for rustdoc, whose labels do not pass through a glob.\n";
    text += "pub mod exports {\n";
    for (feature, names) in exports {
        let version: String = feature.iter().map(|name| format!(", feature = {name:?}")).collect();
        text += &format!("    #[cfg(all(feature = \"dynamic\"{version}))]\n    pub use super::{{\n{names}    }};\n");
    }
    text.replace("all(feature = \"dynamic\")", "feature = \"dynamic\"") + "}\n"
}
