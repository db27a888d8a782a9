//! A clock that is cheap to read. What a tick is worth is worked out at the end.

use std::time::{Duration, Instant};

/// The processor's own counter takes less than half the time of the system's clock.
#[inline]
#[cfg(target_arch = "x86_64")]
pub fn ticks() -> u64 {
    // SAFETY: every x86-64 processor has the instruction.
    unsafe { std::arch::x86_64::_rdtsc() }
}

#[cfg(not(target_arch = "x86_64"))]
pub fn ticks() -> u64 {
    static START: std::sync::LazyLock<Instant> = std::sync::LazyLock::new(Instant::now);
    START.elapsed().as_nanos() as u64
}

/// A reading of both clocks.
pub struct Start(Instant, u64);

impl Start {
    pub fn now() -> Self {
        Self(Instant::now(), ticks())
    }

    pub fn elapsed(&self) -> Duration {
        self.0.elapsed()
    }

    pub fn seconds_per_tick(&self) -> f64 {
        self.elapsed().as_secs_f64() / ticks().saturating_sub(self.1).max(1) as f64
    }
}
