//! Each query with its function and the type of its answer, generated from the specification's facts.

use super::{NameVersion, Query, Value};
use crate::c::*;
use crate::names::{self, Names};

macro_rules! query {
    ($name:ident) => {
        // SAFETY: its specification gives the query this type.
        unsafe { Query::new(stringify!($name), crate::c::$name as cl_uint) }
    };
}

#[cfg(not(feature = "bindgen"))]
include!("../../generated/queries.rs");
#[cfg(feature = "bindgen")]
include!(concat!(env!("OUT_DIR"), "/queries.rs"));
