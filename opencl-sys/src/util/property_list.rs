//! Property lists from keys and values of mixed types.

/// A property list: an array of the entries and a final 0, in the type that its user wants.
///
/// Each entry is an integer of any width, a `bool`, a handle or a pointer, and is converted as a
/// cast in C would. `=>` only pairs a key with its value for the reader, so a key may be followed by
/// several values.
///
/// ```
/// use opencl_sys::*;
///
/// let queue: [cl_properties; 3] = properties![CL_QUEUE_PROPERTIES => CL_QUEUE_PROFILING_ENABLE];
/// assert_eq!(queue, [0x1093, 2, 0]);
///
/// unsafe fn context(platform: cl_platform_id, device: cl_device_id, status: &mut cl_int) -> cl_context {
///     let properties = properties![CL_CONTEXT_PLATFORM => platform];
///     unsafe { clCreateContext(properties.as_ptr(), 1, &device, None, std::ptr::null_mut(), status) }
/// }
/// ```
#[macro_export]
macro_rules! properties {
    ($($($entry:expr)=>+),* $(,)?) => {
        [$($($crate::Property::entry($entry),)+)* $crate::Property::entry(0_u32)]
    };
}

/// A key or value of [`properties!`](crate::properties), for a list of `Entry`: `cl_properties` or
/// the pointer-sized `cl_context_properties`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot go into a property list of `{Entry}`",
    note = "pass an integer, a `bool`, a handle or a raw pointer; a list is made of `u64` or `isize`"
)]
pub trait Property<Entry> {
    /// This, as the list holds it.
    fn entry(self) -> Entry;
}

macro_rules! entries {
    ($($entry:ty)*) => {$(
        entries!($entry: bool u8 i8 u16 i16 u32 i32 u64 i64 usize isize);

        impl<T> Property<$entry> for *const T {
            #[inline]
            fn entry(self) -> $entry {
                self.expose_provenance() as $entry
            }
        }

        impl<T> Property<$entry> for *mut T {
            #[inline]
            fn entry(self) -> $entry {
                self.cast_const().entry()
            }
        }
    )*};
    ($entry:ty: $($number:ty)*) => {$(
        impl Property<$entry> for $number {
            #[inline]
            fn entry(self) -> $entry {
                self as $entry
            }
        }
    )*};
}
entries!(u64 isize);
