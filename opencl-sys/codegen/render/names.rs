//! Writes the tables of the `names` module.

use super::super::api::{Api, EXECUTION_STATUS, STATUS};

pub fn names(api: &Api) -> String {
    let mut text = String::new();
    for ty in api.enumerations() {
        let (doc, c_type) = match ty {
            STATUS => ("The names of statuses.".to_owned(), "cl_int"),
            EXECUTION_STATUS => {
                ("The names of an event's stages, and of the errors that end one.".to_owned(), "cl_int")
            }
            _ => (format!("The names of the values of `{ty}`."), ty),
        };
        let kind = if api.is_bit_field(ty) { "bit_field" } else { "enumeration" };
        // The end of a list is a value of no meaning elsewhere.
        let values = api.values(ty).into_iter().filter(|value| !value.name().contains("_LIST_END"));
        let rows: String = values.map(|value| format!("    ({0} as i128, \"{0}\"),\n", value.name())).collect();
        text += &format!(
            "\n/// {doc}\npub static {ty}: Names = \
             Names::{kind}({ty:?}, size_of::<{c_type}>(), {c_type}::MIN != 0, &[\n{rows}]);\n"
        );
    }
    let all: String = api.enumerations().map(|ty| format!("    &{ty},\n")).collect();
    text + &format!("\n/// Every set of names, sorted by [`Names::c_type`].\npub static ALL: &[&Names] = &[\n{all}];\n")
}
