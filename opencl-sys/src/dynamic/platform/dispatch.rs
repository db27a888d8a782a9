//! Reads a driver's dispatch table, which may end before or after the version that it states.

use core::mem::offset_of;

use crate::c::{c_void, cl_icd_dispatch, cl_platform_id, cl_version};
use crate::dynamic::address::Address;
use crate::dynamic::function::slot_at;
use crate::dynamic::system::{self, Code, SMALLEST_PAGE};
use crate::macros::{CL_ICD2_TAG_KHR, CL_VERSION_MAJOR, CL_VERSION_MINOR};

/// The index of a function's slot.
macro_rules! slot {
    ($name:ident) => {
        slot_at(offset_of!(cl_icd_dispatch, $name))
    };
}

const ALL_SLOTS: usize = slot_at(size_of::<cl_icd_dispatch>());

/// How many slots the table has in the headers of a version.
fn slots_at(version: cl_version) -> usize {
    match (CL_VERSION_MAJOR(version), CL_VERSION_MINOR(version)) {
        (0, _) | (1, 0) => slot!(clSetEventCallback),
        (1, 1) => slot!(clCreateSubDevices),
        (1, _) => slot!(clCreateCommandQueueWithProperties),
        (2, 0) => slot!(clCloneKernel),
        (2, 1) => slot!(clSetProgramReleaseCallback),
        (2, _) => slot!(clCreateBufferWithProperties),
        (3, 0) => slot!(clGetKernelSuggestedLocalWorkSize),
        _ => ALL_SLOTS,
    }
}

pub struct Table {
    start: *const *mut c_void,
    /// How many slots the driver's version has.
    stated: usize,
    /// The slots after those, for as far as they look like a table's.
    unstated: Vec<Unstated>,
}

#[derive(Clone, Copy, PartialEq)]
enum Unstated {
    Empty,
    /// Code of the driver's own file.
    Own(Address),
    /// Code of another. A slot that leads back to the loader never returns.
    Foreign,
}

impl Table {
    /// The table of a platform that lists `cl_khr_icd`.
    ///
    /// # Safety
    ///
    /// `platform` is readable, and its first word is null or the address of a table.
    pub unsafe fn of(platform: cl_platform_id) -> Option<Self> {
        // SAFETY: the caller's promise.
        let start: *const *mut c_void = unsafe { *platform.cast() };
        (!start.is_null()).then(|| Self { start, stated: slots_at(0), unstated: Vec::new() })
    }

    /// The table of a handle that may be any number, if it leads to what can only be one.
    pub fn recognise(platform: cl_platform_id) -> Option<Self> {
        let can_read = |word: *const *mut c_void| word.is_aligned() && system::is_readable(word as usize);
        // SAFETY: the word is readable, and the table is checked before anything relies on it.
        let table = can_read(platform.cast()).then(|| unsafe { Self::of(platform) })??;
        let oldest = slots_at(0);
        let is_whole = can_read(table.start) && table.run(0, oldest).len() == oldest;
        (is_whole && (table.is_tagged() || table.oldest(slot!(clGetPlatformInfo)).is_some())).then_some(table)
    }

    /// What the platform's objects start with.
    pub fn address(&self) -> *mut c_void {
        self.start as *mut c_void
    }

    /// Whether the driver follows `cl_khr_icd` 2.0.
    pub fn is_tagged(&self) -> bool {
        self.oldest(slot!(clGetPlatformIDs)).is_some_and(|word| word.pointer() as isize == CL_ICD2_TAG_KHR)
    }

    /// A slot of OpenCL 1.0, which every table has.
    pub fn oldest(&self, slot: usize) -> Option<Address> {
        // SAFETY: the table reaches this far.
        (slot < slots_at(0)).then(|| Address::new(unsafe { *self.start.add(slot) }))?
    }

    /// Looks past OpenCL 1.0, now that the driver's version is known.
    pub fn extend_to(&mut self, version: cl_version) {
        self.stated = slots_at(version);
        let get_info = self.oldest(slot!(clGetPlatformInfo));
        let Some(driver) = get_info.and_then(|address| system::code_at(address.pointer() as usize)) else {
            return;
        };
        for (word, image) in self.run(self.stated, ALL_SLOTS) {
            self.unstated.push(match (Address::new(word), image) {
                (Some(function), Some(image)) if image == driver.image => Unstated::Own(function),
                (_, Some(_)) => Unstated::Foreign,
                (_, None) => Unstated::Empty,
            });
        }
    }

    /// The driver's function in a slot.
    pub fn function(&self, slot: usize) -> Option<Address> {
        match slot.checked_sub(self.stated).map(|past| self.unstated.get(past)) {
            // SAFETY: the table reaches this far at the driver's version.
            None => Address::new(unsafe { *self.start.add(slot) }),
            Some(Some(Unstated::Own(function))) => Some(*function),
            Some(_) => None,
        }
    }

    /// Whether a slot past the driver's version leads out of the driver's file.
    pub fn leads_out(&self, slot: usize) -> bool {
        slot.checked_sub(self.stated).and_then(|past| self.unstated.get(past)) == Some(&Unstated::Foreign)
    }

    /// The slots from `first` up to `end`, each with the file that it leads into, for as long as they
    /// are readable and hold null, a tag or code. What comes after anything else is no table.
    fn run(&self, first: usize, end: usize) -> Vec<(*mut c_void, Option<usize>)> {
        let (mut slots, mut code) = (Vec::new(), None::<Code>);
        for slot in first..end {
            let place = self.start.wrapping_add(slot);
            if place as usize % SMALLEST_PAGE == 0 && !system::is_readable(place as usize) {
                break;
            }
            // SAFETY: its page was just checked, or is that of the table's start or the slot before.
            let word = unsafe { place.read_volatile() };
            if word.is_null() || word as isize == CL_ICD2_TAG_KHR {
                slots.push((word, None));
                continue;
            }
            code = code
                .filter(|last| last.addresses.contains(&(word as usize)))
                .or_else(|| system::code_at(word as usize));
            match &code {
                Some(code) => slots.push((word, Some(code.image))),
                None => break,
            }
        }
        slots
    }
}
