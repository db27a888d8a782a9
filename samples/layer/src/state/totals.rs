//! Counts and times calls. Each thread writes to totals of its own, with no lock.

use super::shards::Lock;
use crate::function::Function;
use opencl_sys::facts::FUNCTIONS;
use std::cell::Cell;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64};

#[derive(Default)]
pub struct Totals {
    calls: AtomicU64,
    failures: AtomicU64,
    ticks: AtomicU64,
}

impl Totals {
    #[inline]
    pub fn calls(&self) -> u64 {
        self.calls.load(Relaxed)
    }

    #[inline]
    pub fn add(&self, failed: bool, ticks: u64) {
        for (total, step) in [(&self.calls, 1), (&self.failures, failed.into()), (&self.ticks, ticks)] {
            total.store(total.load(Relaxed).wrapping_add(step), Relaxed);
        }
    }
}

/// Passes to a new thread when its own has ended.
pub struct Thread {
    /// From 1.
    pub number: usize,
    is_taken: AtomicBool,
    totals: Box<[Totals]>,
}

impl Thread {
    #[inline]
    pub fn of(&self, function: &Function) -> &Totals {
        &self.totals[function.number]
    }
}

struct GiveBack;

impl Drop for GiveBack {
    fn drop(&mut self) {
        if let Some(thread) = CURRENT.take() {
            thread.is_taken.store(false, Release);
        }
    }
}

thread_local! {
    static CURRENT: Cell<Option<&'static Thread>> = const { Cell::new(None) };
    static AT_END: GiveBack = const { GiveBack };
}

#[cfg(unix)]
pub fn forget_thread() {
    CURRENT.set(None);
}

pub struct Sum {
    pub function: &'static str,
    pub calls: u64,
    pub failures: u64,
    pub ticks: u64,
}

#[derive(Default)]
pub struct Threads(Lock<Vec<&'static Thread>>);

impl Threads {
    #[inline]
    pub fn current(&self) -> &'static Thread {
        CURRENT.get().unwrap_or_else(|| self.take())
    }

    #[cold]
    fn take(&self) -> &'static Thread {
        // This fails for a thread that is ending, which then keeps what it takes.
        let _ = AT_END.try_with(|_| {});
        let mut all = self.0.lock();
        let free = all.iter().copied().find(|thread| !thread.is_taken.swap(true, Acquire));
        let thread = free.unwrap_or_else(|| {
            let totals = FUNCTIONS.iter().map(|_| Totals::default()).collect();
            let new = &*Box::leak(Box::new(Thread { number: all.len() + 1, is_taken: true.into(), totals }));
            all.push(new);
            new
        });
        CURRENT.set(Some(thread));
        thread
    }

    /// For each function that was called.
    pub fn sums(&self) -> Vec<Sum> {
        let all = self.0.lock();
        let sums = FUNCTIONS.iter().enumerate().map(|(number, function)| {
            let sum = |field: fn(&Totals) -> &AtomicU64| {
                all.iter().map(|thread| field(&thread.totals[number]).load(Relaxed)).sum()
            };
            let (calls, failures) = (sum(|totals| &totals.calls), sum(|totals| &totals.failures));
            Sum { function: function.name, calls, failures, ticks: sum(|totals| &totals.ticks) }
        });
        sums.filter(|sum| sum.calls > 0).collect()
    }
}
