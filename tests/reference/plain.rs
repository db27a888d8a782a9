//! The traits of structures and vectors.

use std::collections::HashSet;

use opencl_sys::*;

#[test]
fn structures_can_be_compared_and_hashed() {
    let format = |image_channel_order| cl_image_format { image_channel_order, image_channel_data_type: CL_FLOAT };
    let formats = HashSet::from([format(CL_R), format(CL_RGBA), format(CL_R)]);
    assert_eq!(formats.len(), 2);
    assert_ne!(cl_image_desc { image_width: 1, ..Default::default() }, cl_image_desc::default());
}

#[test]
fn vectors_are_their_arrays() {
    let mut vector = cl_int3::from([1, 2, 3]);
    vector[1] = 7;
    assert_eq!((vector[1], <[i32; 3]>::from(vector), <[i32; 4]>::from(vector)), (7, [1, 7, 3], [1, 7, 3, 0]));
    assert_eq!(bytemuck::cast_slice::<cl_int4, i32>(&[vector, [4, 5, 6, 7].into()]), [1, 7, 3, 0, 4, 5, 6, 7]);
}

/// AMD's own header has a union of six `cl_uint` with these bytes.
#[test]
fn amds_topology_has_the_address_in_its_last_bytes() {
    let mut bytes = [0_u8; 24];
    bytes[21..].copy_from_slice(&[3, 2, 1]);
    let topology: cl_amd_device_topology = bytemuck::pod_read_unaligned(&bytes);
    assert_eq!((topology.bus, topology.device, topology.function), (3, 2, 1));
}
