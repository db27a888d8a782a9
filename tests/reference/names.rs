//! Values by name.

use opencl_sys::{names, *};

#[test]
fn values_show_by_name_and_the_rest_as_numbers() {
    let shown = [
        (names::cl_device_type.show(2), "CL_DEVICE_TYPE_CPU"),
        (names::cl_device_type.show(3), "CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU"),
        (names::cl_device_type.show(CL_DEVICE_TYPE_ALL), "CL_DEVICE_TYPE_ALL"),
        (names::cl_channel_order.show(4277), "CL_RGBA"),
        (names::cl_channel_type.show(4306), "CL_UNORM_INT8"),
        (names::cl_channel_type.show(3), "0x3"),
        (names::cl_mem_flags.show(0), "0"),
        (names::cl_mem_flags.show(1 << 63 | CL_MEM_READ_ONLY), "CL_MEM_READ_ONLY | 0x8000000000000000"),
        (names::cl_bool.show(CL_BLOCKING), "CL_TRUE"),
        (names::cl_device_info.show(CL_DEVICE_UUID_KHR), "CL_DEVICE_UUID"),
        (names::cl_device_info.show(0x4008), "CL_DEVICE_PCI_BUS_ID_NV"),
        (names::cl_build_status.show(-2), "CL_BUILD_ERROR"),
        (names::status.show(0), "CL_SUCCESS"),
        (names::status.show(-9999), "-9999"),
        (names::execution_status.show(0), "CL_COMPLETE"),
        (names::execution_status.show(-5), "CL_OUT_OF_RESOURCES"),
    ];
    for (value, text) in shown {
        assert_eq!(value.to_string(), text);
    }
}

#[test]
fn a_width_applies_to_the_whole_text() {
    assert_eq!(format!("{:>9}|{:<6}|", names::cl_bool.show(1), names::cl_bool.show(7)), "  CL_TRUE|0x7   |");
    assert_eq!(format!("{:38}|", names::cl_mem_flags.show(5)), "CL_MEM_READ_WRITE | CL_MEM_READ_ONLY  |");
    assert_eq!(format!("{:*^9}", names::Version(CL_MAKE_VERSION(3, 0, 0))), "**3.0.0**");
}

#[test]
fn the_text_of_any_bits_reads_back_as_those_bits() {
    let mut random = fastrand::Rng::with_seed(12);
    for set in names::ALL.iter().filter(|set| set.is_bit_field()) {
        assert_eq!(names::of_type(set.c_type()), Some(*set));
        let part = |part: &str| match set.values().iter().find(|(_, name)| *name == part) {
            Some((value, _)) => *value as u64,
            None => u64::from_str_radix(part.trim_start_matches("0x"), 16).unwrap(),
        };
        for _ in 0..200 {
            let bits = random.u64(..) >> random.u32(..64);
            let text = set.show(bits).to_string();
            assert_eq!(text.split(" | ").map(part).sum::<u64>(), bits, "{set:?}: {text}");
        }
    }
}
