//! Writes one type or constant.

use super::super::api::Api;
use super::super::docs::{self, Style};
use super::super::model::{Item, Kind, Member};
use super::lists::signature;

pub fn definition(api: &Api, item: &Item) -> String {
    let name = item.name();
    let comment = |text: &str| docs::comment(api, text, Style::of(&item.origin));
    if let Kind::Function(declared) = &item.declaration.kind {
        let origin = &item.origin;
        return format!(
            "/// The type of `{name}`. {origin}\npub type {name}_t = unsafe extern \"system\" fn{};\n\
             /// A pointer to `{name}`, or null. {origin}\npub type {name}_fn = Option<{name}_t>;\n",
            signature(declared).trim_end_matches(" -> ()")
        );
    }
    let field = |member: &Member| {
        let doc = docs::field(api, item, member).unwrap_or_else(|| format!("The `{}` field.", member.name));
        let doc: String = comment(&doc).lines().map(|line| format!("    {line}\n")).collect();
        format!("{doc}    pub {}: {},\n", member.name, member.ty)
    };
    let code = match &item.declaration.kind {
        Kind::Constant { ty, value } => format!("pub const {name}: {ty} = {value};\n"),
        Kind::Alias(ty) => format!("pub type {name} = {ty};\n"),
        Kind::Struct(fields) if fields.is_empty() => {
            format!("#[repr(C)]\npub struct {name} {{\n    _opaque: [u8; 0],\n}}\n")
        }
        Kind::Struct(fields) => {
            // Addresses of functions compare unpredictably, and a union not at all.
            let comparable = fields.iter().all(|field| !field.ty.ends_with("_fn") && !is_opaque(api, &field.ty));
            // A derived `Eq` has a function, which every build would compile.
            let (derives, eq) = match comparable {
                true => (", PartialEq, Hash", format!("impl Eq for {name} {{}}\n")),
                false => ("", String::new()),
            };
            let types = Vec::from_iter(fields.iter().map(|field| field.ty.as_str())).join(", ");
            let plain =
                if is_plain_data(api, fields) { format!("plain_data!({name}: {types});\n") } else { String::new() };
            format!(
                "#[repr(C)]\n#[derive(Clone, Copy, Debug{derives})]\n\
                 pub struct {name} {{\n{}}}\n{eq}zeroed_by_default!({name});\n{plain}",
                fields.iter().map(field).collect::<String>()
            )
        }
        Kind::Union(fields) => format!(
            "#[repr(C)]\n#[derive(Clone, Copy)]\npub union {name} {{\n{}}}\n",
            fields.iter().map(field).collect::<String>()
        ),
        Kind::Function(_) => String::new(),
    };
    comment(&docs::text(api, item)) + &code
}

/// Whether values of `ty` have no `Eq`.
fn is_opaque(api: &Api, ty: &str) -> bool {
    let plain = api.aliases(ty).last().unwrap_or(ty);
    let is_union = api.item(plain).is_some_and(|item| matches!(item.declaration.kind, Kind::Union(_)));
    is_union || plain.starts_with("Option<") || matches!(plain, "f32" | "f64")
}

/// Whether the fields are integers that leave no padding, with pointers of either width.
fn is_plain_data(api: &Api, fields: &[Member]) -> bool {
    [4, 8].into_iter().all(|word| {
        let (mut offset, mut widest) = (0, 1);
        for (ty, count) in fields.iter().map(Member::elements) {
            let size = match api.aliases(ty).last() {
                Some("u8" | "i8" | "c_char") => 1,
                Some("u32" | "i32") => 4,
                Some("u64" | "i64") => 8,
                Some("usize" | "isize") => word,
                _ => return false,
            };
            if offset % size != 0 {
                return false;
            }
            (offset, widest) = (offset + size * count, widest.max(size));
        }
        offset % widest == 0
    })
}
