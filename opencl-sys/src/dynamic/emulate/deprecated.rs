//! What OpenCL 1.2 deprecated, through its replacement and with the old function's error codes.
//! What fails that way goes to the driver's own entry point, which may be less strict.

use core::{ptr, slice};

use super::own::own_last;
use crate::c::*;
use crate::dynamic::failure::fail;
use crate::dynamic::function::Function;
use crate::dynamic::platform::Platform;
use crate::dynamic::subject::Subject;
use crate::dynamic::table::functions::*;
use crate::dynamic::{platforms, routes};

pub unsafe extern "system" fn create_image_2d(
    context: cl_context,
    flags: cl_mem_flags,
    format: *const cl_image_format,
    image_width: usize,
    image_height: usize,
    image_row_pitch: usize,
    host_ptr: *mut c_void,
    errcode_ret: *mut cl_int,
) -> cl_mem {
    let image_type = CL_MEM_OBJECT_IMAGE2D;
    let shape = cl_image_desc { image_type, image_width, image_height, image_row_pitch, ..Default::default() };
    // SAFETY: the caller's arguments.
    unsafe {
        own_last!(
            create_image(context, flags, format, &shape, host_ptr, errcode_ret),
            clCreateImage2D(context, flags, format, image_width, image_height, image_row_pitch, host_ptr, errcode_ret)
        )
    }
}

pub unsafe extern "system" fn create_image_3d(
    context: cl_context,
    flags: cl_mem_flags,
    format: *const cl_image_format,
    image_width: usize,
    image_height: usize,
    image_depth: usize,
    image_row_pitch: usize,
    image_slice_pitch: usize,
    host_ptr: *mut c_void,
    errcode_ret: *mut cl_int,
) -> cl_mem {
    let shape = cl_image_desc {
        image_type: CL_MEM_OBJECT_IMAGE3D,
        image_width,
        image_height,
        image_depth,
        image_row_pitch,
        image_slice_pitch,
        ..Default::default()
    };
    // SAFETY: the caller's arguments.
    unsafe {
        let (width, height, depth, row, slice) =
            (image_width, image_height, image_depth, image_row_pitch, image_slice_pitch);
        own_last!(
            create_image(context, flags, format, &shape, host_ptr, errcode_ret),
            clCreateImage3D(context, flags, format, width, height, depth, row, slice, host_ptr, errcode_ret)
        )
    }
}

unsafe fn create_image(
    context: cl_context,
    flags: cl_mem_flags,
    format: *const cl_image_format,
    shape: &cl_image_desc,
    host_ptr: *mut c_void,
    errcode_ret: *mut cl_int,
) -> cl_mem {
    // The replacement takes a depth of 1; the old function did not.
    let flat = shape.image_type == CL_MEM_OBJECT_IMAGE3D && shape.image_depth < 2;
    let stray_pitch = host_ptr.is_null() && (shape.image_row_pitch | shape.image_slice_pitch) != 0;
    // SAFETY: the caller's arguments.
    unsafe {
        if format.is_null() {
            return fail(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, errcode_ret);
        }
        if flat || stray_pitch || shape.image_width == 0 || shape.image_height == 0 {
            return fail(CL_INVALID_IMAGE_SIZE, errcode_ret);
        }
        let image = clCreateImage(context, flags, format, shape, host_ptr, errcode_ret);
        if !errcode_ret.is_null() && *errcode_ret == CL_INVALID_IMAGE_DESCRIPTOR {
            *errcode_ret = CL_INVALID_IMAGE_SIZE;
        }
        image
    }
}

pub unsafe extern "system" fn marker(queue: cl_command_queue, event: *mut cl_event) -> cl_int {
    // SAFETY: the caller's arguments.
    unsafe {
        own_last!(
            if event.is_null() { CL_INVALID_VALUE } else { clEnqueueMarkerWithWaitList(queue, 0, ptr::null(), event) },
            clEnqueueMarker(queue, event)
        )
    }
}

pub unsafe extern "system" fn barrier(queue: cl_command_queue) -> cl_int {
    // SAFETY: the caller's argument.
    unsafe { own_last!(clEnqueueBarrierWithWaitList(queue, 0, ptr::null(), ptr::null_mut()), clEnqueueBarrier(queue)) }
}

/// The driver's own may exit, so it gets only an empty list, which some OpenCL 1.2 drivers accept.
pub unsafe extern "system" fn wait_for_events(
    queue: cl_command_queue,
    count: cl_uint,
    events: *const cl_event,
) -> cl_int {
    // SAFETY: the caller's arguments.
    unsafe {
        let is_1_2 = |platform: &Platform| !platform.driver().states(Function::clCreateCommandQueueWithProperties);
        if count == 0 && Subject::of(queue).platform().is_ok_and(is_1_2) {
            return own_last!(CL_INVALID_VALUE, clEnqueueWaitForEvents(queue, count, events));
        }
    }
    if count == 0 || events.is_null() {
        return CL_INVALID_VALUE;
    }
    // SAFETY: the list has `count` events.
    if unsafe { slice::from_raw_parts(events, count as usize) }.contains(&ptr::null_mut()) {
        return CL_INVALID_EVENT;
    }
    // SAFETY: the caller's arguments.
    match unsafe { clEnqueueBarrierWithWaitList(queue, count, events, ptr::null_mut()) } {
        CL_INVALID_EVENT_WAIT_LIST => CL_INVALID_EVENT,
        status => status,
    }
}

/// Only a hint, which cannot fail.
pub unsafe extern "system" fn unload_compiler() -> cl_int {
    for platform in platforms::all() {
        if routes::is_stated(Function::clUnloadPlatformCompiler, platform) {
            // SAFETY: one of the library's platforms.
            unsafe { clUnloadPlatformCompiler(platform.id) };
        }
    }
    CL_SUCCESS
}

const GL_TEXTURE_2D: cl_GLenum = 0x0DE1;
const GL_TEXTURE_3D: cl_GLenum = 0x806F;
const GL_TEXTURE_RECTANGLE: cl_GLenum = 0x84F5;
const GL_FIRST_CUBE_FACE: cl_GLenum = 0x8515;
const GL_LAST_CUBE_FACE: cl_GLenum = 0x851A;

/// The replacement takes any kind of texture; each old function took its own kinds only.
macro_rules! gl_texture {
    ($name:ident, $old:ident, $targets:pat) => {
        pub unsafe extern "system" fn $name(
            context: cl_context,
            flags: cl_mem_flags,
            target: cl_GLenum,
            level: cl_GLint,
            texture: cl_GLuint,
            errcode_ret: *mut cl_int,
        ) -> cl_mem {
            // SAFETY: the caller's arguments.
            unsafe {
                let emulated = match target {
                    $targets => clCreateFromGLTexture(context, flags, target, level, texture, errcode_ret),
                    _ => fail(CL_INVALID_VALUE, errcode_ret),
                };
                own_last!(emulated, $old(context, flags, target, level, texture, errcode_ret))
            }
        }
    };
}
gl_texture!(
    gl_texture_2d,
    clCreateFromGLTexture2D,
    GL_TEXTURE_2D | GL_TEXTURE_RECTANGLE | GL_FIRST_CUBE_FACE..=GL_LAST_CUBE_FACE
);
gl_texture!(gl_texture_3d, clCreateFromGLTexture3D, GL_TEXTURE_3D);
