//! The parameters' facts against the signatures, which C has judged.

use core::ffi::{c_char, c_int, c_void};

use opencl_sys::facts::{self, Role, Type};
use opencl_sys::*;

/// A parameter's name and size, and the size of what it points to.
type Declared = (&'static str, usize, Option<usize>);

/// The size of what a pointer points to. Anything else falls back on the trait.
struct Pointee<T>(core::marker::PhantomData<T>);
impl<T> Pointee<*mut T> {
    const SIZE: Option<usize> = Some(size_of::<T>());
}
impl<T> Pointee<*const T> {
    const SIZE: Option<usize> = Some(size_of::<T>());
}
trait NoPointer {
    const SIZE: Option<usize> = None;
}
impl<T> NoPointer for Pointee<T> {}

fn check(function: &facts::Function, declared: &[Declared]) {
    assert_eq!(function.parameters.len(), declared.len(), "{}", function.name);
    for (parameter, &(name, size, pointee)) in function.parameters.iter().zip(declared) {
        let about = format!("{}, {name}", function.name);
        let is_count = |at: usize, role| matches!(function.parameters[at], facts::Parameter { ty: Type::Unsigned(_), role: its, .. } if its == role);
        assert_eq!(parameter.name, name, "{about}");
        match parameter.role {
            Role::Value => assert_eq!(parameter.ty.size(), size, "{about}"),
            Role::Opaque => assert!(pointee.is_some(), "{about}"),
            _ => assert_eq!(Some(parameter.ty.size()), pointee, "{about}"),
        }
        match parameter.role {
            Role::List { length: at } | Role::Sources { count: at, .. } => {
                assert!(is_count(at, Role::Value), "{about}")
            }
            Role::Filled { room, count } | Role::Answer { size: room, size_ret: count, .. } => {
                assert!(is_count(room, Role::Value) && is_count(count, Role::One) && parameter.output, "{about}");
            }
            _ => {}
        }
    }
}

macro_rules! check_functions {
    ($($(#[$doc:meta])* fn $name:ident($($parameter:ident: $type:ty),*) -> $result:ty { $($facts:tt)* })*) => {$(
        check(&facts::$name, &[$((stringify!($parameter), size_of::<$type>(), Pointee::<$type>::SIZE)),*]);
    )*};
}

#[test]
fn each_role_fits_its_parameter() {
    with_functions!(check_functions);

    #[cfg(feature = "beta")]
    {
        macro_rules! check_extensions {
            ($($(#[$attribute:meta])* mod $module:ident $about:tt { $($functions:tt)* })*) => {
                $(check_functions! { $($functions)* })*
            };
        }
        with_extensions!(check_extensions);
    }
}
