//! Sets all of a kernel's arguments in one statement.
//!
//! ```
//! use opencl_sys::{args::Local, *};
//!
//! // kernel void scale(global float *data, uint length, float factor, local float *scratch)
//! unsafe fn bind(kernel: cl_kernel, data: cl_mem, length: cl_uint) -> Result<(), Error> {
//!     unsafe { args::set(kernel, (data, length, 2.5_f32, Local::of::<cl_float>(256))) }
//! }
//! ```
//!
//! Give literals a suffix: Rust takes `1` for an `int` and `2.5` for a `double`. A driver checks only
//! the size, so `1` for a `float` is accepted and misread.
//!
//! A type with no OpenCL equivalent does not compile. This does:
//!
//! ```no_run
//! unsafe { opencl_sys::args::set(std::ptr::null_mut(), (1_u8, 1_u32)) };
//! ```
//!
//! But not `bool`, `usize` or a reference:
//!
//! ```compile_fail,E0277
//! unsafe { opencl_sys::args::set(std::ptr::null_mut(), (1_u8, true)) };
//! ```
//!
//! ```compile_fail,E0277
//! unsafe { opencl_sys::args::set(std::ptr::null_mut(), (1_u8, 1_usize)) };
//! ```
//!
//! ```compile_fail,E0277
//! unsafe { opencl_sys::args::set(std::ptr::null_mut(), (1_u8, &1_u32)) };
//! ```

use core::ptr;

use crate::c::*;
use crate::dynamic::table::functions::*;
use crate::error::Detail;
pub use crate::error::Error;
use crate::vectors::*;

/// Sets the kernel's arguments from index 0, and stops at the first that is refused.
///
/// # Safety
///
/// `kernel` and the handles among the arguments are live, no other thread uses the kernel during
/// the call, and each argument is of the kind that the kernel declares: a driver may take any
/// value of a pointer's size for a handle.
#[inline]
pub unsafe fn set(kernel: cl_kernel, arguments: impl Arguments) -> Result<(), Error> {
    // SAFETY: the caller's promise.
    unsafe { set_at(kernel, 0, arguments) }
}

/// Sets the argument at `index`, or several from there on, and leaves the others as they are.
///
/// # Safety
///
/// As for [`set`].
#[inline]
pub unsafe fn set_at(kernel: cl_kernel, mut index: cl_uint, arguments: impl Arguments) -> Result<(), Error> {
    // SAFETY: the caller's promise.
    unsafe { arguments.set_each(kernel, &mut index) }
}

/// One kernel argument: a scalar, a vector, a memory object, a sampler, a device queue, [`Local`]
/// memory or an SVM pointer.
///
/// An empty implementation passes a structure by value. A wrapper passes its handle on:
///
/// ```
/// use opencl_sys::{args::Argument, *};
///
/// #[repr(C)]
/// struct Range { low: cl_float, high: cl_float }
/// unsafe impl Argument for Range {}
///
/// struct Buffer(cl_mem);
/// unsafe impl Argument for &Buffer {
///     unsafe fn set(&self, kernel: cl_kernel, index: cl_uint) -> Result<(), Error> {
///         unsafe { self.0.set(kernel, index) }
///     }
/// }
/// ```
///
/// # Safety
///
/// Unless `set` is overridden, the type has the layout of its counterpart in OpenCL C.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no OpenCL equivalent",
    note = "pass a sized number such as `cl_uint`, a vector or a handle, by value"
)]
pub unsafe trait Argument: Sized {
    /// Sets this as the kernel's argument at `index`.
    ///
    /// # Safety
    ///
    /// As for [`set`].
    #[inline]
    unsafe fn set(&self, kernel: cl_kernel, index: cl_uint) -> Result<(), Error> {
        let value = ptr::from_ref(self).cast();
        // SAFETY: the caller's promise; `value` has this size.
        let status = unsafe { clSetKernelArg(kernel, index, size_of::<Self>(), value) };
        check("clSetKernelArg", status, index)
    }
}

#[inline]
fn check(call: &'static str, status: cl_int, index: cl_uint) -> Result<(), Error> {
    match status {
        CL_SUCCESS => Ok(()),
        _ => Err(Error::detailed(call, status, Detail::Argument(index))),
    }
}

macro_rules! by_value {
    ($($type:ty)*) => {$(
        // SAFETY: OpenCL defines the type.
        unsafe impl Argument for $type {}
    )*};
}

by_value! {
    cl_mem cl_sampler cl_command_queue
    cl_char cl_uchar cl_short cl_ushort cl_int cl_uint cl_long cl_ulong cl_float cl_double
}
with_vectors!(by_value);

/// A `local` pointer argument: memory of a given size for each work-group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Local(Option<usize>);

impl Local {
    /// This many bytes.
    pub const fn bytes(size: usize) -> Self {
        Self(Some(size))
    }

    /// Room for `count` values. A size that overflows is refused with `CL_INVALID_ARG_SIZE`.
    pub const fn of<T: Argument>(count: usize) -> Self {
        Self(count.checked_mul(size_of::<T>()))
    }
}

// SAFETY: `set` is overridden.
unsafe impl Argument for Local {
    #[inline]
    unsafe fn set(&self, kernel: cl_kernel, index: cl_uint) -> Result<(), Error> {
        let status = match self.0 {
            // SAFETY: the caller's promise; local memory has no value.
            Some(size) => unsafe { clSetKernelArg(kernel, index, size, ptr::null()) },
            None => CL_INVALID_ARG_SIZE,
        };
        check("clSetKernelArg", status, index)
    }
}

/// A pointer into shared virtual memory, for a `global` or `constant` pointer argument.
///
/// Intel's unified shared memory has a call of its own, `clSetKernelArgMemPointerINTEL`. Give the
/// other arguments with [`set_at`].
#[cfg(feature = "CL_VERSION_2_0")]
#[derive(Clone, Copy, Debug)]
pub struct Svm<T>(pub *const T);

#[cfg(feature = "CL_VERSION_2_0")]
// SAFETY: `set` is overridden.
unsafe impl<T> Argument for Svm<T> {
    #[inline]
    unsafe fn set(&self, kernel: cl_kernel, index: cl_uint) -> Result<(), Error> {
        // SAFETY: the caller's promise.
        let status = unsafe { clSetKernelArgSVMPointer(kernel, index, self.0.cast()) };
        check("clSetKernelArgSVMPointer", status, index)
    }
}

/// One [`Argument`], or a tuple of up to 32. Tuples nest, so there is no limit.
#[diagnostic::on_unimplemented(
    message = "a kernel argument in `{Self}` has no OpenCL equivalent",
    note = "`usize`, `bool` and references are refused: convert a length to `cl_uint` or `cl_ulong`",
    note = "pass sized numbers, vectors and handles, by value, in a tuple"
)]
pub trait Arguments {
    /// Sets the arguments from `index` on, and moves `index` past them.
    ///
    /// # Safety
    ///
    /// As for [`set`].
    unsafe fn set_each(&self, kernel: cl_kernel, index: &mut cl_uint) -> Result<(), Error>;
}

impl<T: Argument> Arguments for T {
    #[inline]
    unsafe fn set_each(&self, kernel: cl_kernel, index: &mut cl_uint) -> Result<(), Error> {
        // SAFETY: the caller's promise.
        unsafe { self.set(kernel, *index) }?;
        *index = index.saturating_add(1);
        Ok(())
    }
}

impl Arguments for () {
    unsafe fn set_each(&self, _: cl_kernel, _: &mut cl_uint) -> Result<(), Error> {
        Ok(())
    }
}

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        tuples!(@one $first $($rest)*);
        tuples!($($rest)*);
    };
    (@one $($item:ident)+) => {
        #[doc(hidden)]
        #[diagnostic::do_not_recommend]
        impl<$($item: Arguments),+> Arguments for ($($item,)+) {
            #[inline]
            unsafe fn set_each(&self, kernel: cl_kernel, index: &mut cl_uint) -> Result<(), Error> {
                let ($($item,)+) = self;
                // SAFETY: the caller's promise.
                unsafe { $($item.set_each(kernel, index)?;)+ }
                Ok(())
            }
        }
    };
}
tuples!(A B C D E F G H I J K L M N O P Q R S T U V W X Y Z A2 B2 C2 D2 E2 F2);
