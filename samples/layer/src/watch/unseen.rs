//! Notices when a program gains a way to make objects that the layer does not see.
//!
//! Such an object may have the address of a dead one. From then on, a dead handle of that kind is
//! refused only if its memory shows that no object is there.

use crate::call::{Call, Handle};
use crate::driver::{self, ask};
use crate::function::Function;
use crate::state::Session;
use crate::state::record::Kind;
use opencl_sys::facts::{Effect, Object, Object::*, Type};
use opencl_sys::*;

const ANY: &[Object] =
    &[Device, Context, Queue, Memory, Sampler, Program, Kernel, Event, Semaphore, CommandBuffer, Accelerator];

fn expect(session: &Session, objects: &[Object]) {
    objects.iter().for_each(|object| session.objects.expect_unseen(Kind::Handle(*object)));
}

/// The program has a function that the layer could not wrap.
pub fn function(session: &Session, name: &[u8], known: Option<&Function>) {
    let is_harmless =
        ["clGet", "clSet", "clRetain", "clRelease"].iter().any(|start| name.starts_with(start.as_bytes()));
    let may_make = match known.map(|function| (function.facts.effect, function.facts.result, function.event)) {
        Some((_, Type::Handle(object), _)) => &[object][..],
        Some((.., Some(_))) => &[Event],
        Some((Effect::Creates, ..) | (_, Type::Address, _)) => ANY,
        None if !is_harmless => ANY,
        _ => &[],
    };
    expect(session, may_make);
    if may_make == ANY {
        session.allocations.expect_unseen(Kind::Allocation);
    }
}

/// A program may take from the driver itself, as `opencl-sys` does, the extension functions of
/// OpenCL 1.1 and those with a slot in the driver's table.
pub unsafe fn context(session: &Session, call: &Call, devices: &[Handle]) {
    learn_platforms(session);
    let keys = (0..).map(|pair| *call.pointer::<cl_context_properties>(0).add(2 * pair));
    let shares = call.number(0) != 0 && keys.take_while(|key| *key != 0).any(|key| key != CL_CONTEXT_PLATFORM);
    for &device in devices {
        let extensions = ask!(clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS)).text();
        if shares || extensions.contains("cl_khr_egl_") {
            expect(session, &[Memory, Event]);
        }
        if extensions.contains("cl_ext_device_fission") {
            expect(session, &[Device]);
        }
        if !driver::is_at_least(device, "1.2") {
            expect(session, ANY);
        }
    }
}

pub unsafe fn learn_platforms(session: &Session) {
    driver::platforms().into_iter().for_each(|platform| session.objects.learn(platform, Platform));
}
