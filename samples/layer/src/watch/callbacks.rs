//! A callback may use the handle that it is given and that object's owners, although the program has
//! released them or has not yet been told of them.

use super::lifetimes;
use crate::call::{Call, Handle, Word, unpack};
use crate::function::Duty;
use crate::state::Session;
use crate::state::record::{Kind, Record, Tenure};
use crate::state::sites::Site;
use opencl_sys::facts::Object;
use opencl_sys::*;
use std::cell::Cell;
use std::ffi::c_void;
use std::sync::Once;

type EventCallback = unsafe extern "system" fn(cl_event, cl_int, *mut c_void);
type Destructor = unsafe extern "system" fn(*mut c_void, *mut c_void);
type FreeCallback = unsafe extern "system" fn(cl_command_queue, cl_uint, *mut *mut c_void, *mut c_void);
type NativeKernel = unsafe extern "system" fn(*mut c_void);
type ProgramCallback = unsafe extern "system" fn(cl_program, *mut c_void);

thread_local! {
    /// Whether the driver has called the program on this thread. Even a query may then deadlock Rusticl.
    pub static IS_IN_CALLBACK: Cell<bool> = const { Cell::new(false) };
}

/// Keeps the layer from taking the object for dead.
fn pin(session: &Session, handle: Handle) {
    session.objects.with(handle, |record| record.pins = record.pins.saturating_add(1));
}

fn unpin(session: &Session, handle: Handle) {
    session.objects.with(handle, |record| record.pins = record.pins.saturating_sub(1));
}

/// A callback of the program's that runs once, and what the driver keeps alive until then.
struct Watch {
    session: &'static Session,
    pinned: Vec<Handle>,
    callback: Word,
    user_data: *mut c_void,
}

impl Watch {
    fn begin(session: &'static Session, pinned: Vec<Handle>, callback: Word, user_data: *mut c_void) -> *mut Self {
        pinned.iter().for_each(|handle| pin(session, *handle));
        Box::into_raw(Box::new(Self { session, pinned, callback, user_data }))
    }

    /// `run` is given the program's callback, which is an `F`, and its data.
    unsafe fn end<F>(watch: *mut c_void, run: impl FnOnce(F, *mut c_void)) {
        let watch = Box::from_raw(watch.cast::<Self>());
        let was_in_one = IS_IN_CALLBACK.replace(true);
        run(unpack(watch.callback), watch.user_data);
        IS_IN_CALLBACK.set(was_in_one);
        watch.pinned.iter().for_each(|handle| unpin(watch.session, *handle));
    }

    unsafe fn cancel(watch: *mut Self) {
        Self::end(watch.cast(), |_: Word, _| {});
    }
}

/// Forwards a call with `relay` in place of the callback at `index`, whose data is the next argument.
unsafe fn relayed(session: &'static Session, call: &mut Call, index: usize, relay: impl Copy, pinned: Vec<Handle>) {
    if call.number(index) == 0 {
        return lifetimes::command(session, call);
    }
    let watch = Watch::begin(session, pinned, call.arguments[index], call.pointer(index + 1));
    call.with(index, relay, |call| call.with(index + 1, watch, |call| lifetimes::command(session, call)));
    if call.failed() {
        Watch::cancel(watch);
    }
}

pub unsafe fn set_event_callback(session: &'static Session, call: &mut Call) {
    unsafe extern "system" fn relay(event: cl_event, status: cl_int, watch: *mut c_void) {
        Watch::end(watch, |callback: EventCallback, data| callback(event, status, data));
    }
    relayed(session, call, 2, relay as EventCallback, vec![call.number(0)]);
}

/// The object is gone by the time of its destructor callback, but its owners are not.
pub unsafe fn set_destructor(session: &'static Session, call: &mut Call) {
    fn count(session: &Session, change: isize) {
        if session.settings.times_device {
            let mut destructors = session.device_times.destructors.lock();
            destructors.awaited = destructors.awaited.saturating_add_signed(change);
        }
    }
    unsafe extern "system" fn relay(object: *mut c_void, watch: *mut c_void) {
        count((*watch.cast::<Watch>()).session, -1);
        Watch::end(watch, |callback: Destructor, data| callback(object, data));
    }
    let owners = session.objects.with(call.number(0), |record| record.owners().collect());
    count(session, 1);
    relayed(session, call, 1, relay as Destructor, owners.unwrap_or_default());
    if call.failed() {
        count(session, -1);
    }
}

/// Forwards a `clEnqueueSVMFree` that has a callback.
pub unsafe fn free_list(session: &'static Session, call: &mut Call) {
    unsafe extern "system" fn relay(
        queue: cl_command_queue,
        count: cl_uint,
        list: *mut *mut c_void,
        watch: *mut c_void,
    ) {
        Watch::end(watch, |callback: FreeCallback, data| callback(queue, count, list, data));
    }
    relayed(session, call, 3, relay as FreeCallback, vec![call.number(0)]);
}

/// Forwards a native kernel. It has no `user_data`, so the watch goes in front of its block of arguments.
pub unsafe fn run_on_host(session: &'static Session, call: &mut Call) {
    const FUNCTION: usize = 1;
    const BLOCK: usize = 2;
    const SIZE: usize = 3;
    const OBJECTS: usize = 5;
    const PLACES: usize = 6;
    /// The largest type's alignment, which the block thus keeps.
    const HEADER: usize = 128;

    unsafe extern "system" fn relay(copy: *mut c_void) {
        let block = copy.byte_add(HEADER);
        // The watch's data is the program's own block, which is null if it has no arguments.
        let run = |function: NativeKernel, own: *mut c_void| function(if own.is_null() { own } else { block });
        Watch::end(copy.cast::<*mut c_void>().read_unaligned(), run);
    }

    let (block, size) = (call.pointer::<u8>(BLOCK), call.number(SIZE));
    let offsets = Vec::from_iter(call.list(PLACES).iter().map(|place| place.wrapping_sub(block.addr())));
    let is_valid = call.number(FUNCTION) != 0 && block.is_null() == (size == 0) && offsets.iter().all(|it| *it < size);
    let mut whole = Vec::<u8>::new();
    if !is_valid || whole.try_reserve_exact(size.saturating_add(HEADER)).is_err() {
        return lifetimes::command(session, call);
    }
    let pinned = [call.number(0)].into_iter().chain(call.list(OBJECTS).iter().copied()).collect();
    let watch = Watch::begin(session, pinned, call.arguments[FUNCTION], block.cast());
    let start = whole.as_mut_ptr();
    start.cast::<*mut Watch>().write_unaligned(watch);
    start.add(HEADER).copy_from(block, size);
    let places = Vec::from_iter(offsets.into_iter().map(|offset| start.add(HEADER + offset)));
    let places = if places.is_empty() { call.pointer(PLACES) } else { places.as_ptr() };
    call.with(FUNCTION, relay as NativeKernel, |call| {
        call.with(BLOCK, start, |call| {
            call.with(SIZE, HEADER + size, |call| call.with(PLACES, places, |call| lifetimes::command(session, call)))
        })
    });
    if call.failed() {
        Watch::cancel(watch);
    }
}

struct ProgramWatch {
    session: &'static Session,
    /// The context and the site of a link, whose program is new.
    link: Option<(Handle, Site)>,
    pinned: Once,
    callback: ProgramCallback,
    user_data: *mut c_void,
}

impl ProgramWatch {
    /// A link's callback may come before `clLinkProgram` returns, or after.
    fn pin(&self, program: Handle) {
        self.pinned.call_once(|| match self.link {
            Some(_) if program == 0 => {}
            Some((owner, site)) => {
                let new = Record::new(Kind::Handle(Object::Program), Tenure::Counted, Some(site));
                self.session.objects.add(program, Record { owner, pins: 1, ..new });
            }
            None => pin(self.session, program),
        });
    }
}

/// Forwards a build, a compilation or a link.
pub unsafe fn build(session: &'static Session, call: &mut Call) {
    unsafe extern "system" fn relay(program: cl_program, watch: *mut c_void) {
        let watch = &*watch.cast::<ProgramWatch>();
        watch.pin(program.addr());
        (watch.callback)(program, watch.user_data);
        unpin(watch.session, program.addr());
    }

    let [callback_at, data_at] =
        [2, 1].map(|from_end| call.function.errcode.unwrap_or(call.arguments.len()) - from_end);
    let Some(callback) = unpack(call.arguments[callback_at]) else { return lifetimes::follow(session, call) };
    let link = (call.function.duty == Duty::Links).then(|| (call.number(0), session.site(call)));
    let watch = ProgramWatch { session, link, pinned: Once::new(), callback, user_data: call.pointer(data_at) };
    // Drivers differ in whether a call that fails calls back, so no moment is safe for freeing this.
    let watch = &*Box::leak(Box::new(watch));
    if link.is_none() {
        watch.pin(call.number(0));
    }
    call.with(callback_at, relay as ProgramCallback, |call| {
        call.with(data_at, &raw const *watch, |call| call.forward())
    });
    if link.is_some() {
        watch.pin(call.result as Handle);
    }
}
