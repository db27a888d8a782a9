//! What every crate on top of raw OpenCL needs, as thin functions over raw handles.

/// Gives `$implement!` the name of every vector type.
macro_rules! with_vectors {
    ($implement:ident) => {
        $implement! {
            cl_char2 cl_char4 cl_char8 cl_char16
            cl_uchar2 cl_uchar4 cl_uchar8 cl_uchar16
            cl_short2 cl_short4 cl_short8 cl_short16
            cl_ushort2 cl_ushort4 cl_ushort8 cl_ushort16
            cl_int2 cl_int4 cl_int8 cl_int16
            cl_uint2 cl_uint4 cl_uint8 cl_uint16
            cl_long2 cl_long4 cl_long8 cl_long16
            cl_ulong2 cl_ulong4 cl_ulong8 cl_ulong16
            cl_half2 cl_half4 cl_half8 cl_half16
            cl_float2 cl_float4 cl_float8 cl_float16
            cl_double2 cl_double4 cl_double8 cl_double16
        }
    };
}

pub mod args;
pub mod callback;
pub mod info;
mod property_list;
mod wait_list;

pub use property_list::Property;
pub use wait_list::{WaitList, wait_list};
