//! Tells whether an address holds an OpenCL object, without asking the driver and without crashing.
//!
//! An ICD driver starts every object with the address of its table. Freeing the object often
//! overwrites that word. So a wrong word proves that there is no object, and a right one proves nothing.

use super::shards::Lock;
use crate::call::Handle;

#[derive(Clone, Copy, PartialEq)]
pub enum Look {
    LikeAnObject,
    NoObject,
    /// The system or the driver does not let the layer tell.
    Unknown,
}

#[derive(Default)]
pub struct Tables(Lock<Known>);

#[derive(Default)]
struct Known {
    of_platforms: Vec<usize>,
    /// A real object has been seen to start with something else.
    has_exception: bool,
}

impl Tables {
    /// `handle` is alive.
    pub fn learn(&self, handle: Handle, is_platform: bool) {
        let word = first_word(handle);
        let is_pointer = is_platform && word.and_then(first_word).is_some();
        let mut known = self.0.lock();
        match word {
            Some(word) if known.of_platforms.contains(&word) => {}
            Some(word) if is_pointer => known.of_platforms.push(word),
            _ => known.has_exception = true,
        }
    }

    pub fn look(&self, handle: Handle) -> Look {
        let word = first_word(handle);
        let known = self.0.lock();
        match word {
            _ if known.has_exception || known.of_platforms.is_empty() => Look::Unknown,
            Some(word) if known.of_platforms.contains(&word) => Look::LikeAnObject,
            _ => Look::NoObject,
        }
    }
}

/// The kernel does the reading, and fails where the process would crash.
#[cfg(any(target_os = "linux", target_os = "android"))]
fn first_word(address: usize) -> Option<usize> {
    let (mut word, iov_len) = (0_usize, size_of::<usize>());
    let [to, from] = [(&raw mut word).cast(), address as _].map(|iov_base| libc::iovec { iov_base, iov_len });
    // SAFETY: it writes to `word` alone.
    let count = unsafe { libc::process_vm_readv(libc::getpid(), &to, 1, &from, 1, 0) };
    (count == iov_len as isize).then_some(word)
}

#[cfg(not(any(target_os = "linux", target_os = "android")))]
fn first_word(_: usize) -> Option<usize> {
    None
}
