//! The headers' items and the specification's facts together, with the look-ups that need both.

use std::collections::BTreeMap;

use super::constant_types::matches;
use super::facts::{Facts, Function};
use super::model::{Item, Kind, Member};

/// Types that say too little for their constants to count as their values.
const GENERIC: &str = "usize &str cl_bitfield cl_version* cl_char cl_uchar cl_short cl_ushort cl_int cl_uint \
    cl_long cl_ulong cl_float cl_double";

/// The sets of values that C leaves as `cl_int`.
pub const STATUS: &str = "status";
pub const EXECUTION_STATUS: &str = "execution_status";

pub struct Api {
    pub items: Vec<Item>,
    pub facts: Facts,
    positions: BTreeMap<String, usize>,
    values: BTreeMap<String, Vec<usize>>,
}

impl Api {
    pub fn new(items: Vec<Item>, facts: Facts) -> Self {
        let positions = items.iter().enumerate().map(|(at, item)| (item.name().to_owned(), at)).collect();
        let borrowers: Vec<_> = facts.topics.iter().flat_map(|topic| &topic.values).collect();
        let mut values = BTreeMap::<String, Vec<usize>>::new();
        for (at, item) in items.iter().enumerate() {
            let Kind::Constant { ty, value } = &item.declaration.kind else {
                continue;
            };
            let mut sets = vec![ty.as_str()];
            sets.retain(|ty| !matches(GENERIC, ty));
            sets.extend(borrowers.iter().filter(|(_, names)| matches(names, item.name())).map(|(ty, _)| ty.as_str()));
            if item.topic == "errors" {
                sets.push(STATUS);
                sets.extend((value != "0").then_some(EXECUTION_STATUS));
            }
            sets.into_iter().for_each(|set| values.entry(set.to_owned()).or_default().push(at));
        }
        for list in values.values_mut() {
            list.dedup();
            list.sort_by_key(|at| items[*at].origin.extension.is_some());
        }
        Self { items, facts, positions, values }
    }

    pub fn item(&self, name: &str) -> Option<&Item> {
        self.positions.get(name).map(|at| &self.items[*at])
    }

    pub fn functions(&self) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(|item| item.signature().is_some())
    }

    pub fn function_facts(&self, function: &Item) -> Function {
        self.facts.function(function.name(), function.parameters().iter().map(|member| member.name.as_str()))
    }

    /// The types that have named values.
    pub fn enumerations(&self) -> impl Iterator<Item = &str> {
        self.values.keys().map(String::as_str)
    }

    /// The constants that `ty` takes, the core's first.
    pub fn values(&self, ty: &str) -> Vec<&Item> {
        self.values.get(ty).into_iter().flatten().map(|at| &self.items[*at]).collect()
    }

    pub fn takes(&self, ty: &str, constant: &Item) -> bool {
        self.values(ty).iter().any(|value| value.name() == constant.name())
    }

    /// `ty`, what it is an alias of, and so on.
    pub fn aliases<'a>(&'a self, ty: &'a str) -> impl Iterator<Item = &'a str> {
        std::iter::successors(Some(ty), |ty| match (*ty, self.item(ty).map(|item| &item.declaration.kind)) {
            (STATUS | EXECUTION_STATUS, _) => Some("cl_int"),
            (_, Some(Kind::Alias(next))) => Some(next.as_str()),
            _ => None,
        })
    }

    pub fn is_bit_field(&self, ty: &str) -> bool {
        self.aliases(ty).any(|alias| alias == "cl_bitfield")
    }

    pub fn is_property_list(&self, ty: &str) -> bool {
        matches("*_properties* *_partition_property*", ty) && !self.is_bit_field(ty) && self.fields(ty).is_empty()
    }

    pub fn fields(&self, ty: &str) -> &[Member] {
        match self.item(ty).map(|item| &item.declaration.kind) {
            Some(Kind::Struct(fields)) => fields,
            _ => &[],
        }
    }

    /// The core item that an extension's item became, under the same name without the suffix.
    pub fn promoted(&self, item: &Item) -> Option<&Item> {
        let core = self.item(item.name().rsplit_once('_')?.0).filter(|core| core.origin.extension.is_none())?;
        let same = match (&item.declaration.kind, &core.declaration.kind) {
            (Kind::Constant { value, .. }, Kind::Constant { value: other, .. }) => value == other,
            _ => true,
        };
        (same && matches("*_KHR *_EXT *_ARM *_khr *_ext *_arm", item.name())).then_some(core)
    }

    /// The type of a query's answer, and its line.
    pub fn query(&self, item: &Item) -> Option<&(String, String)> {
        let entry = |item: &Item| self.facts.get(|topic| &topic.queries, item.name());
        entry(item).or_else(|| entry(self.promoted(item)?))
    }

    /// The type of a property's value, and its line.
    pub fn key(&self, item: &Item) -> Option<&(String, String)> {
        let entry = |item: &Item| self.facts.get(|topic| &topic.keys, item.name());
        entry(item).or_else(|| entry(self.promoted(item)?))
    }
}
