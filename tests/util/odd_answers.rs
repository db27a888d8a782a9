//! `info` against the test driver: odd answers, lists, and the cost of a query.

use std::ptr::null_mut;

use opencl_sys::info::{NameVersion, Query, Value};
use opencl_sys::*;
use test_support::Setup;

use crate::allocations;
use crate::fixture::on_test_driver;

#[test]
fn a_long_string_comes_back_whole() {
    on_test_driver("odd=long-string", |fixture| unsafe {
        let name = info::device(fixture.device, info::CL_DEVICE_NAME);
        assert_eq!(name.unwrap(), "x".repeat(5000));
    });
}

#[test]
fn a_build_log_keeps_what_follows_a_nul() {
    on_test_driver("odd=inner-nul", |fixture| unsafe {
        let program = fixture.program_of(&[b"add_constant"]);
        let log = info::build(program, fixture.device, info::CL_PROGRAM_BUILD_LOG);
        assert_eq!(log.unwrap(), "before after");
    });
}

#[test]
fn invalid_utf8_is_replaced() {
    on_test_driver("odd=invalid-utf8", |fixture| unsafe {
        let vendor = info::device(fixture.device, info::CL_DEVICE_VENDOR);
        assert_eq!(vendor.unwrap(), "bad \u{FFFD} byte");
    });
}

#[test]
fn a_size_of_zero_is_an_empty_list_or_string_but_no_number() {
    on_test_driver("odd=empty,empty@0x102b,empty@0x1002", |fixture| unsafe {
        let device = fixture.device;
        assert_eq!(info::device(device, info::CL_DEVICE_PARTITION_PROPERTIES), Ok(vec![]));
        assert_eq!(info::device(device, info::CL_DEVICE_NAME).unwrap(), "");
        let units = info::device(device, info::CL_DEVICE_MAX_COMPUTE_UNITS);
        assert_eq!(units.unwrap_err().answer_size(), Some(0));
    });
}

#[test]
fn half_a_uuid_is_an_error() {
    on_test_driver("odd=short-uuid", |fixture| unsafe {
        let error = info::device(fixture.device, info::CL_DEVICE_UUID).unwrap_err();
        assert_eq!(
            error.to_string(),
            "clGetDeviceInfo(CL_DEVICE_UUID) gave 8 bytes, which do not fit its type: \
             CL_INVALID_VALUE (-30)"
        );
        assert!(info::device(fixture.device, info::CL_DRIVER_UUID).is_ok());
    });
}

#[test]
fn a_narrow_number_is_widened_and_no_handle_is_null() {
    on_test_driver("odd=empty@0x1031", |fixture| unsafe {
        let device = fixture.device;
        let wide = Query::<_, cl_ulong>::new("address bits", CL_DEVICE_ADDRESS_BITS);
        let handle = |name| info::device(device, Query::<_, cl_context>::new("handle", name));
        assert_eq!(handle(CL_DEVICE_COMPILER_AVAILABLE), Ok(null_mut()), "four zeros");
        assert!(handle(CL_DEVICE_AVAILABLE).is_err() || size_of::<cl_context>() == 4);
        let narrow = info::device(device, info::CL_DEVICE_ADDRESS_BITS).unwrap();
        assert_eq!(info::device(device, wide), Ok(narrow.into()));
        assert_eq!(info::device(device, info::CL_DEVICE_PLATFORM), Ok(null_mut()));
    });
}

#[test]
fn a_ragged_list_and_an_absurd_size_are_errors() {
    on_test_driver("odd=ragged,absurd-size", |fixture| unsafe {
        let sizes = info::device(fixture.device, info::CL_DEVICE_MAX_WORK_ITEM_SIZES);
        assert_eq!(sizes.unwrap_err().answer_size(), Some(3 * size_of::<usize>() + 1));
        let version = info::device(fixture.device, info::CL_DRIVER_VERSION);
        assert_eq!(version.unwrap_err().code(), CL_OUT_OF_HOST_MEMORY);
    });
}

#[test]
fn a_name_that_fills_its_array_is_not_overrun() {
    let raw = cl_name_version { version: 1, name: [b'n' as _; 64] };
    assert_eq!(NameVersion::from(&raw).name, "n".repeat(64));
}

#[test]
fn an_error_names_the_call_the_query_and_the_code() {
    on_test_driver("version=1.2", |fixture| unsafe {
        let error = info::device(fixture.device, info::CL_DEVICE_PIPE_SUPPORT).unwrap_err();
        let error: Box<dyn std::error::Error + Send + Sync> = error.into();
        let text = "clGetDeviceInfo(CL_DEVICE_PIPE_SUPPORT): CL_INVALID_VALUE (-30)";
        assert_eq!(error.to_string(), text);
        let error = info::memory(null_mut(), info::CL_MEM_SIZE).unwrap_err();
        assert_eq!((error.call(), error.code()), ("clGetMemObjectInfo", CL_INVALID_MEM_OBJECT));
    });
}

#[test]
fn a_fixed_size_query_is_one_call_and_allocates_nothing() {
    on_test_driver("record", |fixture| unsafe {
        let ask = || info::device(fixture.device, info::CL_DEVICE_UUID).unwrap();
        ask();
        fixture.take_record();
        let before = allocations::made();
        ask();
        assert_eq!(allocations::made(), before);
        assert_eq!(fixture.take_record(), "clGetDeviceInfo");
    });
}

#[test]
fn each_device_has_its_own_binary() {
    on_test_driver("devices=3", |fixture| unsafe {
        let binaries: [&[u8]; 3] = [b"add_constant", b"add_constant+", b"add_constant++"];
        let program = fixture.program_of(&binaries);
        assert_eq!(info::program(program, info::CL_PROGRAM_BINARIES).unwrap(), binaries);
    });
}

#[test]
fn none_found_is_an_empty_list() {
    let no_platforms = || assert_eq!(info::platforms(), Ok(vec![]));
    Setup::new().run(no_platforms);
    Setup::new().env("OPENCL_LIBRARY", "/no/such/library").run(no_platforms);
    on_test_driver("devices=2", |fixture| unsafe {
        let count = |kind| info::devices(fixture.platform, kind).map(|devices| devices.len());
        assert_eq!(count(CL_DEVICE_TYPE_ALL), Ok(2));
        assert_eq!(count(CL_DEVICE_TYPE_GPU), Ok(0));
    });
}

#[test]
fn extensions_are_whole_words_with_versions() {
    on_test_driver("extensions=cl_khr_spirv_queries@1.2.3", |fixture| unsafe {
        let has = |name| info::device_has_extension(fixture.device, name).unwrap();
        assert_eq!(["cl_khr_spirv_queries", "cl_khr_spir", ""].map(has), [true, false, false]);
        let query = info::CL_DEVICE_EXTENSIONS_WITH_VERSION.untyped();
        let shown = info::device(fixture.device, query).unwrap().to_string();
        assert!(shown.split(' ').any(|word| word == "cl_khr_spirv_queries:1.2.3"), "{shown}");
    });
}

#[test]
fn a_query_outside_the_table_can_be_typed_or_raw() {
    on_test_driver("", |fixture| unsafe {
        let queues = Query::<_, Vec<cl_command_queue>>::new("the context's queues", 0x7F00);
        assert_eq!(info::context(fixture.context, queues), Ok(vec![fixture.queue]));
        let raw = info::context(fixture.context, Query::<_, Value>::new("raw", 0x7F00));
        assert_eq!(raw, Ok(Value::Bytes(fixture.queue.addr().to_ne_bytes().into())));
    });
}

#[test]
fn a_query_takes_a_structure_of_the_programs_own() {
    #[repr(C)]
    #[derive(Clone, Copy, Debug, PartialEq)]
    struct Sizes(usize, usize, usize);
    unsafe impl info::Plain for Sizes {}

    on_test_driver("", |fixture| unsafe {
        let sizes = info::device(fixture.device, info::CL_DEVICE_MAX_WORK_ITEM_SIZES).unwrap();
        let own = Query::<_, Vec<Sizes>>::new("sizes", CL_DEVICE_MAX_WORK_ITEM_SIZES);
        assert_eq!(info::device(fixture.device, own), Ok(vec![Sizes(sizes[0], sizes[1], sizes[2])]));
        let bytes = sizes.into_iter().flat_map(usize::to_ne_bytes).collect();
        assert_eq!(info::device(fixture.device, own.untyped()), Ok(Value::Bytes(bytes)));
    });
}

#[test]
fn a_query_takes_a_list_of_a_vendors_structures() {
    // The name's 5,001 bytes are no whole number of them.
    on_test_driver("odd=long-string,empty", |fixture| unsafe {
        let ask = |name| info::device(fixture.device, Query::<_, Vec<cl_queue_family_properties_intel>>::new("", name));
        assert_eq!(ask(CL_DEVICE_NAME).unwrap_err().answer_size(), Some(5001));
        assert!(ask(CL_DEVICE_PARTITION_PROPERTIES).unwrap().is_empty());
    });
}
