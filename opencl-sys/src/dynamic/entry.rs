//! One function's place in the table, and how it is bound.
//!
//! The slot starts at the function's resolver. The first call decides what serves the function on
//! each platform. If that is the library's symbol on all of them, the slot takes the symbol. If
//! not, it takes the guard, which looks up the handle's dispatch table among a few shortcuts and
//! leaves every other case to the resolver.

use core::ffi::CStr;
use core::ptr;
use core::sync::atomic::AtomicPtr;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::OnceLock;

use super::address::Address;
use super::library;
use super::platform::{self, Platform};
use super::subject::Subject;
use crate::c::*;

/// A name that ends in a NUL, as a C string.
pub fn c_name(name: &'static str) -> &'static CStr {
    CStr::from_bytes_with_nul(name.as_bytes()).unwrap_or_default()
}

/// Decides what serves a function on a platform, if anything does.
pub type Rule = fn(&Entry, &Platform) -> Option<Address>;

/// What the function list says about a function.
pub struct Facts {
    /// Ends in a NUL. Making it a `CStr` at compile time would slow the build.
    pub name: &'static str,
    pub since: cl_version,
    /// Of its slot in `cl_icd_dispatch`.
    pub offset: usize,
    pub rule: Rule,
    pub resolver: *mut c_void,
    pub guard: *mut c_void,
}

// SAFETY: the pointers are those of functions.
unsafe impl Sync for Facts {}

pub struct Entry {
    slot: AtomicPtr<c_void>,
    /// A dispatch table, and what serves the objects that start with it.
    shortcuts: [[AtomicPtr<c_void>; 2]; 4],
    symbol: OnceLock<Option<Address>>,
    routes: OnceLock<Routes>,
    pub facts: Facts,
}

enum Routes {
    /// The library's symbol serves every platform, or nothing serves any.
    Same(Option<Address>),
    ByPlatform(Vec<Option<Address>>),
}

fn route_of(routes: &[Option<Address>], platform: &Platform) -> Option<Address> {
    *routes.get(platform.index)?
}

impl Entry {
    pub const fn new(facts: Facts) -> Self {
        const fn unused(facts: &Facts) -> [AtomicPtr<c_void>; 2] {
            [AtomicPtr::new(ptr::null_mut()), AtomicPtr::new(facts.resolver)]
        }
        Self {
            slot: AtomicPtr::new(facts.resolver),
            shortcuts: [unused(&facts), unused(&facts), unused(&facts), unused(&facts)],
            symbol: OnceLock::new(),
            routes: OnceLock::new(),
            facts,
        }
    }

    /// What a call jumps to: always a function of this entry's signature.
    #[inline(always)]
    pub fn slot(&self) -> *mut c_void {
        self.slot.load(Acquire)
    }

    /// What the guard jumps to.
    ///
    /// # Safety
    ///
    /// Only for the guard, and `handle` is null or live.
    #[inline]
    pub unsafe extern "C" fn shortcut(&self, handle: *mut c_void) -> *mut c_void {
        if !handle.is_null() {
            // SAFETY: the guard is in the slot only if all platforms' objects start with a table.
            let table = unsafe { *handle.cast::<*mut c_void>() };
            // The slot was read with `Acquire`, and these were written before it.
            for [known, target] in &self.shortcuts {
                if known.load(Relaxed) == table {
                    return target.load(Relaxed);
                }
            }
        }
        self.facts.resolver
    }

    /// What the resolver jumps to, or the status that it fails with.
    ///
    /// # Safety
    ///
    /// The subject's handle is null or live.
    pub unsafe extern "C" fn resolve(&self, subject: Subject) -> Result<*mut c_void, cl_int> {
        // A failure here binds nothing: `load_from` may still bring a library.
        let platforms = platform::list()?;
        let route = match self.routes.get_or_init(|| self.bind(platforms)) {
            Routes::Same(route) => *route,
            Routes::ByPlatform(routes) => {
                // SAFETY: the caller's promise.
                route_of(routes, unsafe { subject.platform() }?)
            }
        };
        route.map(Address::pointer).ok_or(CL_INVALID_OPERATION)
    }

    fn bind(&self, platforms: &[Platform]) -> Routes {
        let symbol = self.symbol();
        let (mut routes, mut all_native, mut none_served) = (Vec::new(), true, true);
        for platform in platforms {
            let route = self.route(platform);
            all_native &= route == symbol;
            none_served &= route.is_none();
            routes.push(route);
        }
        match symbol {
            Some(symbol) if all_native => {
                self.slot.store(symbol.pointer(), Release);
                return Routes::Same(Some(symbol));
            }
            _ if none_served => return Routes::Same(None),
            _ if platform::all_have_tables() => self.install_guard(platforms, &routes),
            _ => {}
        }
        Routes::ByPlatform(routes)
    }

    fn install_guard(&self, platforms: &[Platform], routes: &[Option<Address>]) {
        let mut free = self.shortcuts.iter();
        for platform in platforms {
            let route = route_of(routes, platform);
            let disagrees = |other: &Platform| other.table == platform.table && route_of(routes, other) != route;
            let (Some(route), None) = (route, platform::first(&disagrees)) else {
                continue;
            };
            let Some([table, target]) = free.next() else {
                break;
            };
            table.store(platform.table, Relaxed);
            target.store(route.pointer(), Relaxed);
        }
        self.slot.store(self.facts.guard, Release);
    }

    pub fn name(&self) -> &'static CStr {
        c_name(self.facts.name)
    }

    /// What serves the function on this platform.
    pub fn route(&self, platform: &Platform) -> Option<Address> {
        (self.facts.rule)(self, platform)
    }

    /// The library's function. A loader has one whatever its drivers have.
    pub fn symbol(&self) -> Option<Address> {
        let library = library::for_calls()?;
        *self.symbol.get_or_init(|| library.symbol(self.name()))
    }

    /// The driver's function, where it can be seen.
    pub fn entry_point(&self, platform: &Platform) -> Option<Address> {
        if platform.version < self.facts.since {
            return None;
        }
        platform.entry_point(self.name(), self.facts.offset)
    }

    /// The library's function, if it leads to one of this platform's.
    pub fn native(&self, platform: &Platform) -> Option<Address> {
        let served = match platform.shows_entry_points() {
            true => self.entry_point(platform).is_some(),
            false => platform.version >= self.facts.since,
        };
        if served { self.symbol() } else { None }
    }
}
