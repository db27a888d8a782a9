//! The segments of the loaded ELF files.

use core::ffi::{c_int, c_void};
use core::ops::Range;

use super::Code;

// The format's own numbers, which `libc` lacks on some systems.
const PT_LOAD: u32 = 1;
const PF_X: u32 = 1;

struct Segment {
    /// Its file's place in the dynamic linker's list. The program is first.
    file: usize,
    image: usize,
    kind: u32,
    flags: u32,
    addresses: Range<usize>,
}

fn find(wanted: &dyn Fn(&Segment) -> bool) -> Option<Segment> {
    struct Search<'a> {
        wanted: &'a dyn Fn(&Segment) -> bool,
        file: usize,
        found: Option<Segment>,
    }

    unsafe extern "C" fn visit(file: *mut libc::dl_phdr_info, _: usize, search: *mut c_void) -> c_int {
        // SAFETY: the dynamic linker's description of a file, and the search that `find` passed.
        let (file, search) = unsafe { (&*file, &mut *search.cast::<Search>()) };
        for index in 0..file.dlpi_phnum as usize {
            // SAFETY: the file has that many headers.
            let header = unsafe { &*file.dlpi_phdr.add(index) };
            let start = (file.dlpi_addr as usize).wrapping_add(header.p_vaddr as usize);
            let segment = Segment {
                file: search.file,
                image: file.dlpi_phdr as usize,
                kind: header.p_type,
                flags: header.p_flags,
                addresses: start..start.wrapping_add(header.p_memsz as usize),
            };
            if (search.wanted)(&segment) {
                search.found = Some(segment);
                return 1;
            }
        }
        search.file += 1;
        0
    }

    let mut search = Search { wanted, file: 0, found: None };
    // SAFETY: `visit` takes what is passed here, and keeps nothing.
    unsafe { libc::dl_iterate_phdr(Some(visit), (&raw mut search).cast()) };
    search.found
}

/// The code round `address`, if that is code of a loaded file.
pub fn code_at(address: usize) -> Option<Code> {
    let is_it = |segment: &Segment| {
        segment.kind == PT_LOAD && segment.flags & PF_X != 0 && segment.addresses.contains(&address)
    };
    let Segment { image, addresses, .. } = find(&is_it)?;
    Some(Code { image, addresses })
}

/// Whether the file that holds `address` was loaded after the one that holds `other`.
pub fn is_loaded_after(address: usize, other: usize) -> bool {
    let file = |address| find(&|segment| segment.kind == PT_LOAD && segment.addresses.contains(&address));
    file(address).zip(file(other)).is_some_and(|(one, other)| one.file > other.file)
}

/// Whether the program runs with no dynamic linker.
#[cfg(target_os = "linux")]
pub fn is_statically_linked() -> bool {
    // SAFETY: it only reads what the kernel gave the process.
    let kernel_loaded_none = unsafe { libc::getauxval(libc::AT_BASE) } == 0;
    // That is also so for a program that was started as the dynamic linker's argument.
    kernel_loaded_none && find(&|segment| segment.file == 0 && segment.kind == libc::PT_INTERP).is_none()
}
