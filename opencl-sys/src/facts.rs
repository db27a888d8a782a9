//! What C's signatures hide, as data: for layers, tracers and generators of wrappers.
//!
//! Every function of [`with_functions`] and [`with_extensions`] has a static here under its own name,
//! whatever the features. The functions' docs are written from the same facts.
//!
//! ```
//! use opencl_sys::facts::{self, Object, Role, Type};
//!
//! let [count, events] = facts::clWaitForEvents.parameters else { unreachable!() };
//! assert_eq!((count.name, events.role), ("num_events", Role::List { length: 0 }));
//! assert_eq!(events.ty, Type::Handle(Object::Event));
//! ```

use core::mem::offset_of;

use crate::c::*;
use crate::names::{self, Names};

#[cfg(not(feature = "bindgen"))]
include!("generated/facts.rs");
#[cfg(feature = "bindgen")]
include!(concat!(env!("OUT_DIR"), "/facts.rs"));

/// A function of the core or of an extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Function {
    /// Its C name.
    pub name: &'static str,
    /// In the order of the signature. A [`Role`] names another by its index here.
    pub parameters: &'static [Parameter],
    /// What it returns.
    pub result: Type,
    /// What a successful call does to reference counts.
    pub effect: Effect,
}

/// What a function does to the caller's references. Besides, an output of one event is a new event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Nothing.
    None,
    /// The caller owns the handle that is returned, or those in the [`Role::Filled`] list.
    Creates,
    /// It adds a reference to the first parameter.
    Retains,
    /// It takes a reference from the first parameter.
    Releases,
}

/// A parameter of a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parameter {
    /// Its C name.
    pub name: &'static str,
    /// Whether it is a pointer, and to how much.
    pub role: Role,
    /// The type of the value, or of each element that it points to.
    pub ty: Type,
    /// Whether the call writes through it. False for [`Role::Opaque`].
    pub output: bool,
    /// Whether this pointer, callback or handle may ever be null.
    pub nullable: bool,
    /// The status for a bad handle here, or 0 if it takes no handle.
    pub invalid: cl_int,
}

/// What a parameter points to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Nothing: it is passed by value.
    Value,
    /// One element.
    One,
    /// An array.
    List {
        /// The parameter that gives the number of elements.
        length: usize,
    },
    /// An array that the call fills from its start.
    Filled {
        /// The parameter that gives the number of elements that fit.
        room: usize,
        /// The parameter that receives how many there are, which may be more.
        count: usize,
    },
    /// Three coordinates.
    Origin,
    /// Three extents.
    Region,
    /// NUL-terminated text.
    Text,
    /// An array of pointers to sources or binaries.
    Sources {
        /// The parameter that gives the number of pointers.
        count: usize,
        /// The parameter that lists the lengths. A source with none, or with 0, ends in a NUL.
        lengths: usize,
    },
    /// Keys, each followed by its value, and then 0. These are the known keys.
    Properties(&'static [Key]),
    /// The answer to a query, whose type [`answer`] gives.
    Answer {
        /// The parameter that names the query.
        query: usize,
        /// The parameter that gives the room, in bytes.
        size: usize,
        /// The parameter that receives the answer's size.
        size_ret: usize,
    },
    /// Memory that no parameter gives the length of, or that the host may not be able to read.
    Opaque,
}

/// The type of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    /// C's `void`, as a result.
    Nothing,
    /// An unsigned integer of this many bytes.
    Unsigned(usize),
    /// A signed integer of this many bytes.
    Signed(usize),
    /// A floating-point number of this many bytes.
    Float(usize),
    /// An enumeration, a bit field or a status.
    Named(&'static Names),
    /// A packed version.
    Version,
    /// The handle of an object.
    Handle(Object),
    /// Any other pointer to data.
    Address,
    /// A pointer to a function.
    Callback,
    /// A byte of raw data.
    Byte,
    /// A byte of text.
    Char,
    /// A pointer to NUL-terminated text.
    Text,
    /// A structure.
    Struct(&'static Struct),
}

impl Type {
    /// The size of one value, in bytes.
    pub const fn size(self) -> usize {
        match self {
            Self::Nothing => 0,
            Self::Byte | Self::Char => 1,
            Self::Unsigned(size) | Self::Signed(size) | Self::Float(size) => size,
            Self::Named(names) => names.size(),
            Self::Version => size_of::<cl_version>(),
            Self::Handle(_) | Self::Address | Self::Callback | Self::Text => size_of::<*const c_void>(),
            Self::Struct(layout) => layout.size,
        }
    }
}

/// The layout of a structure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Struct {
    /// Its C name.
    pub name: &'static str,
    /// In bytes, with any padding.
    pub size: usize,
    /// In the order of their offsets.
    pub fields: &'static [Field],
}

/// A field of a structure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    /// Its name in these bindings.
    pub name: &'static str,
    /// In bytes.
    pub offset: usize,
    /// Its type, or that of its elements.
    pub ty: Type,
    /// The number of elements: 1 unless it is an array.
    pub count: usize,
}

/// A key of a property list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key {
    /// Its number.
    pub key: i128,
    /// Its C name.
    pub name: &'static str,
    /// What its value means. The value is as wide as every element of the list.
    pub ty: Type,
    /// If a run of values follows the key, the element that ends the run.
    pub end: Option<i128>,
}

/// The type of a query's answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Answer {
    /// The type of each element.
    pub ty: Type,
    /// How many there are.
    pub shape: Shape,
}

/// How many elements an answer has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// One.
    One,
    /// As many as fill the answer's size. Text is a list of [`Type::Char`].
    List,
    /// A property list with these keys, or nothing.
    Properties(&'static [Key]),
}

/// What a query answers, if that is published. `queries` are the names of the function's `param_name`.
///
/// Read no more than the size that the driver reports: PoCL answers one bit field in 32 bits.
///
/// ```
/// use opencl_sys::{CL_DEVICE_TYPE, facts, names};
///
/// let answer = facts::answer(&names::cl_device_info, CL_DEVICE_TYPE.into()).unwrap();
/// assert_eq!(answer.ty, facts::Type::Named(&names::cl_device_type));
/// ```
pub fn answer(queries: &Names, query: i128) -> Option<Answer> {
    let (_, answers) = ANSWERS.iter().find(|(names, _)| *names == queries)?;
    answers.iter().find(|(known, _)| *known == query).map(|(_, answer)| *answer)
}
