//! Reads each type of answer from a driver, trusting none of the sizes that it reports.

use core::ffi::CStr;
use core::{mem, ptr};

use super::{Plain, Value, meaning};
use crate::c::*;
use crate::dynamic::query::{check, elements, filled};
use crate::names::Names;

/// A type that a query returns.
///
/// | Type | What the driver writes |
/// |---|---|
/// | A [`Plain`] type: a number, handle, pointer, structure or array | Exactly that, in one call that allocates nothing. Two short answers pass: 4 bytes for an unsigned 8-byte number, and too few zeros for a null handle |
/// | `bool` | A `cl_bool` |
/// | `Vec` of a `Plain` type | Any number of them, or none |
/// | `String` | Characters. Final NULs are dropped, others become spaces, and invalid UTF-8 is replaced |
/// | `Vec<NameVersion>` | Any number of `cl_name_version` |
/// | `Vec<String>` | Pointers to C strings of its own |
/// | `Vec<Vec<u8>>` | A program's binaries, in the order of `CL_PROGRAM_DEVICES`; empty for a device that has none |
/// | [`Value`] | What the typed query says, with names for its numbers; for a query made with this type, bytes |
pub trait Answer: Read {}

impl<T: Read> Answer for T {}

/// A `clGet*Info` function with all but its last four arguments filled in.
pub trait Source: Fn(cl_uint, usize, *mut c_void, *mut usize) -> cl_int {}

impl<F: Fn(cl_uint, usize, *mut c_void, *mut usize) -> cl_int> Source for F {}

/// Reads an answer of some type into a `Value`.
pub type Reader = fn(&dyn Source, cl_uint) -> Result<Value, Fault>;

pub fn read_value<T: Read>(source: &dyn Source, name: cl_uint) -> Result<Value, Fault> {
    let bytes = || list(source, name).map(Value::Bytes);
    T::read(source, name, None)?.into_value().map_or_else(bytes, Ok)
}

pub enum Fault {
    Status(cl_int),
    Size(usize),
}

impl From<cl_int> for Fault {
    #[inline]
    fn from(status: cl_int) -> Self {
        Self::Status(status)
    }
}

/// The private side of [`Answer`].
pub trait Read: Sized {
    fn read(source: impl Source, name: cl_uint, reader: Option<Reader>) -> Result<Self, Fault>;
    fn into_value(self) -> Option<Value>;

    /// Only a `Value` has room for what its numbers mean.
    #[inline(always)]
    fn with_meaning(self, _queries: &Names, _name: cl_uint) -> Self {
        self
    }
}

fn zero<T: Plain>() -> T {
    // SAFETY: any bytes make a `Plain`.
    unsafe { mem::zeroed() }
}

fn list<T: Plain>(source: &dyn Source, name: cl_uint) -> Result<Vec<T>, Fault> {
    let query = |size, value, needed| source(name, size, value, needed);
    match elements(&query, zero::<T>())? {
        (list, size) if size == size_of_val(list.as_slice()) => Ok(list),
        (_, size) => Err(Fault::Size(size)),
    }
}

#[cold]
fn widen<T: Plain>(answer: T, size: usize) -> Option<T> {
    answer.widened(size)
}

impl<T: Plain> Read for T {
    #[inline(always)]
    fn read(source: impl Source, name: cl_uint, _: Option<Reader>) -> Result<Self, Fault> {
        let (mut answer, mut size) = (zero::<T>(), size_of::<T>());
        check(source(name, size, (&raw mut answer).cast(), &mut size))?;
        if size == size_of::<T>() { Ok(answer) } else { widen(answer, size).ok_or(Fault::Size(size)) }
    }

    fn into_value(self) -> Option<Value> {
        self.value()
    }
}

impl Read for bool {
    #[inline(always)]
    fn read(source: impl Source, name: cl_uint, _: Option<Reader>) -> Result<Self, Fault> {
        Ok(cl_bool::read(source, name, None)? != CL_FALSE)
    }

    fn into_value(self) -> Option<Value> {
        Some(Value::Bool(self))
    }
}

impl<T: Plain> Read for Vec<T> {
    fn read(source: impl Source, name: cl_uint, _: Option<Reader>) -> Result<Self, Fault> {
        list(&source, name)
    }

    fn into_value(self) -> Option<Value> {
        T::values(&self)
    }
}

impl Read for String {
    fn read(source: impl Source, name: cl_uint, _: Option<Reader>) -> Result<Self, Fault> {
        let bytes = list::<u8>(&source, name)?;
        let text = String::from_utf8_lossy(&bytes);
        Ok(text.trim_end_matches('\0').replace('\0', " "))
    }

    fn into_value(self) -> Option<Value> {
        Some(Value::Text(self))
    }
}

impl Read for Vec<String> {
    fn read(source: impl Source, name: cl_uint, _: Option<Reader>) -> Result<Self, Fault> {
        let pointers = list::<*mut c_char>(&source, name)?;
        let present = pointers.into_iter().filter(|text| !text.is_null());
        // SAFETY: a query of this type is answered with C strings that the driver keeps.
        let copy = |text| unsafe { CStr::from_ptr(text) }.to_string_lossy().into();
        Ok(present.map(<*mut _>::cast_const).map(copy).collect())
    }

    fn into_value(self) -> Option<Value> {
        Some(Value::List(self.into_iter().map(Value::Text).collect()))
    }
}

impl Read for Vec<Vec<u8>> {
    fn read(source: impl Source, name: cl_uint, _: Option<Reader>) -> Result<Self, Fault> {
        let sizes = list::<usize>(&source, CL_PROGRAM_BINARY_SIZES)?;
        let binaries = sizes.iter().map(|size| filled(*size, 0_u8));
        let mut binaries = binaries.collect::<Result<Self, _>>()?;
        if sizes.iter().any(|size| *size != 0) {
            // PoCL 3.1 lists only the devices that it built for, and does not say which.
            let devices = cl_uint::read(&source, CL_PROGRAM_NUM_DEVICES, None)?;
            if sizes.len() != devices as usize {
                return Err(Fault::Size(size_of_val(sizes.as_slice())));
            }
            // Null tells the driver to skip a device.
            let place = |binary: &mut Vec<u8>| match binary.len() {
                0 => ptr::null_mut(),
                _ => binary.as_mut_ptr(),
            };
            let mut places: Vec<_> = binaries.iter_mut().map(place).collect();
            let size = size_of_val(places.as_slice());
            check(source(name, size, places.as_mut_ptr().cast(), ptr::null_mut()))?;
        }
        Ok(binaries)
    }

    fn into_value(self) -> Option<Value> {
        Some(Value::List(self.into_iter().map(Value::Bytes).collect()))
    }
}

/// A `cl_name_version` with its name decoded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NameVersion {
    /// The name of the extension, language, feature or kernel.
    pub name: String,
    /// Its version, packed as by `CL_MAKE_VERSION`.
    pub version: cl_version,
}

impl From<&cl_name_version> for NameVersion {
    fn from(raw: &cl_name_version) -> Self {
        Self { name: text_in(&raw.name), version: raw.version }
    }
}

/// The string in a structure's array. One that fills it needs no NUL.
pub fn text_in<const N: usize>(array: &[c_char; N]) -> String {
    let bytes = array.map(|character| character.to_ne_bytes()[0]);
    String::from_utf8_lossy(bytes.split(|byte| *byte == 0).next().unwrap_or_default()).into()
}

impl Read for Vec<NameVersion> {
    fn read(source: impl Source, name: cl_uint, _: Option<Reader>) -> Result<Self, Fault> {
        let raw = list::<cl_name_version>(&source, name)?;
        Ok(raw.iter().map(NameVersion::from).collect())
    }

    fn into_value(self) -> Option<Value> {
        Some(Value::List(self.into_iter().map(Value::NameVersion).collect()))
    }
}

impl Read for Value {
    fn read(source: impl Source, name: cl_uint, reader: Option<Reader>) -> Result<Self, Fault> {
        reader.unwrap_or(read_value::<Vec<u8>>)(&source, name)
    }

    fn into_value(self) -> Option<Value> {
        Some(self)
    }

    fn with_meaning(self, queries: &Names, name: cl_uint) -> Self {
        meaning::of_answer(self, queries, name)
    }
}
