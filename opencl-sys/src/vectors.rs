//! The vector types. Each is aligned to its size, as the specification demands.
#![allow(clippy::indexing_slicing, reason = "`Index` has the bounds of the array, as its users expect")]

use core::hash::{Hash, Hasher};
use core::ops::{Index, IndexMut};

use crate::c::{
    cl_char, cl_double, cl_float, cl_half, cl_int, cl_long, cl_short, cl_uchar, cl_uint, cl_ulong, cl_ushort,
};

/// `Eq` and `Hash`, which floats lack. Deriving them would take every build longer.
macro_rules! keys {
    (float $name:ident) => {};
    (exact $name:ident) => {
        impl Eq for $name {}

        impl Hash for $name {
            #[inline]
            fn hash<H: Hasher>(&self, state: &mut H) {
                Hash::hash(&self.s, state);
            }
        }
    };
}

macro_rules! vectors {
    ($(
        $scalar:ident $kind:ident: $($name:ident[$lanes:literal] @ $alignment:literal),*;
        $three:ident = $four:ident;
    )*) => {$(
        $(
            #[doc = concat!("A vector of ", $lanes, " [`", stringify!($scalar), "`].")]
            #[repr(C, align($alignment))]
            #[derive(Clone, Copy, Debug, Default, PartialEq)]
            pub struct $name {
                /// The components.
                pub s: [$scalar; $lanes],
            }

            keys!($kind $name);

            impl From<[$scalar; $lanes]> for $name {
                #[inline]
                fn from(s: [$scalar; $lanes]) -> Self {
                    Self { s }
                }
            }

            impl From<$name> for [$scalar; $lanes] {
                #[inline]
                fn from(vector: $name) -> Self {
                    vector.s
                }
            }

            impl Index<usize> for $name {
                type Output = $scalar;

                #[inline]
                fn index(&self, lane: usize) -> &$scalar {
                    &self.s[lane]
                }
            }

            impl IndexMut<usize> for $name {
                #[inline]
                fn index_mut(&mut self, lane: usize) -> &mut $scalar {
                    &mut self.s[lane]
                }
            }

            // SAFETY: an array of numbers, whose size is its alignment: there is no padding.
            #[cfg(feature = "bytemuck")]
            unsafe impl bytemuck::Zeroable for $name {}
            // SAFETY: as above.
            #[cfg(feature = "bytemuck")]
            unsafe impl bytemuck::Pod for $name {}
        )*

        #[doc = concat!("As in C, the same type as [`", stringify!($four), "`].")]
        pub type $three = $four;

        impl From<[$scalar; 3]> for $three {
            /// The fourth component is 0.
            #[inline]
            fn from([x, y, z]: [$scalar; 3]) -> Self {
                Self { s: [x, y, z, 0 as $scalar] }
            }
        }

        impl From<$three> for [$scalar; 3] {
            #[inline]
            fn from($four { s: [x, y, z, _] }: $three) -> Self {
                [x, y, z]
            }
        }
    )*};
}

vectors! {
    cl_char exact:
        cl_char2[2] @ 2, cl_char4[4] @ 4, cl_char8[8] @ 8, cl_char16[16] @ 16; cl_char3 = cl_char4;
    cl_uchar exact:
        cl_uchar2[2] @ 2, cl_uchar4[4] @ 4, cl_uchar8[8] @ 8, cl_uchar16[16] @ 16; cl_uchar3 = cl_uchar4;
    cl_short exact:
        cl_short2[2] @ 4, cl_short4[4] @ 8, cl_short8[8] @ 16, cl_short16[16] @ 32; cl_short3 = cl_short4;
    cl_ushort exact:
        cl_ushort2[2] @ 4, cl_ushort4[4] @ 8, cl_ushort8[8] @ 16, cl_ushort16[16] @ 32; cl_ushort3 = cl_ushort4;
    cl_int exact:
        cl_int2[2] @ 8, cl_int4[4] @ 16, cl_int8[8] @ 32, cl_int16[16] @ 64; cl_int3 = cl_int4;
    cl_uint exact:
        cl_uint2[2] @ 8, cl_uint4[4] @ 16, cl_uint8[8] @ 32, cl_uint16[16] @ 64; cl_uint3 = cl_uint4;
    cl_long exact:
        cl_long2[2] @ 16, cl_long4[4] @ 32, cl_long8[8] @ 64, cl_long16[16] @ 128; cl_long3 = cl_long4;
    cl_ulong exact:
        cl_ulong2[2] @ 16, cl_ulong4[4] @ 32, cl_ulong8[8] @ 64, cl_ulong16[16] @ 128; cl_ulong3 = cl_ulong4;
    cl_half exact:
        cl_half2[2] @ 4, cl_half4[4] @ 8, cl_half8[8] @ 16, cl_half16[16] @ 32; cl_half3 = cl_half4;
    cl_float float:
        cl_float2[2] @ 8, cl_float4[4] @ 16, cl_float8[8] @ 32, cl_float16[16] @ 64; cl_float3 = cl_float4;
    cl_double float:
        cl_double2[2] @ 16, cl_double4[4] @ 32, cl_double8[8] @ 64, cl_double16[16] @ 128; cl_double3 = cl_double4;
}
