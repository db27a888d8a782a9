//! The regions that are mapped.

use super::shards::Shards;
use super::sites::Site;
use crate::call::Handle;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy)]
pub struct Mapping {
    /// 0 for shared virtual memory.
    pub object: Handle,
    pub address: usize,
    pub bytes: usize,
    pub made: Site,
}

/// A region may be mapped several times at one address.
#[derive(Default)]
pub struct Mappings(Shards<FxHashMap<(Handle, usize), Vec<Mapping>>>);

impl Mappings {
    pub fn add(&self, mapping: Mapping) {
        self.0.lock(mapping.address).entry((mapping.object, mapping.address)).or_default().push(mapping);
    }

    pub fn remove(&self, object: Handle, address: usize) {
        let (mut shard, key) = (self.0.lock(address), (object, address));
        if shard.get_mut(&key).is_some_and(|mappings| mappings.pop().is_none() || mappings.is_empty()) {
            shard.remove(&key);
        }
    }

    pub fn has(&self, object: Handle, address: usize) -> bool {
        self.0.lock(address).contains_key(&(object, address))
    }

    pub fn all(&self) -> Vec<Mapping> {
        self.0.lock_all().iter().flat_map(|shard| shard.values()).flatten().copied().collect()
    }
}
