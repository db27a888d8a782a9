//! A `Value` shows what its numbers mean, and vendors' queries have their types.

use std::ptr::{null, null_mut};

use opencl_sys::info::Value;
use opencl_sys::*;
use test_support::{Loader, Runtime, Setup, on_each, with_each_loader};

use crate::fixture::{Fixture, create, end, ok, on_each_runtime, on_test_driver};

/// The answer as text.
macro_rules! shown {
    ($function:ident($($argument:expr),*), $query:ident) => {
        info::$function($($argument,)* info::$query.untyped()).unwrap().to_string()
    };
}

#[test]
fn enumerations_and_bit_fields_show_by_name() {
    on_each_runtime(|_, fixture| unsafe {
        let Fixture { device, context, queue, .. } = fixture;
        assert_eq!(shown!(queue(queue), CL_QUEUE_PROPERTIES), "CL_QUEUE_PROFILING_ENABLE");
        let buffer = create!(clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_ALLOC_HOST_PTR, 4277, null_mut()));
        assert_eq!(shown!(memory(buffer), CL_MEM_FLAGS), "CL_MEM_READ_ONLY | CL_MEM_ALLOC_HOST_PTR");
        assert_eq!(shown!(memory(buffer), CL_MEM_TYPE), "CL_MEM_OBJECT_BUFFER");
        assert_eq!(info::memory(buffer, info::CL_MEM_SIZE.untyped()), Ok(Value::Unsigned(4277)));
        assert_eq!(shown!(build(fixture.program(c" "), device), CL_PROGRAM_BUILD_STATUS), "CL_BUILD_NONE");

        for (status, name) in [(CL_COMPLETE, "CL_COMPLETE"), (-5, "CL_OUT_OF_RESOURCES"), (-777, "-777")] {
            let event = fixture.user_event();
            end(event, status);
            assert_eq!(shown!(event(event), CL_EVENT_COMMAND_EXECUTION_STATUS), name);
        }
        if info::device(device, info::CL_DEVICE_IMAGE_SUPPORT).unwrap() {
            let format = cl_image_format { image_channel_order: CL_RGBA, image_channel_data_type: CL_UNORM_INT8 };
            let image = create!(clCreateImage2D(context, CL_MEM_READ_ONLY, &format, 8, 4, 0, null_mut()));
            let expected = "image_channel_order=CL_RGBA image_channel_data_type=CL_UNORM_INT8";
            assert_eq!(shown!(image(image), CL_IMAGE_FORMAT), expected);
        }
    });
}

#[test]
fn a_version_shows_in_three_parts_and_each_value_keeps_its_number() {
    on_test_driver("version=3.0", |Fixture { platform, device, .. }| unsafe {
        let version = info::platform(platform, info::CL_PLATFORM_NUMERIC_VERSION.untyped()).unwrap();
        assert_eq!((version.to_string().as_str(), version.number()), ("3.0.0", Some(3 << 22)));
        let kind = info::device(device, info::CL_DEVICE_TYPE.untyped()).unwrap();
        assert_eq!(kind.number(), Some(info::device(device, info::CL_DEVICE_TYPE).unwrap().into()));
    });
}

#[test]
fn each_key_of_a_property_list_says_how_its_values_show() {
    on_each(Setup::each(&[Runtime::Pocl7]), |_| unsafe {
        let Fixture { platform, device, context, .. } = Fixture::new();
        let properties = properties![CL_CONTEXT_PLATFORM => platform];
        let another = create!(clCreateContext(properties.as_ptr(), 1, &device, None, null_mut()));
        assert_eq!(shown!(context(another), CL_CONTEXT_PROPERTIES), format!("CL_CONTEXT_PLATFORM {platform:p} 0"));

        let properties = properties![CL_QUEUE_PROPERTIES => CL_QUEUE_PROFILING_ENABLE];
        let queue = create!(clCreateCommandQueueWithProperties(context, device, properties.as_ptr()));
        assert_eq!(shown!(queue(queue), CL_QUEUE_PROPERTIES_ARRAY), "CL_QUEUE_PROPERTIES CL_QUEUE_PROFILING_ENABLE 0");

        let counts = properties![CL_DEVICE_PARTITION_BY_COUNTS => 1, 1, CL_DEVICE_PARTITION_BY_COUNTS_LIST_END];
        let mut parts = [null_mut(); 2];
        ok(clCreateSubDevices(device, counts.as_ptr(), 2, parts.as_mut_ptr(), null_mut()));
        // PoCL ends the counts, but not the list.
        assert_eq!(shown!(device(parts[0]), CL_DEVICE_PARTITION_TYPE), "CL_DEVICE_PARTITION_BY_COUNTS 1 1 0");
    });
}

#[test]
fn intels_queries_describe_a_usm_allocation() {
    on_each(Setup::each(&[Runtime::Intel, Runtime::Pocl7]), |_| unsafe {
        let Fixture { platform, device, context, .. } = Fixture::new();
        let abilities: u64 = info::device(device, info::CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL).unwrap();
        assert_ne!(abilities & CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL, 0);
        let usm = ext::intel_unified_shared_memory::Functions::load(platform).unwrap();
        let start = create!(usm.clHostMemAllocINTEL(context, null(), 256, 0));
        let inside = start.byte_add(100);
        assert_eq!(info::usm_pointer(&usm, context, inside, info::CL_MEM_ALLOC_BASE_PTR_INTEL), Ok(start));
        assert_eq!(info::usm_pointer(&usm, context, inside, info::CL_MEM_ALLOC_SIZE_INTEL), Ok(256));
        assert_eq!(shown!(usm_pointer(&usm, context, inside), CL_MEM_ALLOC_TYPE_INTEL), "CL_MEM_TYPE_HOST_INTEL");
    });
}

#[test]
fn the_loader_names_itself() {
    on_each(with_each_loader(Setup::each(&[Runtime::Pocl])), |setup| unsafe {
        let functions = ext::loader_info::Functions::load(info::platforms().unwrap()[0]).unwrap();
        let vendor = info::loader(&functions, info::CL_ICDL_VENDOR).unwrap();
        assert_eq!(vendor.contains("Khronos"), setup.loader == Loader::Khronos, "{vendor}");
    });
}

#[test]
fn nvidias_queries_are_answered_by_its_driver_alone() {
    on_each_runtime(|setup, Fixture { device, .. }| unsafe {
        let warp: Result<cl_uint, Error> = info::device(device, info::CL_DEVICE_WARP_SIZE_NV);
        if !setup.has(Runtime::Nvidia) {
            return assert_eq!(warp.unwrap_err().code(), CL_INVALID_VALUE);
        }
        assert_eq!(warp, Ok(32));
        let address = info::device(device, info::CL_DEVICE_PCI_BUS_INFO_KHR).unwrap();
        assert_eq!(info::device(device, info::CL_DEVICE_PCI_BUS_ID_NV), Ok(address.pci_bus));
    });
}
