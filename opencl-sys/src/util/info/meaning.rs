//! Turns the numbers in an answer into what they stand for, by the facts about its query.

use super::Value;
use crate::c::cl_uint;
use crate::facts::{self, Answer, Key, Shape, Type};
use crate::names::{Names, Version};

/// `queries` are the names of the queries of the function that was asked.
pub fn of_answer(value: Value, queries: &Names, query: cl_uint) -> Value {
    match (value, facts::answer(queries, query.into())) {
        (Value::List(items), Some(Answer { ty, shape: Shape::Properties(keys) })) => of_properties(items, ty, keys),
        (value, Some(answer)) => of_type(value, answer.ty),
        (value, None) => value,
    }
}

fn of_type(value: Value, ty: Type) -> Value {
    match (value.number(), value, ty) {
        (Some(number), _, Type::Named(names)) => Value::Named(names.show(number)),
        (Some(number), _, Type::Version) => Value::Version(Version(number as cl_uint)),
        (Some(number), _, Type::Handle(_) | Type::Address) => Value::Address(number as usize),
        (_, Value::List(items), _) => Value::List(items.into_iter().map(|item| of_type(item, ty)).collect()),
        (_, Value::Fields(fields), Type::Struct(layout)) => {
            let of_field = |(name, value)| match layout.fields.iter().find(|field| field.name == name) {
                Some(field) => (name, of_type(value, field.ty)),
                None => (name, value),
            };
            Value::Fields(fields.into_iter().map(of_field).collect())
        }
        (_, value, _) => value,
    }
}

/// Each key says what follows it. An unknown one counts as having one value.
fn of_properties(items: Vec<Value>, key_type: Type, keys: &[Key]) -> Value {
    let (mut items, mut list) = (items.into_iter(), Vec::new());
    while let Some(item) = items.next() {
        let key = keys.iter().find(|key| item.number() == Some(key.key));
        let (ty, end) = key.map_or((Type::Nothing, None), |key| (key.ty, key.end));
        list.push(of_type(item, key_type));
        for value in items.by_ref() {
            // An unsigned list holds an end of -1 as its largest number.
            let ends_the_run = value.number().map(|number| number as u64) == end.map(|end| end as u64);
            list.push(if ends_the_run { value } else { of_type(value, ty) });
            if ends_the_run || end.is_none() {
                break;
            }
        }
    }
    Value::List(list)
}
