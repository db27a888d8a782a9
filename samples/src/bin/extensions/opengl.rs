//! The context that shares objects with OpenGL, and what happens on a platform that cannot.

use std::ffi::c_void;
use std::ptr::null_mut;

use anyhow::{bail, ensure};
use opencl_sys::*;
use samples::steps::{create_context, require};
use samples::{Cleanup, Device, Result, check};

/// What names the window system's handle. With EGL it is `CL_EGL_DISPLAY_KHR` on every system.
/// macOS takes one key in place of all three: `CL_CONTEXT_PROPERTY_USE_CGL_SHAREGROUP_APPLE`.
const DISPLAY: cl_context_properties = if cfg!(windows) { CL_WGL_HDC_KHR } else { CL_GLX_DISPLAY_KHR };

pub fn run(device: &Device) -> Result<String> {
    let can_share = supports(device.platform, Function::clCreateFromGLBuffer);
    require(!can_share, "the platform can share with OpenGL, but this sample has no OpenGL context")?;

    let mut cleanup = Cleanup::default();
    let mut status = CL_SUCCESS;
    // SAFETY: the device is valid, and a platform that shares nothing does not look behind OpenGL's handles.
    let outcome = unsafe {
        let shared = create_shared_context(device.platform, null_mut(), null_mut(), &mut cleanup);
        ensure!(shared.is_err(), "a platform without sharing created a shared context");

        // Such drivers crash in the functions that take OpenGL's objects, so opencl-sys refuses the call.
        let (context, gl_buffer) = (create_context(device, &mut cleanup)?, 1);
        check!(clCreateFromGLBuffer(context, CL_MEM_READ_WRITE, gl_buffer, &mut status), status)
    };
    cleanup.release()?;
    match outcome {
        Err(refusal) if status == CL_INVALID_OPERATION => Ok(format!("no sharing, and a clean refusal: {refusal}")),
        Err(error) => bail!(error),
        Ok(_) => bail!("a platform without sharing created a shared buffer"),
    }
}

/// A context for `clCreateFromGLBuffer` and its kin, on the device that OpenGL draws with.
///
/// # Safety
///
/// The platform is valid. If it can share, the handles are those of `glXGetCurrentContext` and
/// `glXGetCurrentDisplay`, or on Windows of `wglGetCurrentContext` and `wglGetCurrentDC`.
unsafe fn create_shared_context(
    platform: cl_platform_id,
    gl_context: *mut c_void,
    display: *mut c_void,
    cleanup: &mut Cleanup,
) -> Result<cl_context, Error> {
    let properties = properties![CL_CONTEXT_PLATFORM => platform, CL_GL_CONTEXT_KHR => gl_context, DISPLAY => display];
    let mut status = CL_SUCCESS;
    // SAFETY: the caller's promise.
    unsafe {
        let device = info::gl_context(properties.as_ptr(), info::CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR)?;
        let context = check!(clCreateContext(properties.as_ptr(), 1, &device, None, null_mut(), &mut status), status)?;
        Ok(cleanup.add(context))
    }
}

#[cfg(test)]
mod tests {
    use test_support::test_driver;

    use super::*;

    #[test]
    fn a_platform_that_shares_accepts_the_properties() {
        let setup = test_driver("extensions=cl_khr_gl_sharing");
        // SAFETY: the test driver never looks behind OpenGL's handles.
        setup.run(|| unsafe {
            let (platform, mut cleanup) = (info::platforms().unwrap()[0], Cleanup::default());
            let [gl_context, display] = [8, 16].map(std::ptr::without_provenance_mut);
            let context = create_shared_context(platform, gl_context, display, &mut cleanup).unwrap();
            let properties = info::context(context, info::CL_CONTEXT_PROPERTIES).unwrap();
            assert_eq!(properties[2..], [CL_GL_CONTEXT_KHR, 8, DISPLAY, 16, 0]);
        });
    }
}
