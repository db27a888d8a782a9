//! Shows any value, by its type's facts.

use crate::call::Word;
use opencl_sys::facts::{Key, Type};
use opencl_sys::names;
use std::ffi::CStr;
use std::slice;

/// Of a list, and of a text.
const MOST_ELEMENTS: usize = 16;
const MOST_BYTES: usize = 400;

fn widen(word: Word, size: usize, is_signed: bool) -> i128 {
    let unused = Word::BITS - 8 * size.clamp(1, 8) as u32;
    if is_signed { ((word << unused) as i64 >> unused).into() } else { (word << unused >> unused).into() }
}

pub fn address(word: Word) -> String {
    if word == 0 { "null".into() } else { format!("{word:#x}") }
}

/// One that fits in a word.
pub unsafe fn value(ty: Type, word: Word) -> String {
    match ty {
        Type::Unsigned(size) => widen(word, size, false).to_string(),
        Type::Signed(size) => widen(word, size, true).to_string(),
        Type::Float(4) => f32::from_bits(word as u32).to_string(),
        Type::Float(8) => f64::from_bits(word).to_string(),
        Type::Named(names) => names.show(widen(word, names.size(), names.is_signed())).to_string(),
        Type::Version => names::Version(word as u32).to_string(),
        Type::Byte | Type::Char => format!("{word:#04x}"),
        Type::Text if word != 0 => text(CStr::from_ptr(word as _).to_bytes()),
        _ => address(word),
    }
}

/// In quotes, with line ends and quotes escaped.
pub fn text(bytes: &[u8]) -> String {
    let shown = format!("{:?}", String::from_utf8_lossy(&bytes[..bytes.len().min(MOST_BYTES)]));
    if bytes.len() > MOST_BYTES { format!("{shown}... ({} bytes)", bytes.len()) } else { shown }
}

pub unsafe fn word_at(at: *const u8, size: usize) -> Word {
    match size {
        1 => at.read().into(),
        2 => at.cast::<u16>().read_unaligned().into(),
        4 => at.cast::<u32>().read_unaligned().into(),
        8 => at.cast::<u64>().read_unaligned(),
        _ => 0,
    }
}

pub unsafe fn one(ty: Type, at: *const u8) -> String {
    let Type::Struct(structure) = ty else { return value(ty, word_at(at, ty.size())) };
    let fields = structure.fields.iter().map(|field| match (field.count, at.add(field.offset)) {
        (1, at) => format!("{}={}", field.name, one(field.ty, at)),
        (count, at) => format!("{}={}", field.name, many(field.ty, at, count)),
    });
    format!("{{{}}}", Vec::from_iter(fields).join(", "))
}

pub unsafe fn many(ty: Type, at: *const u8, count: usize) -> String {
    match ty {
        Type::Char => text(slice::from_raw_parts(at, count).split(|byte| *byte == 0).next().unwrap_or_default()),
        _ => list(count, |index| one(ty, at.add(index * ty.size()))),
    }
}

pub fn list(count: usize, element: impl Fn(usize) -> String) -> String {
    let rest = (count > MOST_ELEMENTS).then(|| format!("... ({count} in all)"));
    format!("[{}]", Vec::from_iter((0..count.min(MOST_ELEMENTS)).map(element).chain(rest)).join(", "))
}

/// As in `{CL_QUEUE_PROPERTIES: CL_QUEUE_PROFILING_ENABLE}`. It reads at most `room` elements.
pub unsafe fn properties(ty: Type, keys: &[Key], at: *const u8, room: usize) -> String {
    let mut words = (0..room.min(16 * MOST_ELEMENTS)).map(|index| word_at(at.add(index * ty.size()), ty.size()));
    let mut pairs = Vec::new();
    while let Some(key) = words.next().filter(|key| *key != 0) {
        let Some(known) = keys.iter().find(|known| known.key == key.into()) else {
            // How many values it has is unknown, and so is where the list ends.
            pairs.push(format!("{key:#x}: {} ...", words.next().map_or(String::new(), |word| format!("{word:#x}"))));
            break;
        };
        let shown = match known.end {
            Some(end) => {
                let run = Vec::from_iter(words.by_ref().take_while(|word| widen(*word, ty.size(), end < 0) != end));
                list(run.len(), |index| value(known.ty, run[index]))
            }
            None => words.next().map_or(String::new(), |word| value(known.ty, word)),
        };
        pairs.push(format!("{}: {shown}", known.name));
    }
    format!("{{{}}}", pairs.join(", "))
}
