//! What must be equal in C and in Rust.

use crate::c_types::{named, spell};
use crate::source::{Source, string};

pub struct Fact {
    pub item: String,
    pub about: String,
    /// An initialiser of `union { unsigned long long integer; double real; }`.
    pub c: String,
    pub rust: String,
}

/// The one slot that the pinned headers cannot have; it belongs right after their last.
const NEWEST_SLOT: &str = "clGetKernelSuggestedLocalWorkSize";

const SCALARS: [&str; 11] =
    ["char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "float", "double"];

struct Facts<'a> {
    source: &'a Source,
    list: Vec<Fact>,
}

pub fn of(source: &Source) -> Vec<Fact> {
    let mut facts = Facts { source, list: Vec::new() };
    source.constants.iter().for_each(|(name, constant)| facts.constant(name, constant));
    source.aliases.iter().for_each(|(name, ty)| facts.alias(name, ty));
    source.structs.iter().for_each(|(name, fields)| facts.structure(name, fields));
    facts.vectors();
    facts.macros();
    facts.list
}

/// Rust that compiles only if each way to call a function has the type that C judged.
pub fn ties(source: &Source) -> String {
    let root = source.root_functions.iter().map(|name| format!("const _: [{name}_t; 2] = [{name}, linked::{name}];\n"));
    let tables = source
        .extension_functions
        .iter()
        .map(|(module, name)| format!("const _: fn(ext::{module}::Functions) -> {name}_fn = |table| table.{name};\n"));
    root.chain(tables).collect()
}

impl Facts<'_> {
    fn add(&mut self, item: &str, about: &str, c: String, rust: String) {
        self.list.push(Fact { item: item.into(), about: about.into(), c, rust });
    }

    fn holds(&mut self, item: &str, about: &str, c: String) {
        self.add(item, about, c, "true".into());
    }

    fn same_type(&mut self, item: &str, about: &str, c: &str, rust: &syn::Type) {
        let rust = spell(self.source, rust);
        self.holds(item, about, format!("__builtin_types_compatible_p({c}, {rust})"));
    }

    fn layout(&mut self, name: &str) {
        let c = named(name);
        let more = if name.ends_with("cl_icd_dispatch") { " + sizeof(void *)" } else { "" };
        self.add(name, "size", format!("sizeof({c}){more}"), format!("size_of::<{name}>()"));
        self.add(name, "alignment", format!("_Alignof({c})"), format!("align_of::<{name}>()"));
    }

    fn constant(&mut self, name: &str, constant: &syn::ItemConst) {
        if let Some(text) = string(&constant.expr) {
            return self.holds(name, "text", format!("__builtin_strcmp({name}, {text:?}) == 0"));
        }
        let ty = spell(self.source, &constant.ty);
        if name == "CL_NAN" {
            self.add(name, "value", format!("{name} != {name}"), format!("{name}.is_nan()"));
        } else if ty == "float" || ty == "double" {
            self.add(name, "value", format!(".real = {name}"), format!("({name} as f64).to_bits()"));
            self.add(name, "size", format!("sizeof({name})"), format!("size_of_val(&{name})"));
        } else {
            self.add(name, "value", format!("({ty})({name})"), name.into());
            self.holds(name, "fits its type", format!("(__typeof__({name}))({ty})({name}) == ({name})"));
        }
    }

    fn alias(&mut self, name: &str, ty: &syn::Type) {
        if let Some(function) = name.strip_suffix("_t") {
            self.same_type(function, "signature", &format!("__typeof__(&{function})"), ty);
            return self.same_type(name, "type", &format!("{name} *"), ty);
        }
        self.same_type(name, "type", &named(name), ty);
        self.layout(name);
        if spell(self.source, ty).ends_with("_t") {
            self.add(name, "signedness", format!("({name})-1 < 0"), format!("{name}::MIN != 0"));
        }
    }

    fn structure(&mut self, name: &str, fields: &syn::Fields) {
        if name.starts_with('_') {
            return;
        }
        self.layout(name);
        for field in fields {
            let rust = field.ident.as_ref().unwrap().to_string();
            let c = rust.trim_end_matches('_');
            let mut offset = format!("offsetof({name}, {c})");
            if c == NEWEST_SLOT {
                offset = format!("sizeof({name})");
            } else {
                let ty = format!("__typeof__((({name} *)0)->{c})");
                self.same_type(name, &format!("type of {c}"), &ty, &field.ty);
            }
            self.add(name, &format!("offset of {c}"), offset, format!("core::mem::offset_of!({name}, {rust})"));
        }
    }

    fn vectors(&mut self) {
        for (name, scalar) in vectors() {
            self.layout(&name);
            let component = format!("(({name} *)0)->s[0]");
            let rust = format!(
                "{{ let vector: {name} = unsafe {{ core::mem::zeroed() }}; let _: {scalar} = vector.s[0]; vector.s.len() }}"
            );
            self.add(&name, "components", format!("sizeof((({name} *)0)->s) / sizeof({component})"), rust);
            self.holds(
                &name,
                "component type",
                format!("__builtin_types_compatible_p(__typeof__({component}), {scalar})"),
            );
        }
    }

    fn macros(&mut self) {
        for (name, arguments) in MACROS {
            for arguments in arguments.split(';') {
                let call = format!("{name}{arguments}");
                self.add(name, "value", call.clone(), call);
            }
        }
    }
}

/// Each vector type's name, and its scalar's.
fn vectors() -> impl Iterator<Item = (String, String)> {
    SCALARS
        .into_iter()
        .flat_map(|scalar| [2, 3, 4, 8, 16].map(|lanes| (format!("cl_{scalar}{lanes}"), format!("cl_{scalar}"))))
}

const PARTS: &str = "(1, 2, 3);(511, 1023, 4095);(1025, 1030, 5000)";
const PACKED: &str = "(0);(0x00C01002);(0xFFFFFFFF)";

/// What is written by hand, with the arguments to try.
const MACROS: [(&str, &str); 10] = [
    ("CL_ICD2_TAG_KHR", ""),
    ("CL_IMPORT_MEMORY_WHOLE_ALLOCATION_ARM", ""),
    ("CL_MAKE_VERSION", PARTS),
    ("CL_MAKE_VERSION_KHR", PARTS),
    ("CL_VERSION_MAJOR", PACKED),
    ("CL_VERSION_MAJOR_KHR", PACKED),
    ("CL_VERSION_MINOR", PACKED),
    ("CL_VERSION_MINOR_KHR", PACKED),
    ("CL_VERSION_PATCH", PACKED),
    ("CL_VERSION_PATCH_KHR", PACKED),
];
