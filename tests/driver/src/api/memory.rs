//! What buffers and images share: host memory, flags and queries.

use super::{ALIGNMENT, Context, Image, MAX_ALLOCATION, Members, Queue};
use crate::arguments::Properties;
use crate::object::{Destructor, Destructors};
use crate::prelude::*;
use crate::schedule::{Events, enqueue};
use std::alloc::{self, Layout};
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

pub struct Memory {
    pub start: *mut u8,
    pub size: usize,
    pub flags: cl_mem_flags,
    pub image: Option<Image>,
    pub properties: Properties<cl_mem_properties>,
    pub map_count: AtomicU32,
    owner: Owner,
    destructors: Destructors<cl_mem>,
}

/// Whose bytes they are.
enum Owner {
    Driver(Layout),
    Application,
    Parent(Ref<Memory>),
}

impl Kind for Memory {
    type Opaque = _cl_mem;
    const LETTER: u8 = b'M';
    const INVALID: cl_int = CL_INVALID_MEM_OBJECT;

    fn list_in(context: &Context) -> Option<&Members> {
        Some(&context.memory_objects)
    }

    fn destroy(&mut self, handle: cl_mem) {
        self.destructors.run(handle);
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        if let Owner::Driver(layout) = self.owner {
            // SAFETY: `Memory::new` allocated it so.
            unsafe { alloc::dealloc(self.start, layout) };
        }
    }
}

impl Memory {
    /// Uses, copies or ignores `host`, as the flags say.
    pub unsafe fn new(flags: cl_mem_flags, size: usize, host: *mut c_void) -> Result<Self> {
        let exclusive = [
            CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY,
            CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS,
            CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR,
            CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR,
        ];
        let unknown = exclusive.iter().fold(flags, |rest, group| rest & !group);
        let conflict = exclusive.iter().any(|group| (flags & group).count_ones() > 1);
        ensure(unknown == 0 && !conflict, CL_INVALID_VALUE)?;
        ensure((1..=MAX_ALLOCATION).contains(&size), CL_INVALID_BUFFER_SIZE)?;
        let needs_host = flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR) != 0;
        ensure(needs_host != host.is_null(), CL_INVALID_HOST_PTR)?;
        if flags & CL_MEM_USE_HOST_PTR != 0 {
            return Ok(Self::over(host.cast(), size, flags, Owner::Application));
        }
        let layout = Layout::from_size_align(size, ALIGNMENT).or(Err(CL_INVALID_BUFFER_SIZE))?;
        let start = alloc::alloc_zeroed(layout);
        ensure(!start.is_null(), CL_MEM_OBJECT_ALLOCATION_FAILURE)?;
        if needs_host {
            start.copy_from(host.cast(), size);
        }
        Ok(Self::over(start, size, flags, Owner::Driver(layout)))
    }

    pub fn part_of(parent: &Ref<Self>, flags: cl_mem_flags, region: cl_buffer_region) -> Result<Self> {
        ensure(parent.image.is_none() && parent.parent().is_none(), CL_INVALID_MEM_OBJECT)?;
        ensure(region.size > 0, CL_INVALID_BUFFER_SIZE)?;
        let start = parent.range(region.origin, region.size)?;
        ensure(region.origin % ALIGNMENT == 0, CL_MISALIGNED_SUB_BUFFER_OFFSET)?;
        let flags = if flags == 0 { parent.flags } else { flags };
        Ok(Self::over(start, region.size, flags, Owner::Parent(parent.clone())))
    }

    fn over(start: *mut u8, size: usize, flags: cl_mem_flags, owner: Owner) -> Self {
        Self {
            start,
            size,
            flags,
            image: None,
            properties: Properties::default(),
            map_count: 0.into(),
            owner,
            destructors: Destructors::new(),
        }
    }

    /// Where `size` bytes at `offset` are, if they are inside.
    pub fn range(&self, offset: usize, size: usize) -> Result<*mut u8> {
        ensure(size > 0 && offset.checked_add(size).is_some_and(|end| end <= self.size), CL_INVALID_VALUE)?;
        Ok(self.start.wrapping_add(offset))
    }

    fn parent(&self) -> Option<&Ref<Self>> {
        match &self.owner {
            Owner::Parent(parent) => Some(parent),
            _ => None,
        }
    }
}

/// A command's queue and memory object, which must have the same context.
pub(super) unsafe fn operands(queue: cl_command_queue, memory: cl_mem) -> Result<(Ref<Queue>, Ref<Memory>)> {
    let (queue, memory) = (Object::<Queue>::get(queue)?, Object::<Memory>::get(memory)?);
    memory.shares_context_with(&queue)?;
    Ok((queue, memory))
}

counted!(Memory, clRetainMemObject, clReleaseMemObject);

pub unsafe fn clSetMemObjectDestructorCallback(
    memory: cl_mem,
    callback: Option<Destructor<cl_mem>>,
    user_data: *mut c_void,
) -> Result {
    Object::<Memory>::get(memory)?.destructors.add(callback, user_data)
}

pub unsafe fn clGetMemObjectInfo(memory: cl_mem, query: cl_mem_info) -> Result<Answer> {
    let memory = Object::<Memory>::get(memory)?;
    Ok(match query {
        CL_MEM_TYPE => one(memory.image.as_ref().map_or(CL_MEM_OBJECT_BUFFER, |image| image.kind)),
        CL_MEM_FLAGS => one(memory.flags),
        CL_MEM_SIZE => one(memory.size),
        CL_MEM_HOST_PTR if memory.flags & CL_MEM_USE_HOST_PTR != 0 => one(memory.start),
        CL_MEM_HOST_PTR => one(ptr::null::<c_void>()),
        CL_MEM_MAP_COUNT => one(memory.map_count.load(Relaxed)),
        CL_MEM_REFERENCE_COUNT => one(memory.other_references()),
        CL_MEM_CONTEXT => one(memory.context().handle()),
        CL_MEM_ASSOCIATED_MEMOBJECT => one(memory.parent().map_or(ptr::null_mut(), Object::handle)),
        CL_MEM_OFFSET => one(memory.parent().map_or(0, |parent| memory.start.addr() - parent.start.addr())),
        CL_MEM_USES_SVM_POINTER => one(CL_FALSE),
        CL_MEM_PROPERTIES => memory.properties.answer(),
        _ => return Err(CL_INVALID_VALUE),
    })
}

/// Every device uses the host's memory, so nothing moves.
pub unsafe fn clEnqueueMigrateMemObjects(
    queue: cl_command_queue,
    count: cl_uint,
    handles: *const cl_mem,
    _: cl_mem_migration_flags,
    events: Events,
) -> Result {
    ensure(count > 0, CL_INVALID_VALUE)?;
    for &memory in list(count, handles, CL_INVALID_VALUE)? {
        operands(queue, memory)?;
    }
    enqueue(&Object::get(queue)?, CL_COMMAND_MIGRATE_MEM_OBJECTS, CL_FALSE, events, || {})
}
