//! A call of any function, as plain data.

use opencl_sys::{CL_SUCCESS, cl_int, error_name};
use std::ffi::c_void;
use std::{fmt, ptr};

#[derive(Clone, Copy)]
pub enum Value {
    Number(i128),
    Pointer(*const c_void),
    Callback { is_set: bool },
    Nothing,
}

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl From<$type> for Value {
            fn from(number: $type) -> Self {
                Self::Number(number as i128)
            }
        }
    )*};
}
numbers!(i32, u32, u64, usize);

impl<T> From<*const T> for Value {
    fn from(pointer: *const T) -> Self {
        Self::Pointer(pointer.cast())
    }
}

impl<T> From<*mut T> for Value {
    fn from(pointer: *mut T) -> Self {
        pointer.cast_const().into()
    }
}

impl<F> From<Option<F>> for Value {
    fn from(callback: Option<F>) -> Self {
        Self::Callback { is_set: callback.is_some() }
    }
}

impl From<()> for Value {
    fn from((): ()) -> Self {
        Self::Nothing
    }
}

impl Value {
    /// Null if it is no pointer.
    pub fn pointer<T>(self) -> *const T {
        match self {
            Self::Pointer(pointer) => pointer.cast(),
            _ => ptr::null(),
        }
    }

    /// 0 if it is no number.
    pub fn count(self) -> usize {
        match self {
            Self::Number(number) => number as usize,
            _ => 0,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Pointer(pointer) if !pointer.is_null() => write!(f, "{pointer:p}"),
            Self::Callback { is_set: true } => f.write_str("callback"),
            Self::Pointer(_) | Self::Callback { .. } => f.write_str("null"),
            Self::Nothing => Ok(()),
        }
    }
}

/// A function's C result type.
pub trait Returned: Copy + Into<Value> {
    /// What the function returns when it fails with `status`.
    fn failure(status: cl_int) -> Self;

    /// The status, where that is what the function returns.
    fn status(self) -> Option<cl_int> {
        None
    }
}

impl Returned for cl_int {
    fn failure(status: cl_int) -> Self {
        status
    }

    fn status(self) -> Option<cl_int> {
        Some(self)
    }
}

impl<T> Returned for *mut T {
    fn failure(_: cl_int) -> Self {
        ptr::null_mut()
    }
}

impl Returned for () {
    fn failure(_: cl_int) {}
}

pub struct Argument {
    pub name: &'static str,
    pub c_type: &'static str,
    pub value: Value,
}

/// A call that has returned.
pub struct Call<'a> {
    pub function: &'static str,
    pub arguments: &'a [Argument],
    pub result_type: &'static str,
    pub result: Value,
    /// A few functions, such as `clSVMAlloc`, have none.
    pub status: Option<cl_int>,
}

impl Call<'_> {
    pub fn failed(&self) -> bool {
        match self.status {
            Some(status) => status != CL_SUCCESS,
            None => matches!(self.result, Value::Pointer(pointer) if pointer.is_null()),
        }
    }

    pub fn argument(&self, name: &str) -> Value {
        let found = self.arguments.iter().find(|argument| argument.name == name);
        found.map_or(Value::Nothing, |argument| argument.value)
    }
}

/// As in `clCreateUserEvent(context=0x5602, errcode_ret=null) -> 0x5788 CL_SUCCESS`.
impl fmt::Display for Call<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let arguments = self.arguments.iter().map(|Argument { name, value, .. }| format!("{name}={value}"));
        write!(f, "{}({})", self.function, Vec::from_iter(arguments).join(", "))?;
        match self.result {
            Value::Nothing => return Ok(()),
            Value::Pointer(_) => write!(f, " -> {}", self.result)?,
            _ => f.write_str(" ->")?,
        }
        match self.status.map(|status| (status, error_name(status))) {
            Some((_, Some(name))) => write!(f, " {name}"),
            Some((status, None)) => write!(f, " {status}"),
            None => Ok(()),
        }
    }
}
