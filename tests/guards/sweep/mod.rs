//! Calls any function of the function list with well-formed arguments, and tells what came of it.

pub mod arguments;
mod effects;
pub mod fixture;
mod numbers;
pub mod words;

/// A call's status, and all that can be seen of what it did, with no address in it.
pub type Observed = (opencl_sys::cl_int, String);

/// Defines `call(function, arguments)`, which calls that function of the module `swept`, and
/// `parameters(function)`.
macro_rules! sweep {
    ($(
        $(#[doc = $doc:literal])*
        fn $name:ident($($parameter:ident: $type:ty),*) -> $result:ty { $($facts:tt)* }
    )*) => {
        pub fn call(function: Function, mut arguments: crate::sweep::arguments::Arguments) -> crate::sweep::Observed {
            use crate::sweep::words::{FromWord, Returned};
            use std::ffi::{c_char, c_void};

            let (status, result) = match function {
                $(Function::$name => {
                    $(let $parameter = <$type>::from_word(arguments.word(stringify!($name), stringify!($parameter)));)*
                    let result: $result = unsafe { swept::$name($($parameter),*) };
                    result.finish(arguments.errcode())
                })*
                _ => unreachable!(),
            };
            (status, format!("{result}; {}", arguments.effects(function, status)))
        }

        #[allow(dead_code)]
        pub fn parameters(function: Function) -> &'static [&'static str] {
            match function {
                $(Function::$name => &[$(stringify!($parameter)),*],)*
                _ => unreachable!(),
            }
        }
    };
}
