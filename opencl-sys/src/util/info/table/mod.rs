//! The table that gives each query its function and the type of its answer.

/// `if (..)` lists the features under which the crate root shows the constants.
macro_rules! queries {
    ($(
        $of:ident for $function:ident if $shown:tt {$(
            if $gate:tt { $($name:ident: $type:ty,)* }
        )*}
    )*) => {$(
        #[doc = concat!("Marks the queries of [`", stringify!($function), "`](crate::info::", stringify!($function), "()).")]
        #[cfg(all $shown)]
        #[derive(Debug)]
        pub enum $of {}

        #[cfg(all $shown)]
        impl $of {
            /// All of these queries that the features show. One that has two names is listed twice.
            pub const QUERIES: &[$crate::info::Query<Self, $crate::info::Value>] =
                &[$($(#[cfg(all $gate)] $name.untyped(),)*)*];
        }

        $($(
            #[doc = concat!("[`", stringify!($name), "`](crate::", stringify!($name), "), for [`", stringify!($function), "`](crate::info::", stringify!($function), "()).")]
            #[cfg(all $gate)]
            pub const $name: $crate::info::Query<$of, $type> =
                // SAFETY: the specification gives the query this type.
                unsafe { $crate::info::Query::new(stringify!($name), $crate::c::$name as cl_uint) };
        )*)*
    )*};
}

mod extensions;
mod platform;
mod runtime;

pub use extensions::*;
pub use platform::*;
pub use runtime::*;
