//! The objects of a process, living and lately dead, by address.
//!
//! Drivers use addresses again. So a release is noted before the driver hears of it, and a new object
//! replaces the record at its address.

use super::peek::{Look, Tables};
use super::record::{Kind, Record, Tenure};
use super::records::{AllLocked, Records};
use super::shards::spread;
use super::sites::Site;
use crate::call::Handle;
use opencl_sys::facts::Object;
use std::iter::successors;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};

const CACHE_BITS: u32 = 10;
/// The longest chain is image, sub-buffer, buffer, context, and then sub-devices.
const GENERATIONS: u32 = 8;

/// Why a handle must not reach the driver.
#[derive(Clone, Copy)]
pub enum Flaw {
    Dead(History),
    /// Released once too often, while its children, a callback or a mapping keep it alive.
    NotHeld(History),
    OtherKind(History),
    NoObject,
}

#[derive(Clone, Copy)]
pub struct History {
    pub kind: Kind,
    pub made: Option<Site>,
    pub released: Option<Site>,
}

impl From<&Record> for History {
    fn from(record: &Record) -> Self {
        Self { kind: record.kind, made: record.made, released: record.released }
    }
}

pub enum Release {
    Uncounted,
    OneOfSeveral,
    /// `death` is the record's [`died`](Record::died).
    Last {
        death: u32,
    },
}

pub struct Objects {
    records: Records,
    /// For each kind, handles that are known to be good, so that most checks take no lock. A handle is
    /// put in or taken out only under its record's lock.
    cache: Box<[AtomicUsize]>,
    /// The same for root devices, whose references are not counted.
    root_devices: [AtomicUsize; 16],
    /// A bit for each kind that the program can make without the layer's seeing it.
    unseen_kinds: AtomicU32,
    tables: Tables,
}

pub struct Frozen<'a> {
    _all: AllLocked<'a>,
}

impl Default for Objects {
    fn default() -> Self {
        // The pages of the kinds that a program does not use are never touched.
        let zeros = Box::into_raw(vec![0_usize; Kind::COUNT << CACHE_BITS].into_boxed_slice());
        Self {
            records: Records::default(),
            // SAFETY: the two types are laid out alike.
            cache: unsafe { Box::from_raw(zeros as *mut [AtomicUsize]) },
            root_devices: Default::default(),
            unseen_kinds: 0.into(),
            tables: Tables::default(),
        }
    }
}

impl Objects {
    #[inline]
    fn slot(&self, handle: Handle, kind: Kind) -> &AtomicUsize {
        &self.cache[kind.index() << CACHE_BITS | spread(handle, CACHE_BITS)]
    }

    #[inline]
    fn uncache(&self, handle: Handle, kind: Kind) {
        if self.is_surely_good(handle, kind) {
            self.slot(handle, kind).store(0, Relaxed);
        }
    }

    #[inline]
    pub fn is_surely_good(&self, handle: Handle, kind: Kind) -> bool {
        self.slot(handle, kind).load(Relaxed) == handle
    }

    #[inline]
    fn is_root_device(&self, handle: Handle, kind: Kind) -> bool {
        kind == Kind::Handle(Object::Device) && self.root_devices[spread(handle, 4)].load(Relaxed) == handle
    }

    /// `body` holds a lock, so it must call neither the driver nor these methods.
    #[inline]
    pub fn with<R>(&self, handle: Handle, body: impl FnOnce(&mut Record) -> R) -> Option<R> {
        self.records.lock(handle).get().map(body)
    }

    /// A program's or a queue's [`answers_unasked`](super::record::Details::answers_unasked). `find_out` is
    /// given its context, and no lock is held meanwhile.
    pub fn answers_unasked(&self, handle: Handle, find_out: impl FnOnce(Handle) -> bool) -> bool {
        let known = self.with(handle, |record| (record.details().answers_unasked, record.owner));
        let answers = known.is_none_or(|(known, context)| known.unwrap_or_else(|| find_out(context)));
        self.with(handle, |record| record.details().answers_unasked = Some(answers));
        answers
    }

    /// Notes a handle that the driver has just given out.
    #[inline]
    pub fn add(&self, handle: Handle, new: Record) {
        let (mut locked, kind, tenure) = (self.records.lock(handle), new.kind, new.tenure);
        match locked.get() {
            None => locked.insert(new),
            // A default device queue is handed out again, and two devices may use one address.
            Some(old) if old.references > 0 && old.kind == kind => old.references += new.references,
            Some(old) => {
                self.uncache(handle, old.kind);
                *old = new;
            }
        }
        self.slot(handle, kind).store(handle, Relaxed);
        if tenure == Tenure::Permanent && kind == Kind::Handle(Object::Device) {
            self.root_devices[spread(handle, 4)].store(handle, Relaxed);
        }
    }

    /// Learns from a live object what objects look like.
    pub fn learn(&self, handle: Handle, object: Object) {
        self.tables.learn(handle, object == Object::Platform);
    }

    pub fn expect_unseen(&self, kind: Kind) {
        self.unseen_kinds.fetch_or(1 << kind.index(), Relaxed);
    }

    /// Null is left to the driver.
    #[inline]
    pub fn check(&self, handle: Handle, kind: Kind) -> Result<(), Flaw> {
        if handle == 0 || self.is_surely_good(handle, kind) { Ok(()) } else { self.look_up(handle, kind) }
    }

    #[inline(never)]
    fn look_up(&self, handle: Handle, kind: Kind) -> Result<(), Flaw> {
        let found = self.with(handle, |record| {
            if record.kind == kind && (record.references > 0 || record.tenure != Tenure::Counted) {
                self.slot(handle, kind).store(handle, Relaxed);
                return None;
            }
            Some((History::from(&*record), record.tenure, record.is_held(), record.was_wiped))
        });
        match found {
            Some(None) => Ok(()),
            None | Some(Some((_, Tenure::Unseen, ..))) => match self.tables.look(handle) {
                Look::NoObject => Err(Flaw::NoObject),
                _ => self.adopt(handle, kind),
            },
            Some(Some((history, _, is_held, was_wiped))) => match is_held || self.is_kept_alive(handle) {
                true if history.kind == kind => Ok(()),
                true => Err(Flaw::OtherKind(history)),
                false if self.may_be_reborn(handle, kind, history.kind, was_wiped) => self.adopt(handle, kind),
                false => Err(Flaw::Dead(history)),
            },
        }
    }

    /// Whether an object that the layer did not see made may have taken a dead one's address.
    fn may_be_reborn(&self, handle: Handle, kind: Kind, dead_kind: Kind, was_wiped: bool) -> bool {
        // Queries hand these out too.
        let is_listed = kind != dead_kind && matches!(kind, Kind::Handle(Object::Platform | Object::Device));
        let is_expected = is_listed || self.unseen_kinds.load(Relaxed) & 1 << kind.index() != 0;
        match self.tables.look(handle) {
            Look::NoObject => false,
            Look::LikeAnObject => is_expected || (was_wiped && kind == dead_kind),
            Look::Unknown => is_expected,
        }
    }

    fn adopt(&self, handle: Handle, kind: Kind) -> Result<(), Flaw> {
        // Its owners are unknown, so any of their kind may be alive through it.
        let owners: &[Object] = match kind {
            Kind::Allocation | Kind::Handle(Object::Platform | Object::Device) => &[],
            Kind::Handle(Object::Event) => &[Object::Queue, Object::Context],
            Kind::Handle(Object::Kernel) => &[Object::Program, Object::Context],
            Kind::Handle(_) => &[Object::Context],
        };
        owners.iter().map(|owner| Kind::Handle(*owner)).chain([kind]).for_each(|kind| self.expect_unseen(kind));
        self.add(handle, Record::new(kind, Tenure::Unseen, None));
        Ok(())
    }

    /// Children are not counted, which would make all threads write to their context's record. They
    /// are searched for, in the rare case that a released handle is used.
    fn is_kept_alive(&self, handle: Handle) -> bool {
        let keeps = |child: Handle| {
            let mut line =
                successors(Some(child), |it| self.with(*it, |record| record.owner)).take(GENERATIONS as usize);
            self.with(child, |record| record.is_held()) == Some(true)
                && line.any(|it| self.with(it, |record| record.owners().any(|owner| owner == handle)) == Some(true))
        };
        match self.with(handle, |record| record.may_have_children().then_some(record.keeper)).flatten() {
            None => return false,
            Some(keeper) if keeps(keeper) => return true,
            Some(_) => {}
        }
        let keeper = self.find_descendant(handle);
        keeper.inspect(|keeper| _ = self.with(handle, |record| record.keeper = *keeper)).is_some()
    }

    fn find_descendant(&self, handle: Handle) -> Option<Handle> {
        let all = self.records.lock_all();
        let keeper = all.iter().find(|(_, record)| record.is_held() && descends(&all, record, handle, GENERATIONS));
        keeper.map(|(child, _)| child)
    }

    #[inline]
    pub fn retain(&self, handle: Handle, kind: Kind) {
        if !self.is_root_device(handle, kind) {
            self.with(handle, |record| {
                if record.tenure == Tenure::Counted && record.kind == kind {
                    record.references = record.references.saturating_add(1);
                }
            });
        }
    }

    /// Takes a reference, if the program has one to give. Unless it had, the handle needs a [`check`](Self::check).
    #[inline]
    pub fn release(&self, handle: Handle, kind: Kind, site: Site) -> Result<Release, Flaw> {
        if self.is_root_device(handle, kind) {
            return Ok(Release::Uncounted);
        }
        let mut locked = self.records.lock(handle);
        let Some(record) = locked.get().filter(|it| it.tenure == Tenure::Counted && it.kind == kind) else {
            return Ok(Release::Uncounted);
        };
        record.references = record.references.checked_sub(1).ok_or_else(|| Flaw::NotHeld((&*record).into()))?;
        if record.references > 0 {
            return Ok(Release::OneOfSeveral);
        }
        let death = locked.count_death();
        if let Some(record) = locked.get() {
            (record.released, record.died) = (Some(site), death);
        }
        self.uncache(handle, kind);
        Ok(Release::Last { death })
    }

    /// Looks at an object that the driver has just been told to release. If its memory holds no object
    /// now, one that is there later is a new one.
    #[cold]
    pub fn view_remains(&self, handle: Handle, death: u32) {
        if self.tables.look(handle) == Look::NoObject {
            self.with(handle, |record| record.was_wiped = record.references == 0 && record.died == death);
        }
    }

    /// Stops all changes until the result is dropped.
    pub fn freeze(&self) -> Frozen<'_> {
        Frozen { _all: self.records.lock_all() }
    }

    /// For a forked child, from its copy of its parent's objects.
    pub fn inherit(&self, parent: &Self) {
        let all = parent.records.lock_all();
        all.iter()
            .filter_map(|(handle, record)| Some((handle, record.for_child()?)))
            .for_each(|(handle, record)| self.add(handle, record));
    }

    /// What `body` makes of each object that the program still holds.
    pub fn live<R>(&self, body: impl Fn(Handle, &Record) -> R) -> Vec<R> {
        let all = self.records.lock_all();
        all.iter().filter(|(_, record)| record.references > 0).map(|(handle, record)| body(handle, record)).collect()
    }
}

fn descends(all: &AllLocked, record: &Record, ancestor: Handle, generations: u32) -> bool {
    let through = |owner| all.get(owner).is_some_and(|it| descends(all, it, ancestor, generations - 1));
    generations > 0 && record.owners().any(|owner| owner == ancestor || through(owner))
}
