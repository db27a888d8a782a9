//! What the specification says and the headers do not, read from the TOML files of this folder.
//!
//! docs/regenerating.md describes their format.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde::Deserialize;

use super::Result;

/// The files, in the order of the index.
const FILES: &str = "platforms devices contexts queues memory images svm programs kernels events sharing \
    statuses numbers drivers khronos vendors shared";

type Table<T> = BTreeMap<String, T>;

/// One file.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Topic {
    #[serde(skip)]
    pub name: &'static str,
    /// The text of its page in the index, if it has one.
    pub about: Option<String>,
    pub functions: Table<Function>,
    /// Parts of functions. One that is named as a parameter goes into each function that has that.
    pub shared: Table<Function>,
    pub types: Table<String>,
    pub fields: Table<Table<String>>,
    /// For a type, the constants of other types that it takes too.
    pub values: Table<String>,
    pub constants: Table<String>,
    /// The type of the answer, and the line.
    pub queries: Table<(String, String)>,
    /// The type of the value that follows the key in a property list, and the line.
    pub keys: Table<(String, String)>,
    pub extensions: Table<String>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Function {
    pub does: String,
    pub notes: String,
    /// Functions and shared parts whose facts hold here too, all but `does` and `deprecated`.
    pub like: Vec<String>,
    /// The version that deprecated it, and what replaced it.
    pub deprecated: Option<(String, String)>,
    pub blocks: String,
    pub safety: Vec<String>,
    pub args: Table<Parameter>,
    pub errors: Table<String>,
    /// It has neither of the two errors for running out of something, or only this one.
    pub exhaustion: Option<Vec<String>>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Parameter {
    pub is: Option<Pointee>,
    /// The parameter that says how many elements there are, or how many there is room for.
    pub length: Option<String>,
    /// The parameter that receives how many there are.
    pub count: Option<String>,
    /// The parameter that lists each element's own length.
    pub lengths: Option<String>,
    /// It is only read, though C does not declare it `const`.
    pub input: bool,
    /// It may be null: when, or to what effect. May be empty.
    pub null: Option<String>,
    /// For a handle, the kind of object, if it is narrower than the type.
    pub kind: Option<String>,
    /// For a handle, the status for a bad one, if it is not the type's.
    pub invalid: Option<String>,
    /// For a `cl_int`, which names it takes.
    pub holds: Option<String>,
    pub says: String,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Pointee {
    Origin,
    Region,
    Answer,
    Opaque,
}

pub struct Facts {
    pub topics: Vec<Topic>,
}

impl Facts {
    pub fn read(folder: &Path) -> Result<Self> {
        let read = |name| {
            let path = folder.join(format!("{name}.toml"));
            let topic = || -> Result<Topic> { Ok(toml::from_str(&fs::read_to_string(&path)?)?) };
            Ok(Topic { name, ..topic().map_err(|error| format!("{}: {error}", path.display()))? })
        };
        Ok(Self { topics: FILES.split_whitespace().map(read).collect::<Result<_>>()? })
    }

    /// The entry of exactly this name, in one kind of table.
    pub fn get<'a, T>(&'a self, table: impl Fn(&'a Topic) -> &'a Table<T>, name: &str) -> Option<&'a T> {
        self.topics.iter().find_map(|topic| table(topic).get(name))
    }

    /// A constant's line.
    pub fn constant(&self, name: &str) -> Option<String> {
        self.topics
            .iter()
            .filter_map(|topic| topic.constant(name))
            .min_by_key(|(slack, _)| *slack)
            .map(|(_, line)| line)
    }

    /// A function's own entry, with the entries that it is like and those of its `parameters`.
    pub fn function<'a>(&self, name: &str, parameters: impl Iterator<Item = &'a str>) -> Function {
        let mut function = self.get(|topic| &topic.functions, name).cloned().unwrap_or_default();
        let mut others = function.like.clone();
        others.extend(parameters.map(str::to_owned));
        let mut taken = Vec::new();
        while !others.is_empty() {
            let name = others.remove(0);
            let other = self.part(&name).filter(|_| !taken.contains(&name));
            if let Some(other) = other {
                others.splice(0..0, other.like.clone());
                function.take(other);
                taken.push(name);
            }
        }
        function
    }

    /// What `like` may name.
    pub fn part(&self, name: &str) -> Option<&Function> {
        self.get(|topic| &topic.shared, name).or(self.get(|topic| &topic.functions, name))
    }
}

impl Topic {
    /// A constant's line, after the length of what `*` stood for. An entry's name may have one `*`, and
    /// its line may have `{}` for that text.
    pub fn constant(&self, name: &str) -> Option<(usize, String)> {
        let fitting = self.constants.iter().filter_map(|(pattern, line)| match pattern.split_once('*') {
            Some((head, tail)) => Some((name.strip_prefix(head)?.strip_suffix(tail)?, line)),
            None => (pattern == name).then_some(("", line)),
        });
        let (part, line) = fitting.min_by_key(|(part, _)| part.len())?;
        Some((part.len(), line.replace("{}", &part.to_lowercase().replace('_', " "))))
    }
}

impl Function {
    fn take(&mut self, other: &Self) {
        append(&mut self.notes, "\n\n", &other.notes);
        if self.blocks.is_empty() {
            self.blocks.clone_from(&other.blocks);
        }
        self.exhaustion = self.exhaustion.take().or(other.exhaustion.clone());
        self.safety.extend(other.safety.iter().cloned());
        for (name, parameter) in &other.args {
            self.args.entry(name.clone()).or_insert_with(|| parameter.clone());
        }
        for (status, cause) in &other.errors {
            append(self.errors.entry(status.clone()).or_default(), "; ", cause);
        }
    }
}

/// Adds `more` to `text`, with `gap` between if neither is empty.
pub fn append(text: &mut String, gap: &str, more: &str) {
    if !text.is_empty() && !more.is_empty() {
        text.push_str(gap);
    }
    text.push_str(more);
}
