//! Makes each call of the sweep in C and through the crate root, in processes of their own.

use std::collections::BTreeMap;
use std::mem::offset_of;

use opencl_sys::Function::{self, *};
use opencl_sys::{CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_MEM_OBJECT_IMAGE3D, CL_PLATFORM_NAME};
use opencl_sys::{cl_icd_dispatch, clGetPlatformInfo};
use test_support::{Setup, Status};

use crate::session::platforms;
use crate::sweep::Observed;
use crate::sweep::arguments::{Arguments, Variation};
use crate::sweep::fixture::Fixture;

mod c {
    use crate::in_c as swept;
    use opencl_sys::*;
    with_functions!(sweep);
}

mod root {
    use opencl_sys::{self as swept, *};
    with_functions!(sweep);
}

/// Those that the crate may do more for than pass on or refuse.
#[rustfmt::skip]
const MEDDLED_WITH: &[Function] = &[
    clGetDeviceIDs, clCreateContextFromType, clUnloadPlatformCompiler, clGetExtensionFunctionAddressForPlatform,
    clCreateImage2D, clCreateImage3D, clEnqueueMarker, clEnqueueBarrier, clEnqueueWaitForEvents,
    clCreateCommandQueueWithProperties, clCreateSamplerWithProperties, clCreateBufferWithProperties, clCreateImage,
    clCreateImageWithProperties, clEnqueueMarkerWithWaitList, clEnqueueBarrierWithWaitList, clRetainDevice,
    clReleaseDevice, clSetProgramSpecializationConstant, clEnqueueAcquireGLObjects, clEnqueueReleaseGLObjects,
];

/// Each function's usual call. Those above are also called with each argument 0, and with others
/// that the specification may forbid and a driver allow.
fn cases() -> Vec<(Function, Variation)> {
    const LISTS: [&[&str]; 3] = [
        &["num_events", "event_list"],
        &["num_events_in_wait_list", "event_wait_list"],
        &["num_objects", "mem_objects"],
    ];
    const ODD: [(&[&str], u64); 4] =
        [(&["image_depth"], 1), (&["image_row_pitch"], 16), (&["image_slice_pitch"], 64), (&["flags"], 1 << 2)];
    let mut cases = Vec::new();
    for &function in Function::ALL {
        cases.push((function, Variation::None));
        let parameters = if MEDDLED_WITH.contains(&function) { c::parameters(function) } else { &[] };
        let zeros = parameters.chunks(1).chain(LISTS).map(|names| (names, 0));
        let its_own = zeros.chain(ODD).filter(|(names, _)| parameters.contains(&names[0]));
        cases.extend(its_own.map(|(names, value)| (function, Variation::Set(names, value))));
        if parameters.contains(&"image_desc") {
            let kinds = [CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_MEM_OBJECT_IMAGE3D];
            cases.extend(kinds.map(|kind| (function, Variation::Image(kind))));
        }
    }
    cases
}

/// What C made of the usual calls.
#[derive(Default)]
pub struct Found {
    pub succeeded: Vec<Function>,
    pub fatal: Vec<Function>,
}

/// Checks that each call that succeeds in C has the same status and effect through the root.
pub fn compare(setup: &Setup, platform: usize) -> Found {
    let (cases, mut found, mut in_c) = (cases(), Found::default(), BTreeMap::new());
    let mut left: Vec<_> = (0..cases.len()).collect();
    while !left.is_empty() {
        let (observed, killer) = run(setup, platform, c::call, &cases, &left);
        in_c.extend(observed);
        let Some((killer, _)) = killer else { break };
        let (function, variation) = cases[killer];
        let is_usual = matches!(variation, Variation::None);
        found.fatal.extend(is_usual.then_some(function));
        left.retain(|&case| case > killer && !(is_usual && cases[case].0 == function));
    }
    in_c.retain(|_, observed: &mut String| observed.starts_with("0 "));

    let working: Vec<_> = in_c.keys().copied().collect();
    let (through_root, killer) = run(setup, platform, root::call, &cases, &working);
    if let Some((case, how)) = killer {
        panic!("{setup}, platform {platform}: {:?} works in C, and here {how:?}", cases[case]);
    }
    let mut differences = String::new();
    for (case, in_c) in in_c {
        if through_root[&case] != in_c {
            differences += &format!("\n{:?}\n  in C: {in_c}\n  here: {}", cases[case], through_root[&case]);
        }
        found.succeeded.extend(matches!(cases[case].1, Variation::None).then_some(cases[case].0));
    }
    assert!(differences.is_empty(), "{setup}, platform {platform}:{differences}");
    assert!(found.succeeded.contains(&clEnqueueNDRangeKernel), "{setup}: the sweep does not work");
    found
}

/// Makes the `chosen` calls in one process: what each gave, and the one that ended it.
fn run(
    setup: &Setup,
    platform: usize,
    call: fn(Function, Arguments) -> Observed,
    cases: &[(Function, Variation)],
    chosen: &[usize],
) -> (BTreeMap<usize, String>, Option<(usize, Status)>) {
    let outcome = setup.outcome(|| {
        let fixture = Fixture::on(platforms()[platform]);
        let name = query!([u8; 64]: clGetPlatformInfo(fixture.session.platform, CL_PLATFORM_NAME));
        let is_oclgrind = name.starts_with(b"Oclgrind");
        for &case in chosen {
            let (function, variation) = cases[case];
            let arguments = Arguments::new(&fixture, variation);
            eprintln!("\n@{case}");
            limit_processor_time(is_oclgrind && is_newer_than_1_2(function));
            let (status, effects) = call(function, arguments);
            limit_processor_time(false);
            eprintln!("\n@{case} {status} {effects}");
        }
    });
    let (mut observed, mut unfinished) = (BTreeMap::new(), None);
    for line in outcome.output.lines().filter_map(|line| line.strip_prefix('@')) {
        match line.split_once(' ') {
            Some((case, result)) => drop(observed.insert(case.parse().unwrap(), result.to_owned())),
            None => unfinished = line.parse().ok(),
        }
    }
    let killer = unfinished.filter(|case| !observed.contains_key(case));
    assert!(killer.is_some() || observed.len() == chosen.len(), "{setup}: {outcome}");
    assert!(outcome.status != Status::Failed, "{setup}: {outcome}");
    (observed, killer.map(|case| (case, outcome.status)))
}

fn is_newer_than_1_2(function: Function) -> bool {
    macro_rules! slots {
        ($($(#[$doc:meta])* fn $name:ident $parameters:tt -> $result:ty { $($facts:tt)* })*) => {
            [$(offset_of!(cl_icd_dispatch, $name)),*]
        };
    }
    opencl_sys::with_functions!(slots)[function as usize]
        >= offset_of!(cl_icd_dispatch, clCreateCommandQueueWithProperties)
}

/// Oclgrind's slots past 1.2 lead back to a linked loader, and the call spins for ever.
fn limit_processor_time(limited: bool) {
    let time = |tv_usec| libc::timeval { tv_sec: 0, tv_usec };
    let timer = libc::itimerval { it_interval: time(0), it_value: time(if limited { 100_000 } else { 0 }) };
    assert_eq!(unsafe { libc::setitimer(libc::ITIMER_VIRTUAL, &timer, std::ptr::null_mut()) }, 0);
}
