//! Whether this thread is inside one of the crate's own questions to the library.
//!
//! A layer's hook or a driver may call the crate from there. Asking again each time would lead back
//! to it for ever.

use core::cell::Cell;
use core::marker::PhantomData;
use core::ptr;

use super::open::Library;

thread_local! {
    /// The library of the innermost question, and how many there are.
    static ASKED: Cell<(*const Library, u32)> = const { Cell::new((ptr::null(), 0)) };
}

/// How many of the crate's own questions this thread is inside.
pub fn depth() -> u32 {
    ASKED.get().1
}

/// The library that is being asked.
pub fn library() -> Option<Library> {
    // SAFETY: an `Asking` further up this thread's stack borrows it.
    unsafe { ASKED.get().0.as_ref() }.cloned()
}

/// A question, for as long as this lives.
pub struct Asking<'a> {
    before: (*const Library, u32),
    library: PhantomData<&'a Library>,
}

impl<'a> Asking<'a> {
    pub fn start(library: Option<&'a Library>) -> Self {
        let before = ASKED.replace((library.map_or(ptr::null(), ptr::from_ref), depth() + 1));
        Self { before, library: PhantomData }
    }
}

impl Drop for Asking<'_> {
    fn drop(&mut self) {
        ASKED.set(self.before);
    }
}
