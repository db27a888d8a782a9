//! The choice of kernel, transfer and launch sizes for one device and one histogram.

use std::fmt;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use opencl_sys::*;
use samples::narrate;

use crate::input::BLOCK;

/// Counters in a line of the cache in front of global memory.
const LINE: usize = 8;
/// Copies of a GPU's local counters: one for each bank of its local memory.
const MOST_COPIES: usize = 32;
/// Values in host memory at a time, which bounds the size of the process.
const HOST_CHUNK: usize = 1 << 24;
/// Values on a device with memory of its own. Long launches spread the cost of merging.
const DEVICE_CHUNK: usize = 1 << 28;
/// Values in each of the two staging buffers of an explicit transfer.
const PIECE: usize = 1 << 23;
/// Bytes for all of a CPU's private rows of counters.
const ROWS_BUDGET: usize = 1 << 28;
/// A software rasteriser cuts a work-item short after 65,535 rounds of all its loops together.
const MOST_TILES_PER_GROUP: usize = 256;

/// Where a work-group keeps its counters.
#[derive(ValueEnum, Clone, Copy, Debug, PartialEq)]
pub enum Kernel {
    Auto,
    Local,
    Global,
}

/// How values reach the device.
#[derive(ValueEnum, Clone, Copy, Debug, PartialEq)]
pub enum Transfer {
    Auto,
    Lazy,
    Explicit,
}

/// What the plan needs to know about a device.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// A processor that runs a work-group as a loop on one core, and whose local memory is cache.
    cpu_like: bool,
    shares_host_memory: bool,
    compute_units: usize,
    group_size: usize,
    local_bytes: usize,
    buffer_bytes: usize,
}

impl Limits {
    /// # Safety
    ///
    /// `device` is valid.
    pub unsafe fn of(device: cl_device_id) -> Result<Self> {
        let size = |bytes: cl_ulong| usize::try_from(bytes).unwrap_or(usize::MAX);
        narrate("  clGetDeviceInfo");
        // SAFETY: the caller vouches for the handle.
        unsafe {
            Ok(Self {
                cpu_like: info::device(device, info::CL_DEVICE_TYPE)? & CL_DEVICE_TYPE_CPU != 0
                    && info::device(device, info::CL_DEVICE_LOCAL_MEM_TYPE)? == CL_GLOBAL
                    && info::device(device, info::CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT)? > 1,
                shares_host_memory: info::device(device, info::CL_DEVICE_HOST_UNIFIED_MEMORY)?,
                compute_units: info::device(device, info::CL_DEVICE_MAX_COMPUTE_UNITS)?.max(1) as usize,
                group_size: info::device(device, info::CL_DEVICE_MAX_WORK_GROUP_SIZE)?,
                local_bytes: size(info::device(device, info::CL_DEVICE_LOCAL_MEM_SIZE)?),
                buffer_bytes: size(info::device(device, info::CL_DEVICE_MAX_MEM_ALLOC_SIZE)?),
            })
        }
    }
}

/// How the histogram runs.
#[derive(Clone, Debug)]
pub struct Plan {
    /// Whether all counters are in local memory.
    pub local: bool,
    /// Whether the runtime moves the values, from a buffer made of host memory.
    pub lazy: bool,
    /// Work-items in a work-group.
    pub group_size: usize,
    /// Values that a work-group loads at once. Every launch takes a whole number of tiles.
    pub tile: usize,
    /// Values in one launch.
    pub chunk: usize,
    /// Values in one explicit write.
    pub piece: usize,
    /// Counters in a row: the bins, one on each side, and on a CPU a spare for each value of a batch.
    pub slots: usize,
    /// Rows of counters in global memory. With more than one, they have to be merged.
    pub rows: usize,
    /// Counters in a work-group's local memory.
    pub scratch: usize,
    /// The size to aim for in the table that uneven edges need.
    pub cells: usize,
    /// Values in a vector.
    width: usize,
    /// Vectors that a work-item loads at once.
    batch: usize,
    /// Work-groups that fill the device.
    groups: usize,
}

impl Plan {
    pub fn new(limits: Limits, bins: usize, length: u64, kernel: Kernel, transfer: Transfer) -> Result<Self> {
        let (width, batch) = if limits.cpu_like { (8, 16) } else { (4, 4) };
        let extra = if limits.cpu_like { 2 + width * batch } else { 2 };
        let slots = bins + extra;
        let row_bytes = slots * size_of::<cl_uint>();
        ensure!(row_bytes <= limits.buffer_bytes, "{bins} bins do not fit in the device's largest buffer");

        // Drivers keep a little local memory for themselves.
        let capacity = limits.local_bytes.saturating_sub(256) / size_of::<cl_uint>();
        let fits = slots <= capacity;
        ensure!(
            fits || kernel != Kernel::Local,
            "{bins} bins do not fit in the device's local memory, which holds {}; use --kernel global",
            capacity.saturating_sub(extra)
        );
        let local = fits && kernel != Kernel::Global;
        let lazy = match transfer {
            Transfer::Auto => limits.shares_host_memory,
            chosen => chosen == Transfer::Lazy,
        };

        let (group_size, mut groups, mut rows, scratch, cells);
        rows = 1;
        if limits.cpu_like {
            (group_size, groups) = (1, limits.compute_units);
            cells = (bins * 8).clamp(1 << 14, (bins * 2).max(1 << 17));
            scratch = if local { slots } else { 1 };
            if !local {
                groups = groups.min(ROWS_BUDGET.min(limits.buffer_bytes) / row_bytes);
                rows = groups;
            }
        } else {
            // Integrated GPUs seldom have the registers for their nominal largest work-group.
            let largest = if limits.shares_host_memory { 256 } else { 1024 };
            group_size = 1 << limits.group_size.clamp(2, largest).ilog2();
            groups = limits.compute_units * (1024 / group_size).min(4);
            cells = (bins * 2).max(1 << 10);
            scratch = if local { slots << (capacity / slots).min(MOST_COPIES).ilog2() } else { capacity };
            ensure!(local || capacity >= 64 * (LINE + 1), "the device has too little local memory");
        }

        let tile = group_size * batch * width;
        let longest = if lazy || limits.shares_host_memory { HOST_CHUNK } else { DEVICE_CHUNK };
        let longest = longest.min(limits.buffer_bytes / size_of::<f32>() / BLOCK * BLOCK);
        let chunk = (length.clamp(1, longest as u64) as usize).next_multiple_of(tile);
        let cells = cells.min(limits.buffer_bytes / 8);
        Ok(Self {
            local,
            lazy,
            group_size,
            tile,
            chunk,
            piece: chunk.min(PIECE),
            slots,
            rows,
            scratch,
            cells,
            width,
            batch,
            groups,
        })
    }

    /// The definitions that the kernel source needs. They depend on neither the edges nor the
    /// input, so a runtime's cache of built programs serves every run.
    pub fn build_options(&self) -> String {
        format!(
            "-D GROUP_SIZE={} -D WIDTH={} -D BATCH={} -D LINE={LINE} -D LOCAL_COUNTS={}",
            self.group_size,
            self.width,
            self.batch,
            u8::from(self.local)
        )
    }

    /// The global size for counting this many tiles.
    pub fn count_items(&self, tiles: usize, even_edges: bool) -> usize {
        if self.group_size == 1 {
            return self.groups.min(tiles);
        }
        // With uneven edges some slices take longer, and a second wave of groups evens that out.
        let waves = tiles.div_ceil(self.groups * MOST_TILES_PER_GROUP).max(if even_edges { 1 } else { 2 });
        (self.groups * waves).min(tiles) * self.group_size
    }

    /// The global size for clearing or merging the counters.
    pub fn row_items(&self) -> usize {
        match self.group_size {
            1 => self.groups,
            size => self.slots.next_multiple_of(size),
        }
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kernel = if self.local { "local" } else { "global" };
        let transfer = if self.lazy { "lazy" } else { "explicit" };
        write!(f, "{kernel} kernel, {transfer} transfer")
    }
}
