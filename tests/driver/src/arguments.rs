//! Reads and writes what C passes by pointer.

use crate::prelude::*;

pub fn ensure(condition: bool, otherwise: cl_int) -> Result {
    if condition { Ok(()) } else { Err(otherwise) }
}

/// Writes an optional result.
pub unsafe fn store<T>(target: *mut T, value: T) {
    if !target.is_null() {
        target.write_unaligned(value);
    }
}

/// A counted list, which is null exactly when it is empty.
pub unsafe fn list<'a, T>(count: cl_uint, items: *const T, otherwise: cl_int) -> Result<&'a [T]> {
    ensure((count == 0) == items.is_null(), otherwise)?;
    Ok(match count {
        0 => &[],
        _ => std::slice::from_raw_parts(items, count as usize),
    })
}

/// Answers a call such as `clGetDeviceIDs`: as many items as fit, and how many there are.
pub unsafe fn store_list<T: Copy>(items: &[T], room: cl_uint, target: *mut T, count: *mut cl_uint) -> Result {
    ensure(if target.is_null() { !count.is_null() } else { room > 0 }, CL_INVALID_VALUE)?;
    if !target.is_null() {
        target.copy_from(items.as_ptr(), items.len().min(room as usize));
    }
    store(count, items.len() as cl_uint);
    Ok(())
}

/// A copy of a list of keys and values with its final 0, as a query gives it back.
#[derive(Default)]
pub struct Properties<T>(Vec<T>);

impl<T: Copy + Default + PartialEq> Properties<T> {
    /// Gives `invalid` for a key that is not `known` or that comes twice.
    pub unsafe fn read(mut list: *const T, known: &[T], invalid: cl_int) -> Result<Self> {
        let mut properties = Self::default();
        if list.is_null() {
            return Ok(properties);
        }
        while *list != T::default() {
            ensure(known.contains(&*list) && properties.get(*list).is_none(), invalid)?;
            properties.0.extend([*list, *list.add(1)]);
            list = list.add(2);
        }
        properties.0.push(T::default());
        Ok(properties)
    }

    pub fn get(&self, key: T) -> Option<T> {
        let mut pairs = self.0.chunks_exact(2);
        pairs.find(|pair| pair[0] == key).map(|pair| pair[1])
    }

    pub fn answer(&self) -> Answer {
        many(&self.0)
    }
}
