//! What the driver says of a buffer or an image.

use crate::call::Handle;
use crate::driver::ask;
use opencl_sys::*;

pub struct Memory {
    pub handle: Handle,
    pub kind: cl_mem_object_type,
    pub flags: cl_mem_flags,
    pub bytes: usize,
}

impl Memory {
    pub unsafe fn of(handle: Handle) -> Option<Self> {
        let kind = ask!(clGetMemObjectInfo(handle, CL_MEM_TYPE)).one()?;
        let flags = ask!(clGetMemObjectInfo(handle, CL_MEM_FLAGS)).one()?;
        Some(Self { handle, kind, flags, bytes: ask!(clGetMemObjectInfo(handle, CL_MEM_SIZE)).one()? })
    }

    pub fn is_image(&self) -> bool {
        !matches!(self.kind, CL_MEM_OBJECT_BUFFER | CL_MEM_OBJECT_PIPE)
    }

    pub unsafe fn element_size(image: Handle) -> usize {
        ask!(clGetImageInfo(image, CL_IMAGE_ELEMENT_SIZE)).one().unwrap_or(0)
    }

    /// An image's size, along the axes of an origin or a region.
    pub unsafe fn extent(&self) -> [usize; 3] {
        let size = |query: cl_image_info| ask!(clGetImageInfo(self.handle, query)).one().unwrap_or(0);
        let width = size(CL_IMAGE_WIDTH);
        match self.kind {
            CL_MEM_OBJECT_IMAGE1D_ARRAY => [width, size(CL_IMAGE_ARRAY_SIZE), 1],
            CL_MEM_OBJECT_IMAGE2D => [width, size(CL_IMAGE_HEIGHT), 1],
            CL_MEM_OBJECT_IMAGE2D_ARRAY => [width, size(CL_IMAGE_HEIGHT), size(CL_IMAGE_ARRAY_SIZE)],
            CL_MEM_OBJECT_IMAGE3D => [width, size(CL_IMAGE_HEIGHT), size(CL_IMAGE_DEPTH)],
            _ => [width, 1, 1],
        }
    }
}

/// As in `CL_RGBA with CL_FLOAT`.
pub fn format(format: cl_image_format) -> String {
    let order = names::cl_channel_order.show(format.image_channel_order);
    format!("{order} with {}", names::cl_channel_type.show(format.image_channel_data_type))
}
