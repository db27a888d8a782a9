//! Made-up answers of every size, read as each kind of type.

use super::answer::{Fault, Read};
use super::meaning;
use crate::c::*;
use crate::names;

/// What `T` makes of a driver that has these bytes to give.
fn read<T: Read>(answer: &[u8]) -> Result<T, Fault> {
    let driver = |_: cl_uint, room: usize, value: *mut c_void, size: *mut usize| {
        if !value.is_null() && room < answer.len() {
            return CL_INVALID_VALUE;
        }
        // SAFETY: a reader passes null or room for what it asks.
        unsafe {
            if !value.is_null() {
                value.cast::<u8>().copy_from(answer.as_ptr(), answer.len());
            }
            if !size.is_null() {
                size.write(answer.len());
            }
        }
        CL_SUCCESS
    };
    T::read(driver, 0, None)
}

fn answers() -> impl Iterator<Item = Vec<u8>> {
    let mut random = fastrand::Rng::with_seed(4);
    let bytes = [0, 0, b'a', b'z', 0xC3, 0xA9, 0xFF];
    (0..2000).map(move |_| {
        let length = random.usize(0..40);
        (0..length).filter_map(|_| random.choice(bytes)).collect()
    })
}

#[test]
fn an_array_is_read_only_from_its_own_size() {
    for answer in answers() {
        let whole = <[u8; 16]>::try_from(answer.as_slice()).ok();
        assert_eq!(read::<[u8; 16]>(&answer).ok(), whole);
    }
}

#[test]
fn a_list_is_all_of_the_answer_or_an_error() {
    for answer in answers() {
        let list = read::<Vec<u32>>(&answer).ok();
        let bytes = list.map(|list| list.into_iter().flat_map(u32::to_ne_bytes).collect());
        assert_eq!(bytes, (answer.len() % 4 == 0).then_some(answer));
    }
}

#[test]
fn a_string_keeps_every_letter_and_no_nul() {
    let letters = |bytes: &[u8]| -> Vec<u8> { bytes.iter().copied().filter(u8::is_ascii_alphabetic).collect() };
    for answer in answers() {
        let text = read::<String>(&answer).ok().unwrap();
        assert_eq!(letters(text.as_bytes()), letters(&answer));
        assert!(!text.contains('\0') && !text.ends_with(' '), "{text:?}");
    }
}

/// No runtime that the tests use has queue families.
#[test]
fn a_list_of_a_vendors_structures_is_read_and_shown_field_by_field() {
    let family = |count: u32, name: &[u8]| {
        let bits = [CL_QUEUE_PROFILING_ENABLE, CL_QUEUE_CAPABILITY_MARKER_INTEL | 1 << 40].map(u64::to_ne_bytes);
        let mut bytes = [bits.as_flattened(), &count.to_ne_bytes(), name].concat();
        bytes.resize(size_of::<cl_queue_family_properties_intel>(), 0);
        bytes
    };
    let answer = [family(4, b"ccs"), family(1, b"bcs")].concat();
    let families = read::<Vec<cl_queue_family_properties_intel>>(&answer).ok().unwrap();
    assert_eq!(Vec::from_iter(families.iter().map(|family| family.count)), [4, 1]);

    let (value, query) = (families.into_value().unwrap(), CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL);
    let bits = "properties=CL_QUEUE_PROFILING_ENABLE capabilities=CL_QUEUE_CAPABILITY_MARKER_INTEL | 0x10000000000";
    let shown = meaning::of_answer(value, &names::cl_device_info, query).to_string();
    assert_eq!(shown, format!("{bits} count=4 name=ccs {bits} count=1 name=bcs"));
}
