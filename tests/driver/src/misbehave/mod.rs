//! The faults of real drivers, on request, and the record of calls. None of it is an example.

mod odd;

pub use odd::Odd;

use crate::boundary::is_function;
use crate::prelude::*;
use std::ffi::CString;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

#[derive(Default)]
pub struct Misbehaviour {
    pub null: Vec<String>,
    pub fatal: Vec<String>,
    pub faults: Vec<Fault>,
    pub odd: Vec<Odd>,
    pub racy_devices: bool,
    pub devices_hidden: AtomicBool,
    pub silent_callbacks: bool,
    pub records: bool,
    listing_began: AtomicBool,
    listing_ended: AtomicBool,
    record: Mutex<Vec<&'static str>>,
    taken_record: Mutex<CString>,
}

impl Misbehaviour {
    /// Runs at the start of every entry point. An error takes the place of the call.
    pub fn before(&self, function: &'static str) -> Result {
        if self.records {
            lock(&self.record).push(function);
        }
        if self.fatal.iter().any(|name| name == function) {
            die(function, "is fatal");
        }
        let striking = self.faults.iter().filter(|fault| fault.strikes(function));
        ensure(striking.count() == 0, CL_OUT_OF_RESOURCES)?;
        match function {
            "clUnloadPlatformCompiler" => self.devices_hidden.store(false, SeqCst),
            "clGetDeviceIDs" => ensure(!self.devices_hidden.load(SeqCst), CL_DEVICE_NOT_FOUND)?,
            _ => {}
        }
        if self.racy_devices && ["clGetDeviceIDs", "clCreateContextFromType"].contains(&function) {
            if self.listing_began.swap(true, SeqCst) {
                return ensure(self.listing_ended.load(SeqCst), CL_DEVICE_NOT_FOUND);
            }
            std::thread::sleep(Duration::from_millis(100));
            self.listing_ended.store(true, SeqCst);
        }
        Ok(())
    }

    pub fn distort(&self, query: cl_uint, answer: Answer) -> Answer {
        self.odd.iter().fold(answer, |answer, odd| odd.apply(query, answer))
    }

    pub fn take_record(&self) -> *const c_char {
        let names = std::mem::take(&mut *lock(&self.record)).join(" ");
        let mut taken = lock(&self.taken_record);
        *taken = CString::new(names).unwrap_or_default();
        taken.as_ptr()
    }
}

pub fn die(function: &str, why: &str) -> ! {
    eprintln!("test driver: {function} {why}");
    std::process::abort()
}

/// A function that fails on every call, or on one.
pub struct Fault {
    function: String,
    only_call: Option<usize>,
    calls: AtomicUsize,
}

impl Fault {
    pub fn parse(text: &str) -> Option<Self> {
        let (function, only_call) = match text.split_once('#') {
            Some((function, call)) => (function, Some(call.parse().ok()?)),
            None => (text, None),
        };
        is_function(function).then(|| Self { function: function.into(), only_call, calls: 0.into() })
    }

    fn strikes(&self, function: &str) -> bool {
        self.function == function && self.only_call.is_none_or(|call| call == self.calls.fetch_add(1, SeqCst) + 1)
    }
}
