//! `cl_khr_gl_sharing`, as far as it goes without an OpenGL implementation behind it.

use super::{Context, Platform, context_properties, device_handles, devices_of_type, named_platform};
use crate::arguments::Properties;
use crate::prelude::*;

pub(super) const GL_PROPERTIES: [cl_context_properties; 5] =
    [CL_GL_CONTEXT_KHR, CL_EGL_DISPLAY_KHR, CL_GLX_DISPLAY_KHR, CL_WGL_HDC_KHR, CL_CGL_SHAREGROUP_KHR];

/// Whether the properties name an OpenGL context: through EGL, GLX or WGL, or a CGL share group.
pub(super) fn shares_with_gl(platform: &Platform, properties: &Properties<cl_context_properties>) -> Result<bool> {
    let values = GL_PROPERTIES.map(|key| properties.get(key));
    let is_allowed = platform.config.advertises("cl_khr_gl_sharing") || values.iter().all(Option::is_none);
    ensure(is_allowed, CL_INVALID_PROPERTY)?;
    // 0 is each one's default, and the same as leaving it out.
    let [context, displays @ .., share_group] = values.map(|value| value.unwrap_or(0) != 0);
    match (context, displays.iter().filter(|given| **given).count(), share_group) {
        (false, 0, false) => Ok(false),
        (true, 1, false) | (false, 0, true) => Ok(true),
        (true, 0, false) | (false, 1, false) => Err(CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR),
        _ => Err(CL_INVALID_OPERATION),
    }
}

pub unsafe fn clGetGLContextInfoKHR(
    properties: *const cl_context_properties,
    query: cl_gl_context_info,
) -> Result<Answer> {
    let properties = context_properties(properties)?;
    let platform = named_platform(&properties)?.ok_or(CL_INVALID_PLATFORM)?;
    ensure(shares_with_gl(platform, &properties)?, CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR)?;
    let wanted = match query {
        CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR => CL_DEVICE_TYPE_DEFAULT,
        CL_DEVICES_FOR_GL_CONTEXT_KHR => CL_DEVICE_TYPE_ALL,
        _ => return Err(CL_INVALID_VALUE),
    };
    Ok(many(&device_handles(devices_of_type(platform, wanted).unwrap_or_default())))
}

pub unsafe fn clCreateFromGLTexture(
    context: cl_context,
    _: cl_mem_flags,
    _: cl_GLenum,
    _: cl_GLint,
    _: cl_GLuint,
) -> Result<cl_mem> {
    ensure(Object::<Context>::get(context)?.shares_with_gl, CL_INVALID_CONTEXT)?;
    Err(CL_INVALID_GL_OBJECT)
}

pub use {clCreateFromGLTexture as clCreateFromGLTexture2D, clCreateFromGLTexture as clCreateFromGLTexture3D};
