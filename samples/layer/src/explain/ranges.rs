//! Reads, writes, copies, fills and maps that do not fit their objects.
//!
//! The rules go by the parameters' names, which are alike in all these functions.

use super::memory::{self, Memory};
use crate::call::Call;
use crate::driver::ask;
use crate::state::Session;
use opencl_sys::*;

pub unsafe fn explain(session: &Session, call: &Call, causes: &mut Vec<String>) {
    let region = call.read::<[usize; 3]>("region");
    if let Some(region) = region.filter(|region| region.contains(&0)) {
        return causes.push(format!("region is {region:?}, but an unused dimension takes 1, not 0"));
    }
    for prefix in ["", "src_", "dst_"] {
        for (noun, wants_image) in [("buffer", false), ("image", true)] {
            let name = format!("{prefix}{noun}");
            let Some(object) = call.get(&name).and_then(|handle| Memory::of(handle)) else { continue };
            let name = format!("{name} {:#x}", object.handle);
            causes.extend(match (object.is_image() == wants_image, wants_image) {
                (false, _) => Some(format!("{name} is a {}", names::cl_mem_object_type.show(object.kind))),
                (true, true) => in_image(call, prefix, &name, &object),
                (true, false) => in_buffer(call, prefix, &name, &object),
            });
            causes.extend(host_access(call, &name, &object));
        }
    }
    causes.extend(pattern(call).into_iter().chain(copy(call)));
    if let (Some(object), Some(address)) = (call.get("memobj"), call.get("mapped_ptr")) {
        if !session.mappings.has(object, address) {
            causes.push(format!("mapped_ptr {address:#x} is no current mapping of memobj {object:#x}"));
        }
    }
}

/// For the three functions that move a rectangle of a buffer.
pub unsafe fn rectangle_outside(call: &Call) -> Option<String> {
    call.read::<[usize; 3]>("region").filter(|region| !region.contains(&0))?;
    [("", "buffer"), ("src_", "src_buffer"), ("dst_", "dst_buffer")].into_iter().find_map(|(prefix, name)| {
        let buffer = Memory::of(call.get(name)?).filter(|it| it.kind == CL_MEM_OBJECT_BUFFER)?;
        in_buffer(call, prefix, &format!("{name} {:#x}", buffer.handle), &buffer)
    })
}

unsafe fn in_image(call: &Call, prefix: &str, name: &str, image: &Memory) -> Option<String> {
    let (origin, region) = (call.read::<[usize; 3]>(&format!("{prefix}origin"))?, call.read::<[usize; 3]>("region")?);
    let (extent @ [width, height, depth], end) =
        (image.extent(), [0, 1, 2].map(|at| origin[at] as u128 + region[at] as u128));
    end.iter().zip(extent).any(|(end, extent)| *end > extent as u128).then(|| {
        format!(
            "{prefix}origin {origin:?} and region {region:?} end at {end:?}, but {name} is {width} x {height} x {depth}"
        )
    })
}

unsafe fn in_buffer(call: &Call, prefix: &str, name: &str, buffer: &Memory) -> Option<String> {
    let (asked, start, end) = linear(call, prefix).or_else(|| rectangle(call, prefix))?;
    if start == end {
        return Some(format!("the size is 0, for {name}"));
    }
    (end > buffer.bytes as u128)
        .then(|| format!("{asked} are bytes {start}..{end}, but {name} has {} bytes", buffer.bytes))
}

/// The arguments that say which bytes are meant, and where those start and end.
type Span = (String, u128, u128);

unsafe fn linear(call: &Call, prefix: &str) -> Option<Span> {
    let span = |asked, offset: usize, size: u128| Some((asked, offset as u128, size.saturating_add(offset as u128)));
    if let Some(cl_buffer_region { origin, size }) = call.read("buffer_create_info") {
        return span(format!("origin {origin} and size {size}"), origin, size as u128);
    }
    let offset = call.get(&format!("{prefix}offset"))?;
    if let Some(size) = call.get("size") {
        return span(format!("{prefix}offset {offset} and size {size}"), offset, size as u128);
    }
    let region = call.read::<[usize; 3]>("region")?;
    let image = Memory::of(call.get("src_image").or(call.get("dst_image"))?).filter(Memory::is_image)?;
    let element = Memory::element_size(image.handle);
    let size = region.iter().fold(element as u128, |size, length| size.saturating_mul(*length as u128));
    span(format!("{prefix}offset {offset} and region {region:?} of {element}-byte pixels"), offset, size)
}

unsafe fn rectangle(call: &Call, prefix: &str) -> Option<Span> {
    let prefix = if prefix.is_empty() { "buffer_" } else { prefix };
    let (origin, region) = (call.read::<[usize; 3]>(&format!("{prefix}origin"))?, call.read::<[usize; 3]>("region")?);
    let pitch =
        |name, default| call.get(&format!("{prefix}{name}")).filter(|it| *it != 0).map_or(default, |it| it as u128);
    let row = pitch("row_pitch", region[0] as u128);
    let slice = pitch("slice_pitch", row * region[1] as u128);
    let byte = |[x, y, z]: [u128; 3]| z.saturating_mul(slice).saturating_add(y.saturating_mul(row)).saturating_add(x);
    let last = byte([0, 1, 2].map(|at| origin[at] as u128 + region[at] as u128 - 1));
    let asked = format!("{prefix}origin {origin:?} and region {region:?}, with pitches {row} and {slice},");
    Some((asked, byte(origin.map(|at| at as u128)), last.saturating_add(1)))
}

fn host_access(call: &Call, name: &str, object: &Memory) -> Option<String> {
    let map = call.get("map_flags").unwrap_or(0) as cl_map_flags;
    let reads = call.get("blocking_read").is_some() || map & CL_MAP_READ != 0;
    let writes = call.get("blocking_write").is_some() || map & !CL_MAP_READ != 0;
    let bans =
        [(reads, CL_MEM_HOST_WRITE_ONLY), (writes, CL_MEM_HOST_READ_ONLY), (reads || writes, CL_MEM_HOST_NO_ACCESS)];
    let (_, ban) = bans.into_iter().find(|(applies, ban)| *applies && object.flags & ban != 0)?;
    Some(format!("{name} was made with {}", names::cl_mem_flags.show(ban)))
}

fn pattern(call: &Call) -> Option<String> {
    let (pattern, offset, size) = (call.get("pattern_size")?, call.get("offset").unwrap_or(0), call.get("size")?);
    if !pattern.is_power_of_two() || pattern > 128 {
        return Some(format!("pattern_size {pattern} is no power of two up to 128"));
    }
    (offset % pattern != 0 || size % pattern != 0)
        .then(|| format!("offset {offset} and size {size} must be multiples of pattern_size {pattern}"))
}

unsafe fn copy(call: &Call) -> Option<String> {
    if call.status == CL_IMAGE_FORMAT_MISMATCH {
        let format = |name| {
            call.get(name).and_then(|image| ask!(clGetImageInfo(image, CL_IMAGE_FORMAT)).one()).map(memory::format)
        };
        return Some(format!("src_image is {}, but dst_image is {}", format("src_image")?, format("dst_image")?));
    }
    let [from, to] = ["src_", "dst_"].map(|prefix| linear(call, prefix).or_else(|| rectangle(call, prefix)));
    let ((_, from, from_end), (_, to, to_end)) = (from?, to?);
    (call.status == CL_MEM_COPY_OVERLAP && call.get("src_buffer").is_some())
        .then(|| format!("the source's bytes {from}..{from_end} overlap the destination's {to}..{to_end}"))
}
