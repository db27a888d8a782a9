//! A call of any function, as plain data.

use crate::clock;
use crate::function::{self, Function};
use opencl_sys::facts::{Object, Parameter, Role, Type};
use opencl_sys::*;
use std::ffi::{CStr, c_void};
use std::mem::{replace, transmute_copy};
use std::{ptr, slice};

/// Holds any argument or result.
pub type Word = u64;

/// The address that a handle is.
pub type Handle = usize;

#[inline(always)]
pub fn pack<T: Copy>(value: T) -> Word {
    // SAFETY: OpenCL passes only numbers and pointers, which are this wide and have no padding.
    unsafe {
        match size_of::<T>() {
            0 => 0,
            4 => transmute_copy::<T, u32>(&value).into(),
            _ => transmute_copy(&value),
        }
    }
}

#[inline(always)]
pub unsafe fn unpack<T>(word: Word) -> T {
    if size_of::<T>() == 4 { transmute_copy(&(word as u32)) } else { transmute_copy(&word) }
}

/// The function that a call goes on to.
#[derive(Clone, Copy)]
pub struct Next {
    pub address: *mut c_void,
    /// Calls `address` with its true signature.
    pub invoke: unsafe fn(*mut c_void, *const Word) -> Word,
}

pub struct Call<'a> {
    pub function: &'static Function,
    pub arguments: &'a mut [Word],
    next: Next,
    pub result: Word,
    /// The few functions that have no status, such as `clSVMAlloc`, keep `CL_SUCCESS`.
    pub status: cl_int,
    /// Spent in the driver.
    pub ticks: u64,
    /// Whether the layer, rather than the driver, made it fail.
    pub is_refused: bool,
    /// Whether the layer found a bad handle in it.
    pub is_doubted: bool,
    /// Whether to spend microseconds on it, to learn where it comes from.
    pub is_detailed: bool,
}

impl<'a> Call<'a> {
    #[inline]
    pub fn new(function: &'static Function, arguments: &'a mut [Word], next: Next, is_detailed: bool) -> Self {
        Self {
            function,
            arguments,
            next,
            result: 0,
            status: CL_SUCCESS,
            ticks: 0,
            is_refused: false,
            is_doubted: false,
            is_detailed,
        }
    }

    /// Passes the call on. No lock may be held: it may block, or run a callback that calls OpenCL.
    #[inline]
    pub unsafe fn forward(&mut self) {
        // The layer needs the status even if the program does not ask for it.
        let mut status = CL_SUCCESS;
        let own = pack(ptr::from_mut(&mut status));
        let given = self.function.errcode.map(|index| (index, replace(&mut self.arguments[index], own)));
        let start = clock::ticks();
        self.result = (self.next.invoke)(self.next.address, self.arguments.as_ptr());
        self.ticks = clock::ticks().saturating_sub(start);
        if let Some((index, given)) = given {
            self.arguments[index] = given;
        }
        self.status = if self.function.returns_status { self.result as cl_int } else { status };
    }

    /// Runs `body` with one argument replaced.
    pub fn with<R>(&mut self, index: usize, value: impl Copy, body: impl FnOnce(&mut Self) -> R) -> R {
        let given = replace(&mut self.arguments[index], pack(value));
        let result = body(self);
        self.arguments[index] = given;
        result
    }

    pub fn refuse(&mut self, status: cl_int) {
        (self.status, self.is_refused) = (status, true);
        self.result = if self.function.returns_status { pack(status) } else { 0 };
    }

    /// Gives the program its status and its result.
    #[inline]
    pub unsafe fn finish(self) -> Word {
        if let Some(target) = self.function.errcode.and_then(|index| self.pointer::<cl_int>(index).as_mut()) {
            *target = self.status;
        }
        self.result
    }

    #[inline]
    pub fn failed(&self) -> bool {
        self.status != CL_SUCCESS || (self.result == 0 && matches!(self.function.facts.result, Type::Address))
    }

    #[inline]
    pub fn parameter(&self, index: usize) -> &'static Parameter {
        &self.function.facts.parameters[index]
    }

    #[inline]
    pub fn number(&self, index: usize) -> usize {
        self.arguments[index] as usize
    }

    #[inline]
    pub fn pointer<T>(&self, index: usize) -> *mut T {
        self.number(index) as *mut T
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        function::position(self.function.facts, name)
    }

    /// The argument of this name.
    pub fn get(&self, name: &str) -> Option<usize> {
        self.position(name).map(|index| self.number(index))
    }

    /// What the argument of this name points to.
    pub unsafe fn read<T: Copy>(&self, name: &str) -> Option<T> {
        let pointer = self.pointer::<T>(self.position(name)?);
        (!pointer.is_null()).then(|| pointer.read_unaligned())
    }

    pub unsafe fn text(&self, name: &str) -> Option<&'a CStr> {
        let pointer = self.pointer(self.position(name)?);
        (!<*mut _>::is_null(pointer)).then(|| CStr::from_ptr(pointer))
    }

    /// How many elements a list has, or has been filled with.
    #[inline]
    pub unsafe fn length(&self, index: usize) -> usize {
        match self.parameter(index).role {
            _ if self.arguments[index] == 0 => 0,
            Role::List { length } => self.number(length),
            Role::Filled { room, count } => {
                self.pointer::<cl_uint>(count).as_ref().map_or(0, |count| self.number(room).min(*count as usize))
            }
            Role::Origin | Role::Region => 3,
            _ => 1,
        }
    }

    /// A list of handles, pointers or sizes.
    #[inline]
    pub unsafe fn list(&self, index: usize) -> &'a [usize] {
        match self.length(index) {
            0 => &[],
            length => slice::from_raw_parts(self.pointer(index), length),
        }
    }

    /// The handles that the call is given, other than null.
    pub unsafe fn handles(&self) -> Vec<Given> {
        let mut all = Vec::new();
        for index in self.function.handles {
            let parameter = self.parameter(index);
            let Type::Handle(object) = parameter.ty else { continue };
            let given = |element, handle| Given { parameter, element, object, handle };
            match parameter.role {
                Role::Value => all.push(given(None, self.number(index))),
                _ => all.extend(self.list(index).iter().enumerate().map(|(at, handle)| given(Some(at), *handle))),
            }
        }
        all.retain(|given| given.handle != 0);
        all
    }

    /// Replaces the answer to a query, by the rules that drivers follow.
    pub unsafe fn answer(&mut self, bytes: &[u8]) {
        let [.., room, target, size_ret] = *self.arguments else { return };
        if target != 0 && (room as usize) < bytes.len() {
            return self.refuse(CL_INVALID_VALUE);
        }
        if target != 0 {
            unpack::<*mut u8>(target).copy_from(bytes.as_ptr(), bytes.len());
        }
        if let Some(size_ret) = unpack::<*mut usize>(size_ret).as_mut() {
            *size_ret = bytes.len();
        }
    }
}

/// A handle among a call's arguments.
pub struct Given {
    pub parameter: &'static Parameter,
    /// Its index, if the parameter is a list.
    pub element: Option<usize>,
    pub object: Object,
    pub handle: Handle,
}

impl Given {
    /// As in `event_wait_list[1]`.
    pub fn name(&self) -> String {
        let name = self.parameter.name;
        self.element.map_or(name.into(), |element| format!("{name}[{element}]"))
    }
}
