//! The table of queries against the constants.

use std::collections::BTreeMap;

use opencl_sys::info::{self, Query, Value};

fn names<Of>(queries: &[Query<Of, Value>]) -> Vec<&'static str> {
    queries.iter().map(|query| query.name()).collect()
}

/// The listed names, under the C type of their constants.
pub fn listed() -> BTreeMap<&'static str, Vec<&'static str>> {
    BTreeMap::from([
        ("cl_platform_info", names(info::Platform::QUERIES)),
        ("cl_device_info", names(info::Device::QUERIES)),
        ("cl_context_info", names(info::Context::QUERIES)),
        ("cl_command_queue_info", names(info::Queue::QUERIES)),
        ("cl_mem_info", names(info::Memory::QUERIES)),
        ("cl_image_info", names(info::Image::QUERIES)),
        ("cl_pipe_info", names(info::Pipe::QUERIES)),
        ("cl_sampler_info", names(info::Sampler::QUERIES)),
        ("cl_program_info", names(info::Program::QUERIES)),
        ("cl_program_build_info", names(info::Build::QUERIES)),
        ("cl_kernel_info", names(info::Kernel::QUERIES)),
        ("cl_kernel_arg_info", names(info::KernelArg::QUERIES)),
        ("cl_kernel_work_group_info", names(info::WorkGroup::QUERIES)),
        ("cl_kernel_sub_group_info", names(info::SubGroup::QUERIES)),
        ("cl_event_info", names(info::Event::QUERIES)),
        ("cl_profiling_info", names(info::Profiling::QUERIES)),
        ("cl_gl_context_info", names(info::GlContext::QUERIES)),
        ("cl_gl_texture_info", names(info::GlTexture::QUERIES)),
        ("cl_semaphore_info_khr", names(info::Semaphore::QUERIES)),
        ("cl_image_requirements_info_ext", names(info::ImageRequirements::QUERIES)),
        ("cl_icdl_info", names(info::Loader::QUERIES)),
        ("cl_mem_info_intel", names(info::UsmPointer::QUERIES)),
        ("cl_accelerator_info_intel", names(info::Accelerator::QUERIES)),
        ("cl_image_pitch_info_qcom", names(info::ImagePitch::QUERIES)),
        ("cl_gl_platform_info", names(info::CglContext::QUERIES)),
        #[cfg(feature = "beta")]
        ("cl_command_buffer_info_khr", names(info::CommandBuffer::QUERIES)),
        #[cfg(feature = "beta")]
        ("cl_mutable_command_info_khr", names(info::MutableCommand::QUERIES)),
        #[cfg(feature = "beta")]
        ("cl_svm_pointer_info_khr", names(info::SvmPointer::QUERIES)),
    ])
}

#[test]
#[cfg(feature = "beta")]
fn every_query_is_listed_under_its_function() {
    // The first two are set, not asked, and only a loader asks a layer.
    let is_asked = |c_type: &str| {
        c_type.contains("_info")
            && !["cl_kernel_exec_info", "cl_kernel_exec_info_arm", "cl_layer_info"].contains(&c_type)
    };
    let (listed, mut missing) = (listed(), Vec::<&str>::new());
    for queries in opencl_sys::names::ALL.iter().filter(|names| is_asked(names.c_type())) {
        let is_listed = |name| listed.get(queries.c_type()).is_some_and(|names| names.contains(&name));
        missing.extend(queries.values().iter().map(|(_, name)| *name).filter(|name| !is_listed(*name)));
    }
    assert_eq!(missing, [""; 0]);
}

/// Below OpenCL 3.1 a program cannot name the core's structure.
#[test]
fn a_query_that_became_core_keeps_its_own_structure() {
    let query: Query<_, opencl_sys::cl_device_integer_dot_product_acceleration_properties_khr> =
        info::CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR;
    assert_eq!(query.param_name(), info::CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT.param_name());
}
