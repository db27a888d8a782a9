//! Builds that return at once. Drivers block even when given a callback, and some then hide a
//! failure or skip the callback, so each build is a plain blocking call on another thread.

use core::{ffi::CStr, mem::ManuallyDrop};

use super::{Build, Error, Kind, Retained, Sender, exit, message::retain, pool};
use crate::{c::*, check, dynamic::table::functions::*, info, util::wait_list::counted};

const NULL: *mut c_void = core::ptr::null_mut();

type Devices<'a> = &'a [cl_device_id];
type Outcome = (Result<(), Error>, Option<Retained<cl_program>>);

struct OfHandles<F>(F);
// SAFETY: the closure holds text and handles of devices, contexts and programs, which any thread may use.
unsafe impl<F> Send for OfHandles<F> {}

impl<T: Send + 'static> Sender<T> {
    /// Has `clBuildProgram` called on another thread, and sends [`Kind::Built`] with the result and
    /// the log. No `devices` means all of the program's. Four builds run at a time, and others wait.
    ///
    /// # Safety
    ///
    /// `program` is live during the call, and `devices` are among its devices.
    pub unsafe fn build(&self, program: cl_program, devices: Devices, options: &CStr, tag: T) -> Result<(), Error> {
        // SAFETY: the caller's promise.
        let held = unsafe { retain!(program, clRetainProgram, clReleaseProgram) }?;
        self.start(devices, options, tag, Kind::Built, move |(count, list), options| {
            // SAFETY: the program is retained, and keeps its devices alive.
            (unsafe { check!(clBuildProgram(program, count, list, options, None, NULL)) }, Some(held))
        })
    }

    /// As [`build`](Self::build) for `clCompileProgram`, with [`Kind::Compiled`]. Each header is
    /// the name that includes it and a program made from its source. Needs OpenCL 1.2.
    ///
    /// # Safety
    ///
    /// The programs are live during the call, and `devices` are among those of `program`.
    pub unsafe fn compile(
        &self,
        program: cl_program,
        devices: Devices,
        options: &CStr,
        headers: &[(&CStr, cl_program)],
        tag: T,
    ) -> Result<(), Error> {
        let (names, headers): (Vec<_>, Vec<_>) = headers.iter().map(|&(name, code)| (name.to_owned(), code)).unzip();
        // SAFETY: the caller's promise.
        let held = unsafe { (retain!(program, clRetainProgram, clReleaseProgram)?, retain_all(&headers)?) };
        self.start(devices, options, tag, Kind::Compiled, move |(count, list), options| {
            let (names, (held, _headers)) = (Vec::from_iter(names.iter().map(|name| name.as_ptr())), held);
            let ((length, headers), names) = (counted(&headers), counted(&names).1.cast_mut());
            // SAFETY: the programs are retained, and the driver only reads the names.
            let status = unsafe { clCompileProgram(program, count, list, options, length, headers, names, None, NULL) };
            (Error::check("clCompileProgram", status), Some(held))
        })
    }

    /// As [`build`](Self::build) for `clLinkProgram`, with the new program in [`Kind::Linked`]. Needs OpenCL 1.2.
    ///
    /// # Safety
    ///
    /// `context` and `inputs` are live during the call, and `devices` are among the context's.
    pub unsafe fn link(
        &self,
        context: cl_context,
        devices: Devices,
        options: &CStr,
        inputs: &[cl_program],
        tag: T,
    ) -> Result<(), Error> {
        // SAFETY: the caller's promise.
        let held = unsafe { (retain!(context, clRetainContext, clReleaseContext)?, retain_all(inputs)?) };
        let inputs = inputs.to_vec();
        self.start(devices, options, tag, Kind::Linked, move |(count, list), options| {
            let ((length, inputs), mut status, _held) = (counted(&inputs), CL_SUCCESS, held);
            // SAFETY: the context and the inputs are retained.
            let new = unsafe { clLinkProgram(context, count, list, options, length, inputs, None, NULL, &mut status) };
            // The new program is ours even after a failure.
            let program = (!new.is_null()).then(|| Retained { handle: new, release: clReleaseProgram });
            (Error::check("clLinkProgram", status), program)
        })
    }

    fn start<F>(&self, devices: Devices, options: &CStr, tag: T, kind: fn(Build) -> Kind, call: F) -> Result<(), Error>
    where
        F: FnOnce((cl_uint, *const cl_device_id), *const c_char) -> Outcome + 'static,
    {
        let (devices, options, sender) = (devices.to_vec(), options.to_owned(), self.clone());
        let build = OfHandles(move || {
            let (result, program) = call(counted(&devices), options.as_ptr());
            // SAFETY: the program is retained. Its result matters more than a log that cannot be read.
            let log = program.as_ref().and_then(|program| unsafe { info::build_log(program.get(), &devices) }.ok());
            Build { program, result, log: log.unwrap_or_default() }
        });
        let job = move || {
            // Dropping a build that never ran would call the driver, to release its programs.
            let (build, result) = (ManuallyDrop::new(build), Err(Error::new("exit", CL_INVALID_OPERATION)));
            let ended = exit::unless_exiting(&exit::BUILDS, || ManuallyDrop::into_inner(build).0());
            sender.post(tag, kind(ended.unwrap_or(Build { program: None, result, log: String::new() })));
        };
        exit::install_handler();
        pool::submit(self.owner(), Box::new(job))?;
        if !self.has_receiver() {
            pool::wait_for(self.owner());
        }
        Ok(())
    }
}

/// The programs are live.
unsafe fn retain_all(programs: &[cl_program]) -> Result<Vec<Retained<cl_program>>, Error> {
    // SAFETY: the caller's promise.
    programs.iter().map(|&program| unsafe { retain!(program, clRetainProgram, clReleaseProgram) }).collect()
}
