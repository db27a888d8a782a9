//! Where in the program a call was made.

use super::shards::Lock;
use crate::function::Function;
use rustc_hash::FxHashMap;

/// Return addresses, innermost first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Stack(pub Box<[usize]>);

impl Stack {
    /// Unless it is to be whole, it need only get past the layer, the loader and a binding.
    pub fn current(is_whole: bool) -> Self {
        let (mut addresses, depth) = (Vec::new(), if is_whole { 128 } else { 32 });
        let add = |frame: &backtrace::Frame| {
            addresses.push(frame.ip().addr());
            addresses.len() < depth
        };
        // SAFETY: the unwinder needs no lock on Unix, and a forked child must not inherit one.
        #[cfg(unix)]
        unsafe {
            backtrace::trace_unsynchronized(add)
        };
        #[cfg(not(unix))]
        backtrace::trace(add);
        Self(addresses.into())
    }
}

#[derive(Clone, Copy)]
pub struct Site {
    pub function: &'static Function,
    pub stack: Option<&'static Stack>,
}

/// Each stack is kept once, so memory grows with the program's code and not with its calls.
#[derive(Default)]
pub struct Stacks(Lock<FxHashMap<&'static [usize], &'static Stack>>);

impl Stacks {
    #[cold]
    pub fn current(&self, is_whole: bool) -> &'static Stack {
        let stack = Stack::current(is_whole);
        let mut known = self.0.lock();
        known.get(&*stack.0).copied().unwrap_or_else(|| {
            let stack = &*Box::leak(Box::new(stack));
            known.insert(&stack.0, stack);
            stack
        })
    }
}
