//! One function's place in the table, and how it is bound.
//!
//! The slot starts at the function's resolver. Once the library's symbol is known to serve every
//! platform, the slot takes that symbol. Until then it holds the guard, which looks the call's
//! handle up among a few shortcuts and leaves every other case to the resolver.

use core::ptr;
use core::sync::atomic::AtomicPtr;
use core::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};

use crate::c::{CL_INVALID_OPERATION, CL_INVALID_PLATFORM, c_void, cl_int};
use crate::dynamic::address::Address;
use crate::dynamic::function::Function;
use crate::dynamic::kept::Kept;
use crate::dynamic::platform::Platform;
use crate::dynamic::routes::{self, Route};
use crate::dynamic::subject::Subject;
use crate::dynamic::system::SMALLEST_PAGE;
use crate::dynamic::{library, platforms};

/// No system puts code in the first page.
pub const REFUSALS: usize = SMALLEST_PAGE;

pub struct Entry {
    slot: AtomicPtr<c_void>,
    /// A subject's key, and what serves it. An unused one has a key that no handle has, and null.
    shortcuts: [[AtomicPtr<c_void>; 2]; 4],
    /// What serves each platform, in the order of their list; null until something does.
    targets: Kept<Vec<AtomicPtr<c_void>>>,
    function: Function,
    resolver: *mut c_void,
    guard: *mut c_void,
    emulation: *mut c_void,
}

// SAFETY: the plain pointers are those of functions.
unsafe impl Sync for Entry {}

impl Entry {
    /// All three pointers are functions of this function's signature; `emulation` may be null.
    pub const fn new(function: Function, resolver: *mut c_void, guard: *mut c_void, emulation: *mut c_void) -> Self {
        Self {
            slot: AtomicPtr::new(resolver),
            shortcuts: [const { [AtomicPtr::new(ptr::without_provenance_mut(usize::MAX)), AtomicPtr::new(ptr::null_mut())] };
                4],
            targets: Kept::new(),
            function,
            resolver,
            guard,
            emulation,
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
    /// Only for the guard, and the subject's handle is null, a platform or live.
    #[inline]
    pub unsafe extern "C" fn shortcut(&self, subject: impl Into<Subject>) -> *mut c_void {
        // SAFETY: the caller's promise.
        unsafe { self.look_up(subject.into()) }
    }

    #[inline]
    unsafe fn look_up(&self, subject: Subject) -> *mut c_void {
        if !subject.handle.is_null() {
            // SAFETY: the guard is in the slot only if all platforms' objects start with a table.
            let key = unsafe { subject.key() };
            for [known, target] in &self.shortcuts {
                if known.load(Acquire) == key {
                    return target.load(Relaxed);
                }
            }
        }
        self.resolver
    }

    /// What the resolver jumps to. A number below [`REFUSALS`] is the negated status that it fails
    /// with: a `Result` in each of the resolvers would slow the build.
    ///
    /// # Safety
    ///
    /// The subject's handle is null, a platform or live.
    pub unsafe extern "C" fn resolve(&self, subject: impl Into<Subject>) -> *mut c_void {
        // SAFETY: the caller's promise.
        match unsafe { self.route(subject.into()) } {
            Ok(target) => target,
            Err(status) => ptr::without_provenance_mut((status.unsigned_abs() as usize).min(REFUSALS - 1)),
        }
    }

    unsafe fn route(&self, subject: Subject) -> Result<*mut c_void, cl_int> {
        let symbol = library::symbol(self.function).map(Address::pointer).ok_or(CL_INVALID_OPERATION);
        // A hook's call from inside one of the crate's own questions goes through as it does in C.
        if library::depth() > 0 {
            return symbol;
        }
        if routes::is_the_librarys(self.function) {
            // The loader starts inside this question, so a layer's call from `clInitLayer` is a hook's.
            platforms::all();
            self.slot.store(symbol?, Release);
            return symbol;
        }
        if subject.is_object() {
            library::find_all_symbols();
        }
        // With no platform nothing is bound, since a library or a platform may yet come.
        let all @ [_, ..] = platforms::list()? else {
            return symbol;
        };
        let targets = self.targets(all);
        if self.bind_if_all_are(symbol, targets) {
            return symbol;
        }
        // SAFETY: the caller's promise.
        let platform = unsafe { subject.platform() }?;
        let known = platforms::index_of(platform.id).and_then(|index| targets.get(index)).ok_or(CL_INVALID_PLATFORM)?;
        if known.load(Acquire).is_null() {
            known.store(self.target(platform).ok_or(CL_INVALID_OPERATION)?.pointer(), Release);
        }
        let target = known.load(Acquire);
        if !self.bind_if_all_are(symbol, targets) && !subject.handle.is_null() && platforms::all_have_tables() {
            // Other platforms' objects may start with the same table.
            let may_differ = |(other, its): (&Platform, &AtomicPtr<c_void>)| {
                other.driver().table() == platform.driver().table() && its.load(Acquire) != target
            };
            if subject.is_platform() || !all.iter().zip(targets).any(may_differ) {
                // SAFETY: the caller's promise, and every platform has a table.
                self.add_shortcut(unsafe { subject.key() }, target);
            }
        }
        Ok(target)
    }

    /// They start with what can be told without a look at any device.
    fn targets(&self, all: &[Platform]) -> &[AtomicPtr<c_void>] {
        if let Some(targets) = self.targets.get() {
            return targets;
        }
        let mut targets = Vec::new();
        for platform in all {
            let target = if routes::looks_at_devices(self.function, platform) { None } else { self.target(platform) };
            targets.push(AtomicPtr::new(target.map_or(ptr::null_mut(), Address::pointer)));
        }
        self.targets.set(targets)
    }

    fn target(&self, platform: &Platform) -> Option<Address> {
        match routes::route(self.function, platform)? {
            Route::Native => platform.native(self.function).or_else(|| library::symbol(self.function)),
            Route::Watched | Route::Emulated => Address::new(self.emulation),
            Route::Promoted(address) => Some(address),
        }
    }

    fn bind_if_all_are(&self, symbol: Result<*mut c_void, cl_int>, targets: &[AtomicPtr<c_void>]) -> bool {
        match symbol {
            Ok(symbol) if targets.iter().all(|target| target.load(Acquire) == symbol) => {
                self.slot.store(symbol, Release);
                true
            }
            _ => false,
        }
    }

    fn add_shortcut(&self, key: *mut c_void, to: *mut c_void) {
        for [known, target] in &self.shortcuts {
            if known.load(Relaxed) == key {
                break;
            }
            // Whoever sets the target owns the shortcut. No call takes it before its key is there.
            if target.load(Relaxed).is_null() && target.compare_exchange(ptr::null_mut(), to, AcqRel, Relaxed).is_ok() {
                known.store(key, Release);
                let _ = self.slot.compare_exchange(self.resolver, self.guard, AcqRel, Relaxed);
                break;
            }
        }
    }
}
