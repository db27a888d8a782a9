//! What OpenCL 1.2 deprecated works everywhere, with its old error codes.

use std::ptr::{null, null_mut};

use opencl_sys::*;
use test_support::{Runtime, on_each};

use crate::driver::{and_real_runtimes, platform, reached, under_loaders};
use crate::images::{COPY, Pixels, has_images};
use crate::session::{RGBA8, Session};

const GL_TEXTURE_2D: cl_GLenum = 0x0DE1;
const GL_TEXTURE_3D: cl_GLenum = 0x806F;

#[test]
fn images_hold_their_pixels() {
    on_each(and_real_runtimes(&["version=1.1", "version=1.2", "version=3.1"]), |setup| {
        let session = Session::first();
        if !has_images(session) {
            return;
        }
        let pixels = Pixels::for_setup(setup);
        let (host, row, slice) = (pixels.host(), pixels.row_pitch, pixels.slice_pitch);
        let flat = create!(clCreateImage2D(session.context, COPY, &RGBA8, 3, 2, row, host));
        pixels.assert_in(session, flat.unwrap(), 1);
        let deep = create!(clCreateImage3D(session.context, COPY, &RGBA8, 3, 2, 2, row, slice, host));
        pixels.assert_in(session, deep.unwrap(), 2);
    });
}

#[test]
fn errors_keep_their_old_codes_where_the_driver_has_no_old_function() {
    let old = "null=clCreateImage2D,clCreateImage3D,clEnqueueMarker";
    on_each(under_loaders(&[&format!("version=1.2 {old}"), old]), |_| unsafe {
        let Session { context, queue, .. } = Session::first();
        let flat = |width, pitch| create!(clCreateImage2D(context, 0, &RGBA8, width, 2, pitch, null_mut()));
        assert_eq!(flat(0, 0), Err(CL_INVALID_IMAGE_SIZE));
        assert_eq!(flat(2, 3), Err(CL_INVALID_IMAGE_SIZE));
        let one_slice = create!(clCreateImage3D(context, 0, &RGBA8, 2, 2, 1, 0, 0, null_mut()));
        assert_eq!(one_slice, Err(CL_INVALID_IMAGE_SIZE));
        assert_eq!(clEnqueueMarker(queue, null_mut()), CL_INVALID_VALUE);
    });
}

#[test]
fn a_bad_list_to_wait_for_has_the_old_codes() {
    on_each(and_real_runtimes(&["version=1.2", "version=3.1"]), |setup| unsafe {
        let Session { platform, queue, .. } = Session::first();
        let as_in_c = if setup.has(Runtime::Oclgrind) { CL_SUCCESS } else { CL_INVALID_VALUE };
        assert_eq!(clEnqueueWaitForEvents(queue, 0, null()), as_in_c);
        if is_emulated(platform, Function::clEnqueueWaitForEvents) {
            assert_eq!(clEnqueueWaitForEvents(queue, 1, &null_mut()), CL_INVALID_EVENT);
        }
    });
}

#[test]
fn the_old_function_has_the_last_word() {
    on_each(under_loaders(&["fail=clCreateImage,clEnqueueMarkerWithWaitList,clEnqueueBarrierWithWaitList"]), |_| {
        let Session { context, queue, .. } = Session::first();
        create!(clCreateImage2D(context, 0, &RGBA8, 2, 2, 0, null_mut())).unwrap();
        create!(clCreateImage3D(context, 0, &RGBA8, 2, 2, 2, 0, 0, null_mut())).unwrap();
        succeed!(clEnqueueMarker(queue, &mut null_mut()));
        succeed!(clEnqueueBarrier(queue));
    });
}

#[test]
fn the_replacement_is_used_unless_1_1_is_preferred() {
    let options = "record extensions=cl_khr_gl_sharing";
    let setups = under_loaders(&[&format!("version=1.1 {options}; version=1.2 {options}")]);
    on_each(setups, |_| {
        for (index, own) in [(0, true), (1, PREFER_1_1)] {
            let Session { platform, context, queue, .. } = Session::on(platform(index));
            let reached = reached(platform, || {
                let mut event = null_mut();
                create!(clCreateImage2D(context, 0, &RGBA8, 2, 2, 0, null_mut())).unwrap();
                create!(clCreateImage3D(context, 0, &RGBA8, 2, 2, 2, 0, 0, null_mut())).unwrap();
                succeed!(clEnqueueMarker(queue, &mut event));
                succeed!(clEnqueueBarrier(queue));
                create!(clCreateFromGLTexture2D(context, 0, GL_TEXTURE_2D, 0, 1)).unwrap_err();
                create!(clCreateFromGLTexture3D(context, 0, GL_TEXTURE_3D, 0, 1)).unwrap_err();
                succeed!(clEnqueueWaitForEvents(queue, 1, &event));
            });
            let expected = if own {
                "clCreateImage2D clCreateImage3D clEnqueueMarker clEnqueueBarrier \
                 clCreateFromGLTexture2D clCreateFromGLTexture3D"
            } else {
                // No texture is valid, so the old functions are tried too.
                "clCreateImage clCreateImage clEnqueueMarkerWithWaitList clEnqueueBarrierWithWaitList \
                 clCreateFromGLTexture clCreateFromGLTexture2D clCreateFromGLTexture clCreateFromGLTexture3D"
            };
            let wait = ["clEnqueueWaitForEvents", "clEnqueueBarrierWithWaitList"][index];
            assert_eq!(reached.join(" "), format!("{expected} {wait}"));
            assert_eq!(is_emulated(platform, Function::clEnqueueMarker), !own);
        }
    });
}

#[test]
fn unloading_the_compiler_reaches_each_new_platform() {
    on_each(under_loaders(&["version=1.1; version=1.2 record"]), |_| {
        let reached = reached(platform(1), || succeed!(clUnloadCompiler()));
        assert_eq!(reached.join(" "), if PREFER_1_1 { "" } else { "clUnloadPlatformCompiler" });
    });
}

#[test]
fn a_null_slot_is_emulated_even_where_1_1_is_preferred() {
    let options = "version=3.0 record null=clEnqueueBarrier,clCreateFromGLTexture2D extensions=cl_khr_gl_sharing";
    on_each(under_loaders(&[options]), |_| {
        let Session { platform, context, queue, .. } = Session::first();
        let reached = reached(platform, || {
            succeed!(clEnqueueBarrier(queue));
            let wrong_kind = create!(clCreateFromGLTexture2D(context, 0, GL_TEXTURE_3D, 0, 1));
            assert_eq!(wrong_kind, Err(CL_INVALID_VALUE));
        });
        assert_eq!(reached, ["clEnqueueBarrierWithWaitList"]);
    });
}
