//! Buffers, images and allocations that cannot be made.

use super::memory::{self, Memory};
use crate::call::{Call, Handle};
use crate::driver::{self, ask, next};
use crate::function::Duty;
use opencl_sys::facts::{Object, Type};
use opencl_sys::*;

const HOST_POINTER: cl_mem_flags = CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR;

/// At most one flag of each set may be given.
const EXCLUSIVE: [cl_mem_flags; 4] = [
    CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY,
    CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS,
    CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR,
    HOST_POINTER,
];

pub unsafe fn explain(call: &Call, causes: &mut Vec<String>) {
    if !matches!(call.function.facts.result, Type::Handle(Object::Memory)) && call.function.duty != Duty::Allocates {
        return;
    }
    let flags = call.position("flags").map_or(0, |index| call.arguments[index]);
    let show = |flags| names::cl_mem_flags.show(flags);
    let clashes = EXCLUSIVE.iter().map(|set| flags & set).filter(|given| given.count_ones() > 1);
    causes.extend(clashes.map(|given| format!("the flags {} exclude each other", show(given))));
    causes.extend(match (call.get("host_ptr"), flags & HOST_POINTER) {
        (Some(0), wanted @ 1..) => Some(format!("host_ptr is null, but the flags have {}", show(wanted))),
        (Some(address @ 1..), 0) => Some(format!(
            "host_ptr is {address:#x}, but the flags, {}, have neither CL_MEM_USE_HOST_PTR nor CL_MEM_COPY_HOST_PTR",
            show(flags)
        )),
        _ => None,
    });
    if let Some(parent) = call.get("buffer").and_then(|buffer| Memory::of(buffer)) {
        causes.extend(sub_buffer(call, flags, &parent));
    }
    if let Some(context) = call.get("context") {
        let devices = driver::devices_of(context);
        causes.extend(call.get("size").and_then(|size| too_large(size, &devices)));
        image(call, context, &devices, flags, causes);
    }
}

/// The highest that any of the devices gives.
unsafe fn limit<T: Default + Ord>(devices: &[Handle], query: cl_device_info) -> Option<T> {
    devices.iter().filter_map(|device| ask!(clGetDeviceInfo(*device, query)).one()).max()
}

unsafe fn too_large(size: usize, devices: &[Handle]) -> Option<String> {
    if size == 0 {
        return Some("size is 0".into());
    }
    let limit = limit::<cl_ulong>(devices, CL_DEVICE_MAX_MEM_ALLOC_SIZE).filter(|limit| size as cl_ulong > *limit)?;
    Some(format!("size {size} is over CL_DEVICE_MAX_MEM_ALLOC_SIZE, {limit}"))
}

unsafe fn sub_buffer(call: &Call, flags: cl_mem_flags, parent: &Memory) -> Option<String> {
    if call.status == CL_MISALIGNED_SUB_BUFFER_OFFSET {
        let devices = driver::devices_of(ask!(clGetMemObjectInfo(parent.handle, CL_MEM_CONTEXT)).one()?);
        let bytes = limit::<cl_uint>(&devices, CL_DEVICE_MEM_BASE_ADDR_ALIGN)? / 8;
        let origin = call.read::<cl_buffer_region>("buffer_create_info")?.origin;
        return Some(format!("origin {origin} is no multiple of CL_DEVICE_MEM_BASE_ADDR_ALIGN, {bytes} bytes"));
    }
    let inherited = flags & (HOST_POINTER | CL_MEM_ALLOC_HOST_PTR);
    if inherited != 0 {
        return Some(format!("a sub-buffer cannot be given {}", names::cl_mem_flags.show(inherited)));
    }
    let [device, host, ..] = EXCLUSIVE;
    let widens = |set| {
        let (own, parents) = (flags & set, parent.flags & set & !CL_MEM_READ_WRITE);
        own != 0 && parents != 0 && own != parents && own != CL_MEM_HOST_NO_ACCESS
    };
    let set = [device, host].into_iter().find(|set| widens(*set))?;
    let [own, parents] = [flags, parent.flags].map(|flags| names::cl_mem_flags.show(flags & set));
    Some(format!("{own} contradicts {parents} of buffer {:#x}", parent.handle))
}

unsafe fn image(call: &Call, context: Handle, devices: &[Handle], flags: cl_mem_flags, causes: &mut Vec<String>) {
    let Some(format) = call.read::<cl_image_format>("image_format") else { return };
    let description = call.read("image_desc").unwrap_or_else(|| cl_image_desc {
        image_type: if call.get("image_depth").is_some() { CL_MEM_OBJECT_IMAGE3D } else { CL_MEM_OBJECT_IMAGE2D },
        image_width: call.get("image_width").unwrap_or(0),
        image_height: call.get("image_height").unwrap_or(0),
        image_depth: call.get("image_depth").unwrap_or(0),
        ..Default::default()
    });
    let cl_image_desc { image_type, image_width, image_height, image_depth, image_array_size, .. } = description;
    let [width, height] = [("width", image_width), ("height", image_height)];
    let (wide, high) = ((width, CL_DEVICE_IMAGE2D_MAX_WIDTH), (height, CL_DEVICE_IMAGE2D_MAX_HEIGHT));
    let layers = (("array_size", image_array_size), CL_DEVICE_IMAGE_MAX_ARRAY_SIZE);
    let sides = match image_type {
        CL_MEM_OBJECT_IMAGE1D => vec![wide],
        CL_MEM_OBJECT_IMAGE1D_BUFFER => vec![(width, CL_DEVICE_IMAGE_MAX_BUFFER_SIZE)],
        CL_MEM_OBJECT_IMAGE1D_ARRAY => vec![wide, layers],
        CL_MEM_OBJECT_IMAGE2D => vec![wide, high],
        CL_MEM_OBJECT_IMAGE2D_ARRAY => vec![wide, high, layers],
        CL_MEM_OBJECT_IMAGE3D => vec![
            (width, CL_DEVICE_IMAGE3D_MAX_WIDTH),
            (height, CL_DEVICE_IMAGE3D_MAX_HEIGHT),
            (("depth", image_depth), CL_DEVICE_IMAGE3D_MAX_DEPTH),
        ],
        _ => return causes.push(format!("image_type {} is no image", names::cl_mem_object_type.show(image_type))),
    };
    for ((side, size), query) in sides {
        if let Some(limit) = limit::<usize>(devices, query).filter(|limit| !(1..=*limit).contains(&size)) {
            causes.push(format!("image_{side} {size} is not from 1 to {}, {limit}", names::cl_device_info.show(query)));
        }
    }
    let access = Some(flags & EXCLUSIVE[0]).filter(|access| access.count_ones() == 1).unwrap_or(CL_MEM_READ_WRITE);
    let supported: Vec<cl_image_format> = driver::listed(|room, target, count| {
        next!(clGetSupportedImageFormats(context, access, image_type, room, target, count))
    });
    let same_order = supported.iter().filter(|it| it.image_channel_order == format.image_channel_order);
    let types = Vec::from_iter(same_order.map(|it| it.image_channel_data_type));
    if !types.contains(&format.image_channel_data_type) {
        let types = Vec::from_iter(types.into_iter().map(|it| names::cl_channel_type.show(it).to_string()));
        causes.push(format!(
            "{} is not supported for a {} {}; that order comes with {}",
            memory::format(format),
            names::cl_mem_flags.show(access),
            names::cl_mem_object_type.show(image_type),
            if types.is_empty() { "no type".into() } else { types.join(", ") }
        ));
    }
}
