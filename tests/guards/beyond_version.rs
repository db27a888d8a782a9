//! A platform has what its table holds, whatever its version says.

use std::ptr::{null, null_mut};

use opencl_sys::*;
use test_support::{Runtime, Setup, on_each, with_each_loader};

use crate::driver::{under_loaders, without_loader};
use crate::session::{RGBA8, Session};

fn fill_works(session: Session) {
    let (buffer, mut read) = (session.buffer(8), [0_u8; 8]);
    succeed!(clEnqueueFillBuffer(session.queue, buffer, c"ab".as_ptr().cast(), 2, 0, 8, 0, null(), null_mut()));
    let room = read.as_mut_ptr().cast();
    succeed!(clEnqueueReadBuffer(session.queue, buffer, CL_TRUE, 0, 8, room, 0, null(), null_mut()));
    assert_eq!(&read, b"abababab");
}

#[test]
fn functions_past_the_version_are_served() {
    let modest = ["version=1.2 version-text=OpenCL_1.0", "version=1.2 version-text=OpenCL_1.0 icd2"];
    let clover = with_each_loader(Setup::each(&[Runtime::Clover]));
    on_each([under_loaders(&modest), clover, vec![without_loader(modest[0])]].concat(), |_| {
        let session = Session::first();
        fill_works(session);
        assert!(supports(session.platform, Function::clEnqueueMigrateMemObjects));
        assert!(!is_emulated(session.platform, Function::clCreateImage));
        // The table ends before an inaccessible page, or this slot is null, or data.
        assert!(!supports(session.platform, Function::clCloneKernel));
        assert!(!supports(session.platform, Function::clGetKernelSuggestedLocalWorkSize));
    });
}

#[test]
fn a_stub_past_the_version_gives_way_to_the_emulation() {
    let stubs = "version-text=OpenCL_1.1 fail=clCreateImage,clCreateCommandQueueWithProperties,clRetainDevice";
    on_each(under_loaders(&[stubs]), |_| {
        let Session { context, device, .. } = Session::first();
        let image = |image_type| {
            let shape = cl_image_desc { image_type, image_width: 2, image_height: 2, ..Default::default() };
            create!(clCreateImage(context, 0, &RGBA8, &shape, null_mut()))
        };
        image(CL_MEM_OBJECT_IMAGE2D).unwrap();
        assert_eq!(image(CL_MEM_OBJECT_IMAGE1D), Err(CL_OUT_OF_RESOURCES), "the driver's own status");
        create!(clCreateCommandQueueWithProperties(context, device, null())).unwrap();
        succeed!(clRetainDevice(device));
    });
}

#[test]
fn a_suffix_is_no_proof_of_a_table() {
    without_loader("no-table").run(|| fill_works(Session::first()));
    without_loader("version=1.1 no-table; no-table").run(crate::no_crash::sweep_all);
}

#[test]
fn a_queue_on_a_device_that_has_none_is_refused() {
    on_each(with_each_loader(Setup::each(Runtime::ALL)), |setup| {
        let Session { context, device, .. } = Session::first();
        let on_device = [CL_QUEUE_PROPERTIES.into(), CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0];
        let queue = create!(clCreateCommandQueueWithProperties(context, device, on_device.as_ptr()));
        if setup.has(Runtime::Intel) {
            queue.unwrap();
        } else if [Runtime::Pocl, Runtime::Pocl7, Runtime::Rusticl].iter().any(|runtime| setup.has(*runtime)) {
            assert_eq!(queue, Err(CL_INVALID_QUEUE_PROPERTIES));
        }
    });
}
