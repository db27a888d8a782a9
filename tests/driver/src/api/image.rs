//! 2D and 3D images.

use super::{Context, MAX_IMAGE_SIDE, Memory, operands};
use crate::arguments::{Properties, store_list};
use crate::prelude::*;
use crate::schedule::{Events, enqueue};

/// The channel orders, with their numbers of channels.
const ORDERS: [(cl_channel_order, usize); 4] = [(CL_R, 1), (CL_RG, 2), (CL_RGBA, 4), (CL_BGRA, 4)];
/// The channel types, with their sizes.
const TYPES: [(cl_channel_type, usize); 5] =
    [(CL_UNORM_INT8, 1), (CL_UNSIGNED_INT8, 1), (CL_UNSIGNED_INT16, 2), (CL_UNSIGNED_INT32, 4), (CL_FLOAT, 4)];

pub struct Image {
    pub kind: cl_mem_object_type,
    format: cl_image_format,
    /// A 2D image has a depth of 1.
    extent: [usize; 3],
    pitches: Pitches,
}

/// The bytes from one pixel, one row and one slice to the next.
#[derive(Clone, Copy)]
struct Pitches([usize; 3]);

impl Pitches {
    /// A pitch of 0 means no padding.
    fn new(pixel: usize, row: usize, slice: usize, [width, height, _]: [usize; 3]) -> Option<Self> {
        let at_least = |pitch, least| {
            if pitch == 0 { Some(least) } else { (pitch >= least).then_some(pitch) }
        };
        let row = at_least(row, pixel * width)?;
        Some(Self([pixel, row, at_least(slice, row.checked_mul(height)?)?]))
    }

    fn offset(self, place: [usize; 3]) -> usize {
        self.0.iter().zip(place).map(|(pitch, index)| pitch * index).sum()
    }
}

fn pixel_size(format: cl_image_format) -> Result<usize> {
    let is_named = (CL_R..=CL_ABGR).contains(&format.image_channel_order)
        && (CL_SNORM_INT8..=CL_UNORM_INT_101010_2).contains(&format.image_channel_data_type);
    ensure(is_named, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR)?;
    let find = |table: &[(cl_uint, usize)], wanted| {
        let found = table.iter().find(|(name, _)| *name == wanted);
        found.map(|(_, size)| *size).ok_or(CL_IMAGE_FORMAT_NOT_SUPPORTED)
    };
    Ok(find(&ORDERS, format.image_channel_order)? * find(&TYPES, format.image_channel_data_type)?)
}

pub unsafe fn clCreateImageWithProperties(
    context: cl_context,
    properties: *const cl_mem_properties,
    flags: cl_mem_flags,
    format: *const cl_image_format,
    description: *const cl_image_desc,
    host: *mut c_void,
) -> Result<cl_mem> {
    let context = Object::<Context>::get(context)?;
    let format = *format.as_ref().ok_or(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR)?;
    let pixel = pixel_size(format)?;
    let description = description.as_ref().ok_or(CL_INVALID_IMAGE_DESCRIPTOR)?;
    let (kind, row) = (description.image_type, description.image_row_pitch);
    let (depth, slice) = match kind {
        CL_MEM_OBJECT_IMAGE2D => (1, 0),
        CL_MEM_OBJECT_IMAGE3D => (description.image_depth, description.image_slice_pitch),
        CL_MEM_OBJECT_IMAGE2D_ARRAY..=CL_MEM_OBJECT_IMAGE1D_BUFFER => {
            return Err(CL_IMAGE_FORMAT_NOT_SUPPORTED);
        }
        _ => return Err(CL_INVALID_IMAGE_DESCRIPTOR),
    };
    let extent = [description.image_width, description.image_height, depth];
    let is_plain = description.num_mip_levels == 0 && description.num_samples == 0 && description.buffer.is_null();
    let pitches_apply = row % pixel == 0 && (!host.is_null() || (row, slice) == (0, 0));
    ensure(is_plain && pitches_apply && !extent.contains(&0), CL_INVALID_IMAGE_DESCRIPTOR)?;
    ensure(extent.iter().all(|side| *side <= MAX_IMAGE_SIDE), CL_INVALID_IMAGE_SIZE)?;
    let pitches = Pitches::new(pixel, row, slice, extent).ok_or(CL_INVALID_IMAGE_DESCRIPTOR)?;
    let mut memory = match Memory::new(flags, pitches.0[2].saturating_mul(depth), host) {
        Err(CL_INVALID_BUFFER_SIZE) => Err(CL_INVALID_IMAGE_SIZE),
        other => other,
    }?;
    memory.properties = Properties::read(properties, &[], CL_INVALID_PROPERTY)?;
    memory.image = Some(Image { kind, format, extent, pitches });
    Ok(Object::in_context(&context, memory).into_handle())
}

pub unsafe fn clCreateImage(
    context: cl_context,
    flags: cl_mem_flags,
    format: *const cl_image_format,
    description: *const cl_image_desc,
    host: *mut c_void,
) -> Result<cl_mem> {
    clCreateImageWithProperties(context, ptr::null(), flags, format, description, host)
}

pub unsafe fn clCreateImage2D(
    context: cl_context,
    flags: cl_mem_flags,
    format: *const cl_image_format,
    width: usize,
    height: usize,
    row_pitch: usize,
    host: *mut c_void,
) -> Result<cl_mem> {
    let description = describe(CL_MEM_OBJECT_IMAGE2D, [width, height, 1], row_pitch, 0);
    clCreateImage(context, flags, format, &description, host).map_err(status_before_1_2)
}

pub unsafe fn clCreateImage3D(
    context: cl_context,
    flags: cl_mem_flags,
    format: *const cl_image_format,
    width: usize,
    height: usize,
    depth: usize,
    row_pitch: usize,
    slice_pitch: usize,
    host: *mut c_void,
) -> Result<cl_mem> {
    ensure(depth > 1, CL_INVALID_IMAGE_SIZE)?;
    let description = describe(CL_MEM_OBJECT_IMAGE3D, [width, height, depth], row_pitch, slice_pitch);
    clCreateImage(context, flags, format, &description, host).map_err(status_before_1_2)
}

fn describe(
    image_type: cl_mem_object_type,
    extent: [usize; 3],
    image_row_pitch: usize,
    image_slice_pitch: usize,
) -> cl_image_desc {
    let [image_width, image_height, image_depth] = extent;
    cl_image_desc {
        image_type,
        image_width,
        image_height,
        image_depth,
        image_row_pitch,
        image_slice_pitch,
        ..cl_image_desc::default()
    }
}

fn status_before_1_2(status: cl_int) -> cl_int {
    if status == CL_INVALID_IMAGE_DESCRIPTOR { CL_INVALID_IMAGE_SIZE } else { status }
}

pub unsafe fn clGetSupportedImageFormats(
    context: cl_context,
    _: cl_mem_flags,
    kind: cl_mem_object_type,
    room: cl_uint,
    target: *mut cl_image_format,
    count: *mut cl_uint,
) -> Result {
    Object::<Context>::get(context)?;
    let mut formats = Vec::new();
    if matches!(kind, CL_MEM_OBJECT_IMAGE2D | CL_MEM_OBJECT_IMAGE3D) {
        for (image_channel_order, _) in ORDERS {
            formats.extend(
                TYPES.map(|(image_channel_data_type, _)| cl_image_format {
                    image_channel_order,
                    image_channel_data_type,
                }),
            );
        }
    }
    store_list(&formats, room, target, count)
}

pub unsafe fn clGetImageInfo(memory: cl_mem, query: cl_image_info) -> Result<Answer> {
    let memory = Object::<Memory>::get(memory)?;
    let image = memory.image.as_ref().ok_or(CL_INVALID_MEM_OBJECT)?;
    let ([pixel, row, slice], [width, height, depth]) = (image.pitches.0, image.extent);
    let is_3d = image.kind == CL_MEM_OBJECT_IMAGE3D;
    Ok(match query {
        CL_IMAGE_FORMAT => one(image.format),
        CL_IMAGE_ELEMENT_SIZE => one(pixel),
        CL_IMAGE_ROW_PITCH => one(row),
        CL_IMAGE_SLICE_PITCH if is_3d => one(slice),
        CL_IMAGE_WIDTH => one(width),
        CL_IMAGE_HEIGHT => one(height),
        CL_IMAGE_DEPTH if is_3d => one(depth),
        CL_IMAGE_SLICE_PITCH | CL_IMAGE_DEPTH | CL_IMAGE_ARRAY_SIZE => one::<usize>(0),
        CL_IMAGE_BUFFER => one::<cl_mem>(ptr::null_mut()),
        CL_IMAGE_NUM_MIP_LEVELS | CL_IMAGE_NUM_SAMPLES => one::<cl_uint>(0),
        _ => return Err(CL_INVALID_VALUE),
    })
}

/// Defines the read or the write, which differ in which way each row is copied.
macro_rules! transfer {
    ($name:ident, $command:ident, $host:ty, $copy:ident) => {
        pub unsafe fn $name(
            queue: cl_command_queue,
            memory: cl_mem,
            blocking: cl_bool,
            origin: *const usize,
            region: *const usize,
            row_pitch: usize,
            slice_pitch: usize,
            host: $host,
            events: Events,
        ) -> Result {
            let (queue, memory) = operands(queue, memory)?;
            ensure(!host.is_null(), CL_INVALID_VALUE)?;
            let (length, rows) = rows(&memory, origin, region, row_pitch, slice_pitch)?;
            enqueue(&queue, $command, blocking, events, move || {
                for (in_image, in_host) in rows {
                    memory.start.add(in_image).$copy(host.byte_add(in_host).cast(), length);
                }
            })
        }
    };
}
transfer!(clEnqueueReadImage, CL_COMMAND_READ_IMAGE, *mut c_void, copy_to);
transfer!(clEnqueueWriteImage, CL_COMMAND_WRITE_IMAGE, *const c_void, copy_from);

/// The length of a region's rows, and where each starts in the image and in the host's memory.
unsafe fn rows(
    memory: &Memory,
    origin: *const usize,
    region: *const usize,
    row_pitch: usize,
    slice_pitch: usize,
) -> Result<(usize, Vec<(usize, usize)>)> {
    let image = memory.image.as_ref().ok_or(CL_INVALID_MEM_OBJECT)?;
    let triple = |values: *const usize| values.cast::<[usize; 3]>().as_ref().copied().ok_or(CL_INVALID_VALUE);
    let (origin, region) = (triple(origin)?, triple(region)?);
    let fits = |axis: usize| region[axis] > 0 && origin[axis].saturating_add(region[axis]) <= image.extent[axis];
    ensure((0..3).all(fits), CL_INVALID_VALUE)?;
    let pixel = image.pitches.0[0];
    let host = Pitches::new(pixel, row_pitch, slice_pitch, region).ok_or(CL_INVALID_VALUE)?;
    let places = (0..region[2]).flat_map(|z| (0..region[1]).map(move |y| [0, y, z]));
    let first = image.pitches.offset(origin);
    let starts = places.map(|place| (first + image.pitches.offset(place), host.offset(place)));
    Ok((pixel * region[0], starts.collect()))
}
