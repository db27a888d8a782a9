//! Builds that return at once. Drivers block even when given a callback, and some then hide a
//! failure or skip the callback, so each build is a plain blocking call on a thread of its own.

use core::ffi::CStr;
use core::mem::ManuallyDrop;
use core::ptr;
use std::thread;

use super::retained::{retain_context, retain_program};
use super::{Build, Error, Kind, Retained, Sender, exit, no_thread};
use crate::c::*;
use crate::dynamic::table::functions::*;
use crate::info;
use crate::util::wait_list::counted;

/// What a main thread has on Linux. A compiler's recursion can outgrow Rust's default of 2 MiB.
const STACK_SIZE: usize = 8 << 20;

impl<T: Send + 'static> Sender<T> {
    /// Starts `clBuildProgram`, returns at once, and sends [`Kind::Built`] with the result and the
    /// log. No `devices` means all of the program's.
    ///
    /// # Safety
    ///
    /// `program` is live during the call, and `devices` are among its devices.
    pub unsafe fn build(
        &self,
        program: cl_program,
        devices: &[cl_device_id],
        options: &CStr,
        tag: T,
    ) -> Result<(), Error> {
        // SAFETY: the caller's promise.
        let program = unsafe { retain_program(program) }?;
        let options = options.to_owned();
        self.start(devices, tag, Kind::Built, move |count, devices| {
            let (options, no_data) = (options.as_ptr(), ptr::null_mut());
            // SAFETY: the program is retained, and keeps its devices alive.
            let status = unsafe { clBuildProgram(program.get(), count, devices, options, None, no_data) };
            (Some(program), Error::check("clBuildProgram", status))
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
        devices: &[cl_device_id],
        options: &CStr,
        headers: &[(&CStr, cl_program)],
        tag: T,
    ) -> Result<(), Error> {
        let names: Vec<_> = headers.iter().map(|header| header.0.to_owned()).collect();
        // SAFETY: the caller's promise.
        let (program, headers) = unsafe {
            let headers = retain_all(headers.iter().map(|header| header.1))?;
            (retain_program(program)?, headers)
        };
        let options = options.to_owned();
        self.start(devices, tag, Kind::Compiled, move |count, devices| {
            let handles: Vec<_> = headers.iter().map(Retained::get).collect();
            let names: Vec<_> = names.iter().map(|name| name.as_ptr()).collect();
            let (header_count, handles) = counted(&handles);
            // SAFETY: the programs are retained, and the driver only reads the names.
            let status = unsafe {
                clCompileProgram(
                    program.get(),
                    count,
                    devices,
                    options.as_ptr(),
                    header_count,
                    handles,
                    counted(&names).1.cast_mut(),
                    None,
                    ptr::null_mut(),
                )
            };
            (Some(program), Error::check("clCompileProgram", status))
        })
    }

    /// As [`build`](Self::build) for `clLinkProgram`, with [`Kind::Linked`], which holds the new
    /// program. Needs OpenCL 1.2.
    ///
    /// # Safety
    ///
    /// `context` and `inputs` are live during the call, and `devices` are among the context's.
    pub unsafe fn link(
        &self,
        context: cl_context,
        devices: &[cl_device_id],
        options: &CStr,
        inputs: &[cl_program],
        tag: T,
    ) -> Result<(), Error> {
        // SAFETY: the caller's promise.
        let (context, inputs) = unsafe { (retain_context(context)?, retain_all(inputs.iter().copied())?) };
        let options = options.to_owned();
        self.start(devices, tag, Kind::Linked, move |count, devices| {
            let handles: Vec<_> = inputs.iter().map(Retained::get).collect();
            let ((input_count, handles), mut status) = (counted(&handles), CL_SUCCESS);
            // SAFETY: the context and the inputs are retained; the new program is ours, even after
            // a failure.
            let program = unsafe {
                let program = clLinkProgram(
                    context.get(),
                    count,
                    devices,
                    options.as_ptr(),
                    input_count,
                    handles,
                    None,
                    ptr::null_mut(),
                    &mut status,
                );
                (!program.is_null()).then(|| Retained::adopt(program, clReleaseProgram))
            };
            (program, Error::check("clLinkProgram", status))
        })
    }

    fn start(
        &self,
        devices: &[cl_device_id],
        tag: T,
        kind: fn(Build) -> Kind,
        call: impl FnOnce(cl_uint, *const cl_device_id) -> Outcome + Send + 'static,
    ) -> Result<(), Error> {
        let (devices, sender) = (Devices(devices.to_vec()), self.clone());
        let build = move || {
            let (count, list) = counted(devices.list());
            let (program, result) = call(count, list);
            let log = program.as_ref().map(|made| log(made, devices.list()));
            Build { program, result, log: log.unwrap_or_default() }
        };
        let work = move || {
            // Kept outside, since dropping a build that never ran would release its programs.
            let mut unstarted = ManuallyDrop::new(Some(build));
            let ended = exit::BUILDS.unless_exiting(|| unstarted.take().map(|build| build()));
            let build = ended.flatten().unwrap_or(Build {
                program: None,
                result: Err(Error::new("exit", CL_INVALID_OPERATION)),
                log: String::new(),
            });
            sender.post(tag, kind(build));
        };
        exit::install_handler_for_builds();
        let builder = thread::Builder::new().name("opencl-build".into());
        let thread = builder.stack_size(STACK_SIZE).spawn(work);
        self.outlive(thread.map_err(no_thread)?);
        Ok(())
    }
}

type Outcome = (Option<Retained<cl_program>>, Result<(), Error>);

struct Devices(Vec<cl_device_id>);

// SAFETY: any thread may use a device.
unsafe impl Send for Devices {}

impl Devices {
    fn list(&self) -> &[cl_device_id] {
        &self.0
    }
}

/// The programs are live.
unsafe fn retain_all(programs: impl Iterator<Item = cl_program>) -> Result<Vec<Retained<cl_program>>, Error> {
    // SAFETY: the caller's promise.
    let retain = |program| unsafe { retain_program(program) };
    programs.map(retain).collect()
}

/// What can be read of the log: the build's own result matters more than a failure here.
fn log(program: &Retained<cl_program>, chosen: &[cl_device_id]) -> String {
    let program = program.get();
    // SAFETY: the program is retained.
    let mut devices = unsafe { info::program(program, info::CL_PROGRAM_DEVICES) }.unwrap_or_default();
    devices.retain(|device| chosen.is_empty() || chosen.contains(device));
    let part = |&device: &cl_device_id| {
        // SAFETY: the program keeps its devices alive.
        unsafe {
            let log = info::build(program, device, info::CL_PROGRAM_BUILD_LOG).ok()?;
            if devices.len() == 1 {
                return Some(log);
            }
            let name = info::device(device, info::CL_DEVICE_NAME).unwrap_or_default();
            (!log.trim().is_empty()).then(|| format!("{name}:\n{}\n", log.trim_end()))
        }
    };
    devices.iter().filter_map(part).collect()
}
