//! Turns every `#define` into a typed constant, or skips it by name. Clang computes the values.

use std::collections::{BTreeMap, BTreeSet};

use super::clang::{Clang, Parsed};
use super::constant_types::{self, matches};
use super::header_text::HeaderText;
use super::model::{Declaration, Kind};
use super::{Release, Result};

/// Include guards and compiler plumbing.
const SKIPPED: &str = "_* OPENCL_* CL_API_* CL_EXT_PREFIX* CL_EXT_SUFFIX* CL_CALLBACK CL_ALIGNED \
    CL_HAS_*_VECTOR_FIELDS CL_DEPRECATED* CL_PROGRAM_STRING_DEBUG_INFO CL_VERSION_3_1";

/// Function-like, or dependent on the width of a pointer: see src/macros.rs.
const WRITTEN_BY_HAND: &str = "CL_MAKE_VERSION CL_VERSION_MAJOR CL_VERSION_MINOR CL_VERSION_PATCH \
    CL_MAKE_VERSION_KHR CL_VERSION_MAJOR_KHR CL_VERSION_MINOR_KHR CL_VERSION_PATCH_KHR \
    CL_ICD2_TAG_KHR CL_IMPORT_MEMORY_WHOLE_ALLOCATION_ARM";

const PREFIX: &str = "value_of_";

pub fn evaluate(clang: &Clang, text: &HeaderText, newest: &Parsed, release: Release) -> Result<Vec<Declaration>> {
    let typedefs: BTreeSet<&str> = newest.declarations.iter().map(|item| &*item.name).collect();
    let wanted = text
        .macros
        .iter()
        .filter(|name| newest.macros.contains(*name) && !matches(SKIPPED, name) && !matches(WRITTEN_BY_HAND, name));
    let typed: Vec<(&String, Option<&str>)> =
        wanted.map(|name| (name, constant_types::type_of(name, text, &typedefs))).collect();

    let untyped: Vec<_> = typed.iter().filter(|(_, ty)| ty.is_none()).map(|(name, _)| name).collect();
    if release == Release::Pinned && !untyped.is_empty() {
        return Err(format!("give these a type in codegen/constant_types.rs: {untyped:?}").into());
    }

    let mut source = String::new();
    for (name, ty) in &typed {
        let c_type = match ty {
            Some("&str") => "char *const",
            Some("usize") => "size_t",
            Some(ty) => ty,
            None => "cl_long",
        };
        source += &format!("static const {c_type} {PREFIX}{name} = {name};\n");
    }
    let hint = "a #define is no constant: skip it by name in codegen/constants.rs";
    let evaluated = clang.evaluate(&source, PREFIX).map_err(|error| format!("{hint}\n{error}"))?;
    let values: BTreeMap<String, Kind> = evaluated.into_iter().map(|constant| (constant.name, constant.kind)).collect();

    let constant = |(name, ty): (&String, Option<&str>)| {
        let Some(Kind::Constant { value, .. }) = values.get(&format!("{PREFIX}{name}")) else {
            return Err(format!("{hint}: {name}").into());
        };
        let ty = ty.unwrap_or_else(|| narrowest_type(value));
        let kind = Kind::Constant { value: spell(value, ty, text.is_limit(name)), ty: ty.into() };
        Ok(Declaration { name: name.clone(), kind })
    };
    typed.into_iter().map(constant).collect()
}

/// For a constant of another release that no comment or rule gives a type.
fn narrowest_type(value: &str) -> &'static str {
    match value.parse::<u32>() {
        Ok(_) => "cl_uint",
        Err(_) if value.starts_with('-') => "cl_int",
        Err(_) => "cl_ulong",
    }
}

/// bindgen's literal, as a reader of the specification expects it.
fn spell(value: &str, ty: &str, is_limit: bool) -> String {
    let float = if ty == "cl_float" { "f32" } else { "f64" };
    match (ty, value.parse::<u64>()) {
        ("&str", _) => value.trim_start_matches('b').replace("\\0", ""),
        ("cl_float" | "cl_double", _) => match (value.parse::<f64>(), value.rsplit(':').next()) {
            (Ok(number), _) if float == "f32" => format!("{:?}", number as f32),
            (Ok(number), _) => format!("{number:?}"),
            (Err(_), name) => format!("{float}::{}", name.unwrap_or(value)),
        },
        (_, Ok(number)) if number >= 0x100 && !is_limit => format!("{number:#X}"),
        _ => value.to_owned(),
    }
}
