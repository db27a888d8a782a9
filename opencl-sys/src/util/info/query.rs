//! A query: its name, its number, and the types that tie it to a function and an answer.

use core::fmt;
use core::marker::PhantomData;

use super::answer::{Answer, Fault, Read, Reader, Source, read_value};
use super::{Error, Value};
use crate::c::*;
use crate::error::Detail;
use crate::names::Names;

/// A query about an `Of`, such as a [`Device`](super::Device), whose answer is a `T`.
pub struct Query<Of, T> {
    name: &'static str,
    param_name: cl_uint,
    /// Set where `T` is `Value`, which cannot tell how to read the answer.
    reader: Option<Reader>,
    types: PhantomData<fn(Of) -> T>,
}

impl<Of, T: Answer> Query<Of, T> {
    /// A query that the table lacks. `T` may be any [`Plain`](super::Plain) type, or a `Vec` of them.
    ///
    /// ```
    /// use opencl_sys::{info::{Device, Query}, *};
    ///
    /// const PEERS: Query<Device, Vec<cl_device_id>> = unsafe { Query::new("CL_DEVICE_P2P_DEVICES_AMD", 0x4089) };
    /// ```
    ///
    /// # Safety
    ///
    /// The driver answers `param_name` with the C form of `T`: see [`Answer`].
    pub const unsafe fn new(name: &'static str, param_name: cl_uint) -> Self {
        Self { name, param_name, reader: None, types: PhantomData }
    }

    /// The same query with a [`Value`] for an answer, so that it fits in a list with others.
    pub const fn untyped(self) -> Query<Of, Value> {
        Query {
            name: self.name,
            param_name: self.param_name,
            reader: match self.reader {
                Some(reader) => Some(reader),
                None => Some(read_value::<T>),
            },
            types: PhantomData,
        }
    }

    /// Its C name.
    pub const fn name(self) -> &'static str {
        self.name
    }

    /// The value of its C constant.
    pub const fn param_name(self) -> cl_uint {
        self.param_name
    }

    #[inline(always)]
    pub(super) fn ask(self, call: &'static str, queries: &Names, source: impl Source) -> Result<T, Error> {
        match <T as Read>::read(source, self.param_name, self.reader) {
            Ok(answer) => Ok(answer.with_meaning(queries, self.param_name)),
            Err(fault) => Err(explain(call, self.name, fault)),
        }
    }
}

#[cold]
#[inline]
fn explain(call: &'static str, query: &'static str, fault: Fault) -> Error {
    match fault {
        Fault::Status(code) => Error::detailed(call, code, Detail::Query(query)),
        Fault::Size(size) => Error::detailed(call, CL_INVALID_VALUE, Detail::Misfit { query, size }),
    }
}

impl<Of, T> Clone for Query<Of, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Of, T> Copy for Query<Of, T> {}

impl<Of, T> fmt::Debug for Query<Of, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}
