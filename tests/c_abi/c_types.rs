//! Spells a Rust type in C, so that the C compiler can say whether it is the header's type.

use syn::{Expr, GenericArgument, Lit, PathArguments, ReturnType, Type};

use crate::source::Source;

/// The C type that a Rust item of this name stands for.
pub fn named(name: &str) -> String {
    if name.starts_with('_') { format!("struct {name}") } else { name.to_owned() }
}

/// Aliases are followed to their end, so nothing is taken on the word of a name.
pub fn spell(source: &Source, ty: &Type) -> String {
    let inner = |ty| format!("__typeof__({})", spell(source, ty));
    match ty {
        Type::Ptr(pointer) => match pointer.mutability {
            syn::PointerMutability::Const(_) => format!("{} const *", inner(&pointer.elem)),
            syn::PointerMutability::Mut(_) => format!("{} *", inner(&pointer.elem)),
        },
        Type::Array(array) => {
            let Expr::Lit(syn::ExprLit { lit: Lit::Int(length), .. }) = &array.len else { panic!("a length") };
            format!("{}[{length}]", inner(&array.elem))
        }
        Type::FnPtr(function) => {
            let abi = function.abi.as_ref().and_then(|abi| abi.name.as_ref());
            if abi.is_none_or(|abi| abi.value() != "system") {
                return "struct { int wrong_calling_convention; }".into();
            }
            let result = match &function.output {
                ReturnType::Default => "void".into(),
                ReturnType::Type(_, result) => inner(result),
            };
            let parameters: Vec<_> = function.inputs.iter().map(|input| inner(&input.ty)).collect();
            let parameters = if parameters.is_empty() { "void".into() } else { parameters.join(", ") };
            format!("{result} (CL_API_CALL *)({parameters})")
        }
        Type::Path(path) => {
            let segment = path.path.segments.last().unwrap();
            let name = segment.ident.to_string();
            match (&segment.arguments, source.aliases.get(&name)) {
                (PathArguments::AngleBracketed(option), _) => match option.args.first() {
                    Some(GenericArgument::Type(function)) => spell(source, function),
                    _ => panic!("{name} is no Option"),
                },
                (_, Some(aliased)) => spell(source, aliased),
                _ => primitive(&name),
            }
        }
        _ => panic!("a type that C does not have"),
    }
}

fn primitive(name: &str) -> String {
    match name {
        "c_void" | "c_char" | "c_int" => name[2..].into(),
        "c_uint" => "unsigned".into(),
        "f32" => "float".into(),
        "f64" => "double".into(),
        "usize" => "size_t".into(),
        "isize" => "intptr_t".into(),
        "i8" | "i16" | "i32" | "i64" => format!("int{}_t", &name[1..]),
        "u8" | "u16" | "u32" | "u64" => format!("uint{}_t", &name[1..]),
        _ => named(name),
    }
}
