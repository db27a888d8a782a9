//! Extension tables hold a platform's own functions, or are refused with the reason.

use std::ptr::{null, null_mut};

use opencl_sys::ext::{self, Reason};
use opencl_sys::*;
use test_support::{Runtime, Setup, on_each, with_each_loader};

use crate::driver::{platform, under_loaders, without_loader};
use crate::session::Session;
use crate::sweep::arguments::SPIR_V;

macro_rules! load {
    ($extension:ident, $platform:expr) => {{
        let platform = $platform;
        unsafe { ext::$extension::Functions::load(platform) }.map_err(|error| error.reason)
    }};
}

fn with_these_extensions() -> Vec<Setup> {
    with_each_loader(Setup::each(&[Runtime::Intel, Runtime::Pocl7]))
}

/// Only revisions 1.0.0 and 1.0.1 take a pointer to the address. PoCL 7.1 says 0.9.1.
#[test]
fn device_addresses_are_refused_only_where_their_signature_differs() {
    on_each(Setup::each(&[Runtime::Pocl7]), |_| {
        assert_eq!(load!(ext_buffer_device_address, Session::first().platform).err(), None);
    });
    let platforms = ["1.0.0", "1.0.1", "1.0.2"].map(|at| format!("extensions=cl_ext_buffer_device_address@{at}"));
    on_each(under_loaders(&[&platforms.join("; ")]), |_| {
        let [first, second] = [0, 1].map(|patch| Some(Reason::OtherRevision(CL_MAKE_VERSION(1, 0, patch))));
        let reasons = [0, 1, 2].map(|index| load!(ext_buffer_device_address, platform(index)).err());
        // The test driver lacks the function, which shows only once the revision has passed.
        assert_eq!(reasons, [first, second, Some(Reason::NoFunctions)]);
    });
}

#[test]
fn what_is_not_advertised_is_refused() {
    let configuration =
        "extensions=cl_khr_subgroups_not,cl_ext_migrate_memobject; platform-extensions=cl_khr_subgroups";
    on_each(under_loaders(&[configuration]), |_| {
        assert_eq!(load!(khr_subgroups, platform(0)).err(), Some(Reason::NotAdvertised));
        assert_eq!(load!(khr_subgroups, null_mut()).err(), Some(Reason::UnknownPlatform));
        assert_eq!(load!(ext_migrate_memobject, platform(0)).err(), Some(Reason::NoFunctions));
        assert!(load!(khr_subgroups, platform(1)).is_ok());
        let error = unsafe { ext::khr_gl_sharing::Functions::load(platform(0)) }.unwrap_err();
        assert_eq!(error.to_string(), "cannot load cl_khr_gl_sharing: the platform does not advertise it");
    });
}

#[test]
fn each_platform_hands_out_its_own_functions() {
    let both = "extensions=cl_khr_il_program,cl_khr_subgroups";
    let configurations =
        ["1.1", "1.2", "3.0"].map(|version| format!("version={version} {both}; version={version} {both}"));
    on_each(under_loaders(&configurations.each_ref().map(String::as_str)), |_| {
        let sessions = [0, 1].map(|index| Session::on(platform(index)));
        for (at, owner) in sessions.iter().enumerate() {
            let il = load!(khr_il_program, owner.platform).unwrap();
            for (other, session) in sessions.iter().enumerate() {
                let program =
                    create!(il.clCreateProgramWithILKHR(session.context, SPIR_V.as_ptr().cast(), size_of_val(&SPIR_V)));
                assert_eq!(program.is_ok(), at == other);
            }
        }
        // A loader has one stub for this function, whatever the platform.
        let subgroups = sessions.map(|session| load!(khr_subgroups, session.platform).unwrap());
        let [first, second] = subgroups.map(|table| table.clGetKernelSubGroupInfoKHR.unwrap() as usize);
        assert_ne!(first, second);
    });
}

#[test]
fn a_table_that_has_loaded_asks_the_driver_nothing_more() {
    let options = "extensions=cl_khr_il_program fail=clGetExtensionFunctionAddressForPlatform#2";
    without_loader(options).run(|| {
        for _ in 0..3 {
            assert!(load!(khr_il_program, platform(0)).is_ok());
        }
        let error = Error::from(unsafe { ext::khr_subgroups::Functions::load(platform(0)) }.unwrap_err());
        let text =
            "Functions::load(cl_khr_subgroups), as the platform does not advertise it: CL_INVALID_OPERATION (-59)";
        assert_eq!(error.to_string(), text);
    });
}

#[test]
fn the_loaders_own_extension_needs_no_platform() {
    on_each(under_loaders(&["version=3.1"]), |_| {
        // CUDA's loader is older than the extension.
        if unsafe { clGetExtensionFunctionAddress(c"clGetICDLoaderInfoOCLICD".as_ptr()) }.is_null() {
            return assert_eq!(load!(loader_info, null_mut()).err(), Some(Reason::NoFunctions));
        }
        let (loader, mut size) = (load!(loader_info, null_mut()).unwrap(), 0);
        succeed!(loader.clGetICDLoaderInfoOCLICD(CL_ICDL_NAME, 0, null_mut(), &mut size));
        assert!(size > 1);
    });
}

#[test]
fn unified_shared_memory_computes() {
    on_each(with_these_extensions(), |_| {
        let session @ Session { context, device, queue, .. } = Session::first();
        let usm = load!(intel_unified_shared_memory, session.platform).unwrap();
        fn shareable(_: impl Send + Sync) {}
        shareable(usm);

        let memory = create!(usm.clSharedMemAllocINTEL(context, device, null(), 16, 0)).unwrap();
        unsafe { memory.cast::<[u32; 4]>().write([1, 2, 3, 4]) };
        let kernel = session.kernel();
        succeed!(usm.clSetKernelArgMemPointerINTEL(kernel, 0, memory));
        succeed!(clEnqueueNDRangeKernel(queue, kernel, 1, null(), &4, null(), 0, null(), null_mut()));
        succeed!(clFinish(queue));
        assert_eq!(unsafe { memory.cast::<[u32; 4]>().read() }, [2, 4, 6, 8]);
        succeed!(usm.clMemBlockingFreeINTEL(context, memory));
    });
}

#[cfg(feature = "beta")]
mod command_buffers {
    use super::*;

    #[test]
    fn replay_computes() {
        on_each(with_these_extensions(), |_| {
            let session @ Session { queue, .. } = Session::first();
            let commands = load!(khr_command_buffer, session.platform).unwrap();
            let (kernel, buffer, mut values) = (session.kernel(), session.buffer(16), [1_u32, 2, 3, 4]);
            let host = values.as_mut_ptr().cast();
            succeed!(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, 16, host, 0, null(), null_mut()));
            succeed!(clSetKernelArg(kernel, 0, size_of::<cl_mem>(), (&raw const buffer).cast()));

            let recording = create!(commands.clCreateCommandBufferKHR(1, &queue, null())).unwrap();
            succeed!(commands.clCommandNDRangeKernelKHR(
                recording,
                null_mut(),
                null(),
                kernel,
                1,
                null(),
                &4,
                null(),
                0,
                null(),
                null_mut(),
                null_mut()
            ));
            succeed!(commands.clFinalizeCommandBufferKHR(recording));
            for _ in 0..3 {
                succeed!(commands.clEnqueueCommandBufferKHR(0, null_mut(), recording, 0, null(), null_mut()));
                succeed!(clFinish(queue));
            }
            succeed!(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 16, host, 0, null(), null_mut()));
            assert_eq!(values, [8, 16, 24, 32]);
            succeed!(commands.clReleaseCommandBufferKHR(recording));
        });
    }

    #[test]
    fn a_revision_with_other_signatures_is_refused() {
        let old = Some(Reason::OtherRevision(CL_MAKE_VERSION(0, 9, 0)));
        on_each(with_each_loader(Setup::each(&[Runtime::Pocl])), |_| {
            assert_eq!(load!(khr_command_buffer, Session::first().platform).err(), old);
        });
        let platforms = "extensions=cl_khr_command_buffer@0.9.0; version=1.2 extensions=cl_khr_command_buffer";
        on_each(under_loaders(&[platforms]), |_| {
            assert_eq!(load!(khr_command_buffer, platform(0)).err(), old);
            assert_eq!(load!(khr_command_buffer, platform(1)).err(), Some(Reason::UnknownRevision));
        });
    }

    #[test]
    fn a_function_that_the_driver_lacks_is_refused_alone() {
        on_each(under_loaders(&["extensions=cl_khr_command_buffer@0.9.5"]), |_| {
            let session = Session::first();
            let commands = load!(khr_command_buffer, session.platform).unwrap();
            let recording = create!(commands.clCreateCommandBufferKHR(1, &session.queue, null())).unwrap();
            assert!(commands.clFinalizeCommandBufferKHR.is_none());
            assert_eq!(unsafe { commands.clFinalizeCommandBufferKHR(recording) }, CL_INVALID_OPERATION);
        });
    }
}
