//! What a call left behind: the contents of the memory objects, and what it wrote to the host.

use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ptr::{null, null_mut};

use opencl_sys::*;

use super::arguments::{Arguments, BYTES, Room};
use crate::session::Session;

impl Arguments<'_> {
    pub fn effects(self, function: Function, status: cl_int) -> String {
        let Session { queue, .. } = self.fixture.session;
        succeed!(clFinish(queue));
        let mut effects = String::new();
        let mut contents = |name: &str, read: &dyn Fn(*mut std::ffi::c_void) -> cl_int| {
            let (mut bytes, mut hasher) = ([0_u8; BYTES], DefaultHasher::new());
            (read(bytes.as_mut_ptr().cast()), bytes).hash(&mut hasher);
            write!(effects, "{name} {:x}, ", hasher.finish() as u16).unwrap();
        };
        for buffer in self.buffers {
            contents("buffer", &|to| unsafe {
                clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, BYTES, to, 0, null(), null_mut())
            });
        }
        for image in self.images.into_iter().filter(|image| !self.buffers.contains(image)) {
            let (origin, region) = ([0; 3], [4, 4, 1]);
            contents("image", &|to| unsafe {
                clEnqueueReadImage(
                    queue,
                    image,
                    CL_TRUE,
                    origin.as_ptr(),
                    region.as_ptr(),
                    0,
                    0,
                    to,
                    0,
                    null(),
                    null_mut(),
                )
            });
        }
        if !function.name().ends_with("Free") {
            for &shared in &self.shared {
                contents("shared", &|to| unsafe {
                    clEnqueueSVMMemcpy(queue, CL_TRUE, to, shared, BYTES, 0, null(), null_mut())
                });
            }
        }
        for (parameter, room) in self.rooms.iter().filter(|_| status == CL_SUCCESS) {
            write!(effects, "{parameter} {}, ", self.written(function, parameter, room)).unwrap();
        }
        effects
    }

    fn written(&self, function: Function, parameter: &str, room: &Room) -> String {
        let Session { platform, device, context, .. } = self.fixture.session;
        let words = &room[..room.iter().rposition(|word| *word != 0).map_or(0, |last| last + 1)];
        let first = room[0] as usize;
        let is_time = parameter.ends_with("timestamp") || function == Function::clGetEventProfilingInfo;
        match parameter {
            "event" if first != 0 => {
                succeed!(clWaitForEvents(1, &(first as cl_event)));
                format!("of command {:#x}", query!(cl_command_type: clGetEventInfo(first as _, CL_EVENT_COMMAND_TYPE)))
            }
            _ if first == platform as usize => "the platform".into(),
            _ if first == device as usize => "the device".into(),
            _ if first == context as usize => "the context".into(),
            _ if is_time || ["platforms", "devices", "out_devices", "kernels"].contains(&parameter) => {
                format!("{} of them", words.len())
            }
            _ => format!("{words:x?}"),
        }
    }
}
