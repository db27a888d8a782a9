//! What each parameter is for, from its C type and the facts. The docs and `facts` both say this.

use super::api::Api;
use super::constant_types::matches;
use super::facts::{self, Function, Pointee};
use super::model::{Item, Member};

pub struct Object {
    pub ty: &'static str,
    /// Its variant of `facts::Object`.
    pub variant: &'static str,
    pub noun: &'static str,
    pub invalid: &'static str,
    /// The function that gives a reference up.
    pub release: Option<&'static str>,
}

const fn object([ty, variant, noun, invalid, release]: [&'static str; 5]) -> Object {
    Object { ty, variant, noun, invalid, release: if release.is_empty() { None } else { Some(release) } }
}

#[rustfmt::skip]
pub const OBJECTS: [Object; 13] = [
    object(["cl_platform_id", "Platform", "platform", "CL_INVALID_PLATFORM", ""]),
    object(["cl_device_id", "Device", "device", "CL_INVALID_DEVICE", "clReleaseDevice"]),
    object(["cl_context", "Context", "context", "CL_INVALID_CONTEXT", "clReleaseContext"]),
    object(["cl_command_queue", "Queue", "queue", "CL_INVALID_COMMAND_QUEUE", "clReleaseCommandQueue"]),
    object(["cl_mem", "Memory", "memory object", "CL_INVALID_MEM_OBJECT", "clReleaseMemObject"]),
    object(["cl_sampler", "Sampler", "sampler", "CL_INVALID_SAMPLER", "clReleaseSampler"]),
    object(["cl_program", "Program", "program", "CL_INVALID_PROGRAM", "clReleaseProgram"]),
    object(["cl_kernel", "Kernel", "kernel", "CL_INVALID_KERNEL", "clReleaseKernel"]),
    object(["cl_event", "Event", "event", "CL_INVALID_EVENT", "clReleaseEvent"]),
    object(["cl_semaphore_khr", "Semaphore", "semaphore", "CL_INVALID_SEMAPHORE_KHR", "clReleaseSemaphoreKHR"]),
    object(["cl_command_buffer_khr", "CommandBuffer", "command buffer", "CL_INVALID_COMMAND_BUFFER_KHR", "clReleaseCommandBufferKHR"]),
    object(["cl_mutable_command_khr", "MutableCommand", "mutable command", "CL_INVALID_MUTABLE_COMMAND_KHR", ""]),
    object(["cl_accelerator_intel", "Accelerator", "accelerator", "CL_INVALID_ACCELERATOR_INTEL", "clReleaseAcceleratorINTEL"]),
];

pub fn object_of(ty: &str) -> Option<&'static Object> {
    OBJECTS.iter().find(|object| object.ty == ty)
}

/// As `facts::Role`, with parameters by name.
#[derive(Clone, Copy, PartialEq)]
pub enum Role<'a> {
    Value,
    One,
    List { length: &'a str },
    Filled { room: &'a str, count: &'a str },
    Origin,
    Region,
    Text,
    Sources { count: &'a str, lengths: &'a str },
    Properties,
    Answer,
    Opaque,
}

pub struct Parameter<'a> {
    pub name: &'a str,
    pub role: Role<'a>,
    /// Of the value, or of what it points to.
    pub ty: &'a str,
    pub output: bool,
    /// `None` if the facts say nothing of it.
    pub facts: Option<&'a facts::Parameter>,
}

impl Parameter<'_> {
    pub fn is_callback(&self) -> bool {
        self.ty.starts_with("Option<")
    }

    pub fn null(&self) -> Option<&str> {
        self.facts?.null.as_deref()
    }

    /// The status for a bad handle here.
    pub fn invalid(&self) -> Option<&str> {
        let object = object_of(self.ty).filter(|_| !self.output)?;
        Some(self.facts.and_then(|facts| facts.invalid.as_deref()).unwrap_or(object.invalid))
    }
}

pub fn parameters<'a>(api: &Api, function: &'a Item, facts: &'a Function) -> Vec<Parameter<'a>> {
    function.parameters().iter().map(|member| parameter(api, member, facts.args.get(&member.name))).collect()
}

fn parameter<'a>(api: &Api, Member { name, ty }: &'a Member, facts: Option<&'a facts::Parameter>) -> Parameter<'a> {
    let holds = facts.and_then(|facts| facts.holds.as_deref());
    let Some(pointee) = ty.strip_prefix("*mut ").or(ty.strip_prefix("*const ")) else {
        return Parameter { name, role: Role::Value, ty: holds.unwrap_or(ty), output: false, facts };
    };
    let role = match facts {
        Some(facts::Parameter { is: Some(Pointee::Origin), .. }) => Role::Origin,
        Some(facts::Parameter { is: Some(Pointee::Region), .. }) => Role::Region,
        Some(facts::Parameter { is: Some(Pointee::Answer), .. }) => Role::Answer,
        Some(facts::Parameter { is: Some(Pointee::Opaque), .. }) => Role::Opaque,
        Some(facts::Parameter { length: Some(room), count: Some(count), .. }) => Role::Filled { room, count },
        Some(facts::Parameter { length: Some(count), lengths: Some(lengths), .. }) => Role::Sources { count, lengths },
        Some(facts::Parameter { length: Some(length), .. }) => Role::List { length },
        None => Role::Opaque,
        _ if pointee == "c_char" => Role::Text,
        _ if api.is_property_list(pointee) => Role::Properties,
        _ if pointee == "c_void" => Role::Opaque,
        _ => Role::One,
    };
    let output = ty.starts_with("*mut") && role != Role::Opaque && facts.is_some_and(|facts| !facts.input);
    Parameter { name, role, ty: holds.unwrap_or(pointee), output, facts }
}

/// The kind of object that the caller gets a reference to, if the function makes any.
pub fn created(function: &Item, parameters: &[Parameter]) -> Option<&'static Object> {
    let listed = parameters.iter().find(|parameter| matches!(parameter.role, Role::Filled { .. }));
    let listed = listed.filter(|_| matches("clCreate*", function.name())).and_then(|list| object_of(list.ty));
    object_of(&function.signature()?.result).or(listed)
}
