//! A build that goes on while the host does something else.
//!
//! `clBuildProgram` takes a callback for this, but drivers block all the same. So the `callback`
//! module makes the call on another thread, and sends a message when it has ended.

use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use anyhow::{Context, bail};
use opencl_sys::callback::{self, Kind};
use samples::steps::{context_and_queue, require_compiler};
use samples::{Cleanup, Device, Result, create_program};

use crate::scale;

const FRAME: Duration = Duration::from_millis(1);

pub fn run(device: &Device) -> Result<String> {
    let mut frames = 0;
    let mut cleanup = Cleanup::default();
    // SAFETY: `cleanup` keeps each handle alive.
    unsafe {
        require_compiler(device)?;
        let (context, queue) = context_and_queue(device, &mut cleanup)?;
        let program = cleanup.add(create_program(context, scale::SOURCE)?);

        let (sender, receiver) = callback::channel();
        sender.build(program, &[device.id], c"", ())?;

        let message = loop {
            match receiver.recv_timeout(FRAME) {
                // An application would draw a frame here, or load its data.
                Err(RecvTimeoutError::Timeout) => frames += 1,
                received => break received?,
            }
        };
        let Kind::Built(build) = message.kind else { bail!("no message about a build: {message:?}") };
        build.result.with_context(|| format!("Build log:\n{}", build.log))?;

        scale::run_and_verify(context, queue, program)?;
    }
    cleanup.release()?;
    Ok(format!("the host's loop went round {frames} times during the build"))
}
