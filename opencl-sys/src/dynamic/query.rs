//! The two-step protocol of the `clGet*Info` and `clGet*IDs` functions.

use core::ptr;

use super::address::Address;
use crate::c::{
    CL_DEVICE_NOT_FOUND, CL_INVALID_OPERATION, CL_OUT_OF_HOST_MEMORY, CL_PLATFORM_NOT_FOUND_KHR, CL_SUCCESS, c_void,
    cl_int, cl_uint, cl_version,
};
use crate::macros::CL_MAKE_VERSION;

/// A `clGet*Info` function with all but its last three arguments filled in.
pub type Query<'a> = &'a dyn Fn(usize, *mut c_void, *mut usize) -> cl_int;

/// A `clGet*IDs` function with all but its last three arguments filled in.
pub type Listing<'a> = &'a dyn Fn(cl_uint, *mut *mut c_void, *mut cl_uint) -> cl_int;

#[inline]
pub fn check(status: cl_int) -> Result<(), cl_int> {
    if status == CL_SUCCESS { Ok(()) } else { Err(status) }
}

/// The whole answer, however long.
pub fn bytes(query: Query) -> Result<Vec<u8>, cl_int> {
    elements(query, 0_u8).map(|(answer, _)| answer)
}

/// The whole answer written over enough copies of `blank`, and its size in bytes.
pub fn elements<T: Copy>(query: Query, blank: T) -> Result<(Vec<T>, usize), cl_int> {
    let mut size = 0;
    check(query(0, ptr::null_mut(), &mut size))?;
    let mut answer = filled(size.div_ceil(size_of::<T>().max(1)), blank)?;
    if size_of_val(answer.as_slice()) != 0 {
        check(query(size, answer.as_mut_ptr().cast(), ptr::null_mut()))?;
    }
    Ok((answer, size))
}

/// What a `clGet*Info` function says about `object`.
///
/// # Safety
///
/// `function` takes one handle and a name, and `object` is a handle that it can serve.
pub(super) unsafe fn info(function: Option<Address>, object: *mut c_void, name: cl_uint) -> Result<Vec<u8>, cl_int> {
    type GetInfo = unsafe extern "system" fn(*mut c_void, cl_uint, usize, *mut c_void, *mut usize) -> cl_int;
    let function = function.ok_or(CL_INVALID_OPERATION)?;
    // SAFETY: the caller's promise; `bytes` passes room for `size` bytes.
    bytes(&|size, value, needed| unsafe { function.typed::<GetInfo>()(object, name, size, value, needed) })
}

/// As [`info`], for an answer that is made of handles; empty if there is none.
pub(super) unsafe fn info_handles(function: Option<Address>, object: *mut c_void, name: cl_uint) -> Vec<*mut c_void> {
    // SAFETY: the caller's promise.
    let answer = unsafe { info(function, object, name) }.unwrap_or_default();
    let (mut handles, mut rest) = (Vec::new(), answer.as_slice());
    while let Some((handle, others)) = rest.split_first_chunk() {
        handles.push(usize::from_ne_bytes(*handle) as *mut c_void);
        rest = others;
    }
    handles
}

/// All the handles. None found is an empty list.
pub fn handles(listing: Listing) -> Result<Vec<*mut c_void>, cl_int> {
    let mut count = 0;
    match listing(0, ptr::null_mut(), &mut count) {
        CL_PLATFORM_NOT_FOUND_KHR | CL_DEVICE_NOT_FOUND => return Ok(Vec::new()),
        status => check(status)?,
    }
    let mut handles = filled(count as usize, ptr::null_mut())?;
    if count != 0 {
        check(listing(count, handles.as_mut_ptr(), &mut count))?;
    }
    handles.truncate(count as usize);
    Ok(handles)
}

/// Fails where `vec!` would abort: the length comes from a driver.
pub fn filled<T: Clone>(length: usize, value: T) -> Result<Vec<T>, cl_int> {
    let mut list = Vec::new();
    list.try_reserve_exact(length).map_err(|_| CL_OUT_OF_HOST_MEMORY)?;
    list.resize(length, value);
    Ok(list)
}

/// Whether a list of names, separated by spaces, has this one.
pub fn has_word(list: &[u8], word: &str) -> bool {
    !word.is_empty() && list.split(|byte| *byte <= b' ').any(|listed| listed == word.as_bytes())
}

/// The version in `OpenCL <major>.<minor> <anything>`.
pub fn parse_version(text: &[u8]) -> Option<cl_version> {
    match text.strip_prefix(b"OpenCL ")? {
        [major @ b'1'..=b'9', b'.', minor @ b'0'..=b'9', ..] => {
            Some(CL_MAKE_VERSION((major - b'0').into(), (minor - b'0').into(), 0))
        }
        _ => None,
    }
}
