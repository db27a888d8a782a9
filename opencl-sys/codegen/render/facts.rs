//! Writes the tables of the `facts` module.

use std::collections::BTreeSet;

use super::super::api::{Api, STATUS};
use super::super::constant_types::matches;
use super::super::model::{Item, Member};
use super::super::roles::{self, OBJECTS, Parameter, Role, object_of};

pub fn facts(api: &Api) -> String {
    let mut writer = Writer { api, lists: BTreeSet::new(), structs: BTreeSet::new() };
    let mut text = objects();
    text.extend(api.functions().map(|function| writer.function(function)));
    let all: String = api.functions().map(|function| format!("    &{},\n", function.name())).collect();
    text += &format!(
        "\n/// Every function, of the core and of the extensions.\npub static FUNCTIONS: &[&Function] = &[\n{all}];\n"
    );
    text += &writer.answers();
    text.extend(writer.lists.clone().into_iter().map(|list| writer.keys(list)));
    let mut written = BTreeSet::new();
    while let Some(&name) = writer.structs.difference(&written).next() {
        text += &writer.structure(name);
        written.insert(name);
    }
    text
}

fn objects() -> String {
    let rows = |row: fn(&roles::Object) -> String| OBJECTS.iter().map(row).collect::<String>();
    format!(
        "\n/// A kind of handle.\n#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]\n\
         pub enum Object {{\n{}}}\n\nimpl Object {{\n    /// The name of the handle's type.\n    \
         pub const fn c_type(self) -> &'static str {{\n        match self {{\n{}        }}\n    }}\n\n    \
         /// The usual status for a bad handle of this kind.\n    \
         pub const fn invalid(self) -> cl_int {{\n        match self {{\n{}        }}\n    }}\n}}\n",
        rows(|object| format!("    /// `{}`\n    {},\n", object.ty, object.variant)),
        rows(|object| format!("            Self::{} => {:?},\n", object.variant, object.ty)),
        rows(|object| format!("            Self::{} => {},\n", object.variant, object.invalid)),
    )
}

struct Writer<'a> {
    api: &'a Api,
    /// The property lists and structures that what is written refers to.
    lists: BTreeSet<&'a str>,
    structs: BTreeSet<&'a str>,
}

impl<'a> Writer<'a> {
    fn function(&mut self, function: &Item) -> String {
        let (name, facts) = (function.name(), self.api.function_facts(function));
        let parameters = roles::parameters(self.api, function, &facts);
        let rows: String = parameters.iter().map(|parameter| self.parameter(parameter, &parameters)).collect();
        let result = function.signature().map_or("()", |signature| &signature.result);
        let result = self.ty(if result == "cl_int" { STATUS } else { result });
        let effect = match roles::created(function, &parameters) {
            Some(_) => "Creates",
            None if matches("clRetain*", name) => "Retains",
            None if matches("clRelease*", name) => "Releases",
            None => "None",
        };
        format!(
            "\n/// The facts of `{name}`.\npub static {name}: Function = \
             Function {{ name: {name:?}, result: {result}, effect: Effect::{effect}, parameters: &[\n{rows}] }};\n"
        )
    }

    fn parameter(&mut self, parameter: &Parameter, all: &[Parameter]) -> String {
        let at = |name: &str| all.iter().position(|other| other.name == name).unwrap_or_default();
        let role = match parameter.role {
            Role::Value => "Value".to_owned(),
            Role::One => "One".to_owned(),
            Role::List { length } => format!("List {{ length: {} }}", at(length)),
            Role::Filled { room, count } => format!("Filled {{ room: {}, count: {} }}", at(room), at(count)),
            Role::Origin => "Origin".to_owned(),
            Role::Region => "Region".to_owned(),
            Role::Text => "Text".to_owned(),
            Role::Sources { count, lengths } => format!("Sources {{ count: {}, lengths: {} }}", at(count), at(lengths)),
            Role::Properties => format!("Properties({})", self.list(parameter.ty)),
            Role::Answer => {
                let [query, size, size_ret] = ["param_name", "param_value_size", "param_value_size_ret"].map(at);
                format!("Answer {{ query: {query}, size: {size}, size_ret: {size_ret} }}")
            }
            Role::Opaque => "Opaque".to_owned(),
        };
        format!(
            "    Parameter {{ name: {:?}, role: Role::{role}, ty: {}, output: {}, nullable: {}, invalid: {} }},\n",
            parameter.name,
            self.ty(parameter.ty),
            parameter.output,
            parameter.null().is_some(),
            parameter.invalid().unwrap_or("0"),
        )
    }

    fn ty(&mut self, ty: &str) -> String {
        let api = self.api;
        let sized = |kind: &str| format!("{kind}(size_of::<{ty}>())");
        let variant = match (object_of(ty), api.aliases(ty).last().unwrap_or(ty)) {
            (Some(object), _) => format!("Handle(Object::{})", object.variant),
            _ if !api.values(ty).is_empty() => format!("Named(&names::{ty})"),
            _ if matches("cl_version*", ty) => "Version".to_owned(),
            (_, "()") => "Nothing".to_owned(),
            (_, "c_void" | "u8") => "Byte".to_owned(),
            (_, "c_char") => "Char".to_owned(),
            (_, "*const c_char") => "Text".to_owned(),
            (_, "f32" | "f64") => sized("Float"),
            (_, "i8" | "i16" | "i32" | "i64" | "isize" | "c_int") => sized("Signed"),
            (_, plain) if plain.starts_with("Option<") || plain.ends_with("_t") => "Callback".to_owned(),
            (_, plain) if plain.starts_with('*') => "Address".to_owned(),
            (_, plain) => match api.item(plain) {
                Some(item) if item.signature().is_none() => {
                    self.structs.insert(item.name());
                    format!("Struct(&{})", plain.to_uppercase().replacen("CL_", "STRUCT_", 1))
                }
                _ if plain.ends_with("_fn") => "Callback".to_owned(),
                _ => sized("Unsigned"),
            },
        };
        format!("Type::{variant}")
    }

    fn list(&mut self, ty: &str) -> String {
        self.lists.extend(self.api.item(ty).map(Item::name));
        format!("&{}", ty.to_uppercase().replacen("CL_", "KEYS_", 1))
    }

    fn keys(&mut self, list: &str) -> String {
        let mut rows = Vec::new();
        for key in self.api.values(list) {
            let Some((value, _)) = self.api.key(key) else {
                continue;
            };
            let (ty, end) = match value.split_once(" until ") {
                Some((ty, end)) => (ty, format!("Some({end} as i128)")),
                None => (value.as_str(), "None".to_owned()),
            };
            let (name, ty) = (key.name(), self.ty(ty));
            rows.push(format!("    Key {{ key: {name} as i128, name: {name:?}, ty: {ty}, end: {end} }},\n"));
        }
        format!("\nstatic {}: [Key; {}] = [\n{}];\n", &self.list(list)[1..], rows.len(), rows.concat())
    }

    fn answers(&mut self) -> String {
        let mut text = "\nstatic ANSWERS: &[(&Names, &[(i128, Answer)])] = &[\n".to_owned();
        for queries in self.api.enumerations().filter(|ty| matches("*_info*", ty)) {
            text += &format!("    (&names::{queries}, &[\n");
            for query in self.api.values(queries) {
                let Some((answer, _)) = self.api.query(query) else {
                    continue;
                };
                let (ty, shape) = match (answer.strip_prefix("properties "), answer.strip_prefix('[')) {
                    (Some(list), _) => (list, format!("Properties({})", self.list(list))),
                    (_, Some(array)) => (array.split([';', ']']).next().unwrap_or(array), "List".to_owned()),
                    _ if answer == "text" => ("c_char", "List".to_owned()),
                    _ => (answer.as_str(), "One".to_owned()),
                };
                let (name, ty) = (query.name(), self.ty(ty));
                text += &format!("        ({name} as i128, Answer {{ ty: {ty}, shape: Shape::{shape} }}),\n");
            }
            text += "    ]),\n";
        }
        text + "];\n"
    }

    fn structure(&mut self, name: &str) -> String {
        let api = self.api;
        let field = |member: &Member| {
            let (field, (ty, count)) = (&member.name, member.elements());
            let (ty, offset) = (self.ty(ty), format!("offset_of!({name}, {field})"));
            format!("    Field {{ name: {field:?}, offset: {offset}, ty: {ty}, count: {count} }},\n")
        };
        let fields: String = api.fields(name).iter().map(field).collect();
        let table = name.to_uppercase().replacen("CL_", "STRUCT_", 1);
        format!(
            "\nstatic {table}: Struct = Struct {{ name: {name:?}, size: size_of::<{name}>(), fields: &[\n{fields}] }};\n"
        )
    }
}
