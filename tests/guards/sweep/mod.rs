//! Calls every function of the function list once, with well-formed arguments.

pub mod arguments;
mod numbers;
pub mod words;

/// Defines `sweep(platform)`, which calls the functions of the module `swept` and returns their
/// statuses. The macro `if_callable!(version { call })` may leave a call out.
macro_rules! sweep {
    ($(
        $(#[doc = $doc:literal])*
        fn $name:ident($($parameter:ident: $type:ty),*) -> $result:ty { since: $since:tt, $($facts:tt)* }
    )*) => {
        fn sweep(platform: cl_platform_id) -> Vec<(Function, cl_int)> {
            use crate::sweep::{arguments::Arguments, words::{FromWord, Returned}};

            let mut arguments = Arguments::on(platform);
            let mut statuses = Vec::new();
            $(if_callable! { $since {
                let name = stringify!($name);
                // The last name shown is the call that killed the process.
                eprintln!("{name}");
                $(let $parameter = <$type>::from_word(arguments.word(name, stringify!($parameter)));)*
                let result: $result = unsafe { swept::$name($($parameter),*) };
                statuses.push((Function::$name, result.finish(arguments.take_errcode())));
                assert_eq!(unsafe { clFinish(arguments.session.queue) }, CL_SUCCESS);
            } })*
            statuses
        }
    };
}
