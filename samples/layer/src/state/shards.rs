//! Locks for work that takes nanoseconds, spread so that threads seldom meet.

use spin::mutex::{SpinMutex, SpinMutexGuard};
use std::time::Duration;
use std::{array, hint, thread};

/// One atomic exchange, where the system's mutex takes two.
pub type Lock<T> = SpinMutex<T, Pause>;
pub type Guard<'a, T> = SpinMutexGuard<'a, T, Pause>;

pub struct Pause;

impl spin::RelaxStrategy for Pause {
    /// Spins, but sleeps now and then in case the holder is waiting for this processor.
    fn relax() {
        thread_local!(static SPINS: std::cell::Cell<u8> = const { std::cell::Cell::new(0) });
        match SPINS.replace(SPINS.get().wrapping_add(1)) {
            u8::MAX => thread::sleep(Duration::from_micros(1)),
            _ => hint::spin_loop(),
        }
    }
}

const SHARD_BITS: u32 = 8;

/// Spreads addresses evenly over `bits` bits. Fewer bits give the top of what more bits give.
#[inline]
pub fn spread(address: usize, bits: u32) -> usize {
    ((address as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (u64::BITS - bits)) as usize
}

#[derive(Default)]
#[repr(align(64))]
struct OwnCacheLine<T>(Lock<T>);

pub struct Shards<T>(Box<[OwnCacheLine<T>; 1 << SHARD_BITS]>);

impl<T: Default> Default for Shards<T> {
    fn default() -> Self {
        Self(Box::new(array::from_fn(|_| OwnCacheLine::default())))
    }
}

impl<T> Shards<T> {
    /// A thread holds one at a time.
    #[inline]
    pub fn lock(&self, address: usize) -> Guard<'_, T> {
        self.0[spread(address, SHARD_BITS)].0.lock()
    }

    pub fn lock_all(&self) -> All<'_, T> {
        All(self.0.iter().map(|shard| shard.0.lock()).collect())
    }
}

pub struct All<'a, T>(Vec<Guard<'a, T>>);

impl<T> All<'_, T> {
    pub fn of(&self, address: usize) -> &T {
        &self.0[spread(address, SHARD_BITS)]
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.0.iter().map(|guard| &**guard)
    }
}
