//! Finds the record at an address, and drops the oldest dead.

use super::record::{Record, Tenure};
use super::shards::{All, Guard, Shards};
use crate::call::Handle;
use rustc_hash::FxHashMap;
use std::ptr::{NonNull, null_mut};
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};

/// The dead that each shard remembers at least. Twice as many fit a table of 256 without its growing.
const REMEMBERED: u32 = 48;
const SHORTCUTS: usize = 1 << 19;

/// An address's shortcut, which also decides its shard. One for every 128 bytes of 64 MiB.
#[inline]
fn place(handle: Handle) -> usize {
    handle / 128 % SHORTCUTS
}

/// On the heap, where it tends to lie beside its object.
struct Node {
    handle: Handle,
    record: Record,
}

#[derive(Default)]
struct Shard {
    /// Owns them. A `Box` would not allow a second pointer.
    nodes: FxHashMap<Handle, NonNull<Node>>,
    deaths: u32,
    next_sweep: usize,
}

// SAFETY: a node is reached only under its shard's lock.
unsafe impl Send for Shard {}

pub struct Records {
    shards: Shards<Shard>,
    /// Each is null or a node of its place's shard. Neighbours in memory are neighbours here, so a
    /// program with many objects is spared the hash table's cache miss.
    shortcuts: Box<[AtomicPtr<Node>]>,
}

impl Default for Records {
    fn default() -> Self {
        // Pages that are not used are never touched.
        let zeros = Box::into_raw(vec![0_usize; SHORTCUTS].into_boxed_slice());
        // SAFETY: the two types are laid out alike, and 0 is null.
        Self { shards: Shards::default(), shortcuts: unsafe { Box::from_raw(zeros as *mut [AtomicPtr<Node>]) } }
    }
}

impl Records {
    /// A thread holds one at a time.
    #[inline]
    pub fn lock(&self, handle: Handle) -> Locked<'_> {
        Locked { records: self, shard: self.shards.lock(place(handle)), handle }
    }

    pub fn lock_all(&self) -> AllLocked<'_> {
        AllLocked(self.shards.lock_all())
    }
}

/// The record at one address, or the lack of one.
pub struct Locked<'a> {
    records: &'a Records,
    shard: Guard<'a, Shard>,
    handle: Handle,
}

impl Locked<'_> {
    #[inline]
    pub fn get(&mut self) -> Option<&mut Record> {
        let shortcut = &self.records.shortcuts[place(self.handle)];
        let mut node = shortcut.load(Relaxed);
        // SAFETY: both ways lead to a node of the locked shard.
        unsafe {
            if node.is_null() || (*node).handle != self.handle {
                node = self.shard.nodes.get(&self.handle)?.as_ptr();
                shortcut.store(node, Relaxed);
            }
            Some(&mut (*node).record)
        }
    }

    /// For an address that has none.
    pub fn insert(&mut self, record: Record) {
        if self.shard.nodes.len() >= self.shard.next_sweep {
            self.sweep();
        }
        let node = NonNull::from(Box::leak(Box::new(Node { handle: self.handle, record })));
        self.shard.nodes.insert(self.handle, node);
        self.records.shortcuts[place(self.handle)].store(node.as_ptr(), Relaxed);
    }

    /// The number for a record's [`died`](Record::died).
    #[inline]
    pub fn count_death(&mut self) -> u32 {
        self.shard.deaths = self.shard.deaths.wrapping_add(1);
        self.shard.deaths
    }

    /// Drops the oldest dead whenever the shard has doubled, which keeps memory flat at a constant
    /// cost for each object.
    #[cold]
    fn sweep(&mut self) {
        let deaths = self.shard.deaths;
        self.shard.nodes.retain(|handle, node| {
            // SAFETY: a node of the locked shard.
            let record = unsafe { &node.as_ref().record };
            let is_recent = deaths.wrapping_sub(record.died) < REMEMBERED;
            if record.is_held() || (record.tenure == Tenure::Counted && (is_recent || record.may_have_children())) {
                return true;
            }
            self.records.shortcuts[place(*handle)].store(null_mut(), Relaxed);
            // SAFETY: it came from a box, and no pointer to it is left.
            drop(unsafe { Box::from_raw(node.as_ptr()) });
            false
        });
        self.shard.next_sweep = 2 * self.shard.nodes.len().max(REMEMBERED as usize);
    }
}

pub struct AllLocked<'a>(All<'a, Shard>);

impl AllLocked<'_> {
    pub fn get(&self, handle: Handle) -> Option<&Record> {
        // SAFETY: its shard is locked.
        self.0.of(place(handle)).nodes.get(&handle).map(|node| unsafe { &node.as_ref().record })
    }

    pub fn iter(&self) -> impl Iterator<Item = (Handle, &Record)> {
        // SAFETY: every shard is locked.
        self.0.iter().flat_map(|shard| &shard.nodes).map(|(handle, node)| (*handle, unsafe { &node.as_ref().record }))
    }
}
