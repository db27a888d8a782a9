//! Keeps the layer's own failing calls from a context's `pfn_notify`.

use super::lifetimes;
use crate::call::{Call, Handle};
use crate::driver;
use crate::state::Session;
use std::ffi::{c_char, c_void};
use std::mem::transmute;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, Ordering::SeqCst};

type Notify = unsafe extern "system" fn(*const c_char, *const c_void, usize, *mut c_void);

/// `user_data` must stay the program's, since `cl_arm_printf` gives it to another callback too. So the
/// relay comes in copies, one for each of the program's functions.
const RELAYS: [Notify; 8] =
    [relay::<0>, relay::<1>, relay::<2>, relay::<3>, relay::<4>, relay::<5>, relay::<6>, relay::<7>];
static TARGETS: [AtomicPtr<c_void>; RELAYS.len()] = [const { AtomicPtr::new(null_mut()) }; RELAYS.len()];

unsafe extern "system" fn relay<const COPY: usize>(
    text: *const c_char,
    private: *const c_void,
    size: usize,
    user_data: *mut c_void,
) {
    if !driver::is_quiet() {
        transmute::<*mut c_void, Notify>(TARGETS[COPY].load(SeqCst))(text, private, size, user_data);
    }
}

pub unsafe fn create_context(session: &Session, call: &mut Call) {
    let Some(index) = call.position("pfn_notify").filter(|index| call.number(*index) != 0) else {
        return lifetimes::follow(session, call);
    };
    match driver::claim(&TARGETS, call.pointer(index)) {
        Some(copy) => call.with(index, RELAYS[copy], |call| lifetimes::follow(session, call)),
        None => {
            lifetimes::follow(session, call);
            session.objects.with(call.result as Handle, |record| record.details().overhears = true);
        }
    }
}
