//! Turns each C signature into an entry point that calls the function of that name in `api`.
//!
//! Those functions return a `Result`, and three groups of parameters are dealt with here:
//!
//! | The C function has | The one in `api` |
//! |---|---|
//! | `errcode_ret` | Leaves it out |
//! | `param_value_size`, `param_value`, `param_value_size_ret` | Leaves them out, and returns an `Answer` |
//! | `num_events_in_wait_list`, `event_wait_list`, `event` | Takes one `Events` |

/// The `Subject` of a call, from the function's name and its parameters.
macro_rules! subject {
    (clGetPlatformIDs $($all:ident)*) => {
        Subject::NONE
    };
    (clUnloadCompiler) => {
        Subject::NONE
    };
    (clGetExtensionFunctionAddress $name:ident) => {
        Subject::NONE
    };
    (clGetPlatformInfo $platform:ident $($rest:ident)*) => {
        Subject::Platform($platform)
    };
    (clGetDeviceIDs $platform:ident $($rest:ident)*) => {
        Subject::Platform($platform)
    };
    (clUnloadPlatformCompiler $platform:ident) => {
        Subject::Platform($platform)
    };
    (clGetExtensionFunctionAddressForPlatform $platform:ident $name:ident) => {
        Subject::Platform($platform)
    };
    (clCreateContextFromType $properties:ident $($rest:ident)*) => {
        Subject::named_in($properties)
    };
    (clGetGLContextInfoKHR $properties:ident $($rest:ident)*) => {
        Subject::named_in($properties)
    };
    (clCreateContext $properties:ident $count:ident $list:ident $($rest:ident)*) => {
        Subject::first($count, $list)
    };
    (clWaitForEvents $count:ident $list:ident) => {
        Subject::first($count, $list)
    };
    (clCreateCommandBufferKHR $count:ident $list:ident $($rest:ident)*) => {
        Subject::first($count, $list)
    };
    ($name:ident $first:ident $($rest:ident)*) => {
        Subject::Object($first.cast())
    };
}

/// Walks a function's parameters. The first brackets gather the C parameters, the second the
/// arguments for `api`, and the third a query's `param_name`.
macro_rules! entry_point {
    ($name:ident -> $result:ty [$($c:tt)*] [$($api:tt)*] [] param_name: $type:ty, $($rest:tt)*) => {
        entry_point!($name -> $result [$($c)* query: $type,] [$($api)* query,] [query] $($rest)*);
    };
    ($name:ident -> $result:ty [$($c:tt)*] [$($api:tt)*] $query:tt
        num_events_in_wait_list: $a:ty, event_wait_list: $b:ty, event: $d:ty, $($rest:tt)*) => {
        entry_point!($name -> $result [$($c)* count: $a, wait_list: $b, event: $d,]
            [$($api)* crate::schedule::Events { count, wait_list, event },] $query $($rest)*);
    };
    ($name:ident -> $result:ty [$($c:tt)*] $api:tt [$query:ident]
        param_value_size: $a:ty, param_value: $b:ty, param_value_size_ret: $d:ty,) => {
        entry_point!(@define $name -> $result [$($c)* room: $a, target: $b, size_ret: $d,] |call| {
            let answer = call.query($query, entry_point!(@serve $name $api));
            Returned::from(answer.and_then(|answer| answer.write(room, target, size_ret)))
        });
    };
    ($name:ident -> $result:ty [$($c:tt)*] $api:tt $query:tt errcode_ret: $type:ty,) => {
        entry_point!(@define $name -> $result [$($c)* errcode_ret: $type,] |call| {
            let result = call.command(entry_point!(@serve $name $api));
            store(errcode_ret, result.err().unwrap_or(CL_SUCCESS));
            Returned::from(result)
        });
    };
    ($name:ident -> $result:ty [$($c:tt)*] [$($api:tt)*] $query:tt $next:ident: $type:ty, $($rest:tt)*) => {
        entry_point!($name -> $result [$($c)* $next: $type,] [$($api)* $next,] $query $($rest)*);
    };
    ($name:ident -> $result:ty [$($c:tt)*] $api:tt $query:tt) => {
        entry_point!(@define $name -> $result [$($c)*] |call| {
            Returned::from(call.command(entry_point!(@serve $name $api)))
        });
    };

    (@serve $name:ident [$($argument:expr,)*]) => {
        || {
            // The import shadows this, if `api` has the function.
            #[allow(dead_code)]
            fn $name<T>($(_: entry_point!(@anything $argument)),*) -> Result<T> {
                Err(CL_INVALID_OPERATION)
            }
            {
                #[allow(unused_imports)]
                use crate::api::*;
                $name($($argument),*)
            }
        }
    };
    (@anything $argument:expr) => { impl Sized };
    (@define $name:ident -> $result:ty [$($parameter:ident: $type:ty,)*] |$call:ident| $body:block) => {
        pub unsafe extern "system" fn $name<const OWNER: usize>($($parameter: $type),*) -> $result {
            let subject = subject!($name $($parameter)*);
            let $call = Call { function: stringify!($name), subject, owner: OWNER };
            $body
        }
    };
}

/// The core and OpenGL sharing functions.
pub mod root {
    use crate::boundary::call::{ANY_PLATFORM, Call, Returned, Subject};
    use crate::prelude::*;
    use std::mem::offset_of;

    pub struct Function {
        pub name: &'static str,
        /// Where its slot is in `cl_icd_dispatch`.
        pub offset: usize,
        pub address: *mut c_void,
    }

    macro_rules! entry_points {
        ($($(#[$doc:meta])* fn $name:ident($($parameter:ident: $type:ty),*) -> $result:ty { $($facts:tt)* })*) => {
            $(entry_point!($name -> $result [] [] [] $($parameter: $type,)*);)*

            pub const FUNCTIONS: &[Function] = &[$(Function {
                name: stringify!($name),
                offset: offset_of!(cl_icd_dispatch, $name),
                address: $name::<ANY_PLATFORM> as *mut c_void,
            }),*];
        };
    }
    opencl_sys::with_functions!(entry_points);
}
