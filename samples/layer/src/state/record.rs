//! What is known of one object.

use super::sites::Site;
use crate::call::Handle;
use opencl_sys::cl_queue_properties;
use opencl_sys::facts::Object;
use std::ffi::CString;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Handle(Object),
    Allocation,
}

impl Kind {
    /// Every kind's [`index`](Self::index) is below this.
    pub const COUNT: usize = 32;

    #[inline]
    pub fn index(self) -> usize {
        match self {
            Self::Allocation => 0,
            Self::Handle(object) => (object as usize + 1) % Self::COUNT,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Handle(object) => object.c_type(),
            Self::Allocation => "allocation",
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Tenure {
    /// The layer saw it made, and counts the program's references.
    Counted,
    /// A platform or a root device.
    Permanent,
    /// It turned up in a call. It is never refused, and never a leak.
    Unseen,
}

/// Outlives its object, until the address is used again or the record is swept.
pub struct Record {
    pub kind: Kind,
    pub tenure: Tenure,
    pub references: u32,
    /// Callbacks that may use the handle, and mappings that need it.
    pub pins: u32,
    /// What it keeps alive, or 0: a kernel's program, a sub-buffer's buffer, an event's queue.
    pub owner: Handle,
    /// The last child that was known to keep it alive, or 0.
    pub keeper: Handle,
    pub bytes: usize,
    pub made: Option<Site>,
    pub released: Option<Site>,
    /// Its shard's count of deaths when it lost its last reference.
    pub died: u32,
    /// Its memory was then seen to hold no object.
    pub was_wiped: bool,
    /// An event's: the layer holds a reference, to read its times.
    pub is_timed: bool,
    pub details: Option<Box<Details>>,
}

/// What few objects need.
#[derive(Clone, Default)]
pub struct Details {
    /// Further owners: a context's devices, a queue's device, a command buffer's queues.
    pub owners: Vec<Handle>,
    /// A kernel's, once one has been set.
    pub arguments: Option<Vec<Argument>>,
    /// A context's: whether the program hears of the layer's own calls that fail in it.
    pub overhears: bool,
    /// A memory object's pins that stand for mappings, once the layer will hear of its end.
    pub mappings: Option<u32>,
    /// A program's own build options, if the layer added to them. PoCL tells null from empty.
    pub options: Option<Option<CString>>,
    /// A queue's own list of properties, if the layer added profiling.
    pub properties: Option<Vec<cl_queue_properties>>,
    /// Whether the driver would give what the layer added to either, unasked, once that is known.
    pub answers_unasked: Option<bool>,
}

#[derive(Clone, Copy)]
pub struct Argument {
    pub takes: Takes,
    pub is_set: bool,
    /// 0 unless it is set to a handle.
    pub handle: Handle,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Takes {
    Handle(Object),
    Other,
    /// The driver does not describe it.
    Unknown,
}

impl Record {
    #[inline]
    pub fn new(kind: Kind, tenure: Tenure, made: Option<Site>) -> Self {
        Self {
            kind,
            tenure,
            references: (tenure == Tenure::Counted).into(),
            pins: 0,
            owner: 0,
            keeper: 0,
            bytes: 0,
            made,
            released: None,
            died: 0,
            was_wiped: false,
            is_timed: false,
            details: None,
        }
    }

    /// Whether it is alive, whatever has become of its children.
    #[inline]
    pub fn is_held(&self) -> bool {
        self.references > 0 || self.pins > 0 || self.tenure == Tenure::Permanent
    }

    pub fn owners(&self) -> impl Iterator<Item = Handle> {
        let further = self.details.iter().flat_map(|details| &details.owners);
        [&self.owner].into_iter().chain(further).copied().filter(|owner| *owner != 0)
    }

    /// Whether it may be the link from a live child to its own owner.
    pub fn may_have_children(&self) -> bool {
        use Object::*;
        self.keeper != 0 || matches!(self.kind, Kind::Handle(Device | Context | Queue | Program | CommandBuffer))
    }

    /// What a forked child must know to go on hiding the layer's additions, if anything. To the child
    /// it is an object that it did not see made.
    pub fn for_child(&self) -> Option<Self> {
        let details = self.details.as_ref().filter(|it| it.options.is_some() || it.properties.is_some()).map(|it| {
            // Finding out could hang in a child. Only Oclgrind profiles unasked; arguments are best not refused.
            let answers_unasked = it.answers_unasked.or(Some(it.options.is_some()));
            let (options, properties) = (it.options.clone(), it.properties.clone());
            Box::new(Details { options, properties, answers_unasked, ..Details::default() })
        });
        let (new, is_timed) = (Self::new(self.kind, Tenure::Unseen, None), self.is_timed);
        // A kernel leads to its program. The pin keeps the record from being swept.
        let matters = details.is_some() || is_timed || self.kind == Kind::Handle(Object::Kernel);
        matters.then_some(Self { owner: self.owner, pins: 1, is_timed, details, ..new })
    }

    pub fn details(&mut self) -> &mut Details {
        self.details.get_or_insert_default()
    }
}
