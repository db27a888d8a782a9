//! What the layer needs to know of a function, worked out from the crate's facts at compile time.

use opencl_sys::facts::{self, Effect, Object, Role, Type};

/// What a function asks of the layer, beyond what its parameters' facts say.
#[derive(Clone, Copy, PartialEq)]
pub enum Duty {
    None,
    Allocates,
    /// Its last parameter.
    Frees,
    FreesList,
    MovesRectangle,
    Maps,
    Unmaps,
    SetsArgument,
    SetsPointerArgument,
    Launches,
    Builds,
    Links,
    SetsEventCallback,
    SetsDestructor,
    RunsOnHost,
    CreatesContext,
    CreatesQueue,
    AsksQueue,
    AsksProfile,
    AsksBuild,
    AsksArgument,
    LooksUp,
}

impl Duty {
    const fn of(name: &str) -> Self {
        match name.as_bytes() {
            b"clSVMAlloc" | b"clSVMAllocARM" | b"clSVMAllocWithPropertiesKHR" => Self::Allocates,
            b"clHostMemAllocINTEL" | b"clDeviceMemAllocINTEL" | b"clSharedMemAllocINTEL" => Self::Allocates,
            b"clSVMFree" | b"clSVMFreeARM" | b"clSVMFreeWithPropertiesKHR" => Self::Frees,
            b"clMemFreeINTEL" | b"clMemBlockingFreeINTEL" => Self::Frees,
            b"clEnqueueSVMFree" | b"clEnqueueSVMFreeARM" => Self::FreesList,
            b"clEnqueueReadBufferRect" | b"clEnqueueWriteBufferRect" | b"clEnqueueCopyBufferRect" => {
                Self::MovesRectangle
            }
            b"clEnqueueMapBuffer" | b"clEnqueueMapImage" | b"clEnqueueSVMMap" | b"clEnqueueSVMMapARM" => Self::Maps,
            b"clEnqueueUnmapMemObject" | b"clEnqueueSVMUnmap" | b"clEnqueueSVMUnmapARM" => Self::Unmaps,
            b"clSetKernelArg" => Self::SetsArgument,
            b"clSetKernelArgSVMPointer" | b"clSetKernelArgSVMPointerARM" => Self::SetsPointerArgument,
            b"clSetKernelArgMemPointerINTEL" | b"clSetKernelArgDevicePointerEXT" => Self::SetsPointerArgument,
            b"clEnqueueNDRangeKernel" | b"clEnqueueTask" | b"clCommandNDRangeKernelKHR" => Self::Launches,
            b"clBuildProgram" | b"clCompileProgram" => Self::Builds,
            b"clLinkProgram" => Self::Links,
            b"clSetEventCallback" => Self::SetsEventCallback,
            b"clSetMemObjectDestructorCallback" | b"clSetMemObjectDestructorAPPLE" => Self::SetsDestructor,
            b"clSetContextDestructorCallback" | b"clSetProgramReleaseCallback" => Self::SetsDestructor,
            b"clEnqueueNativeKernel" => Self::RunsOnHost,
            b"clCreateContext" | b"clCreateContextFromType" => Self::CreatesContext,
            b"clCreateCommandQueue" | b"clCreateCommandQueueWithProperties" => Self::CreatesQueue,
            b"clCreateCommandQueueWithPropertiesKHR" => Self::CreatesQueue,
            b"clGetCommandQueueInfo" => Self::AsksQueue,
            b"clGetEventProfilingInfo" => Self::AsksProfile,
            b"clGetProgramBuildInfo" => Self::AsksBuild,
            b"clGetKernelArgInfo" => Self::AsksArgument,
            b"clGetExtensionFunctionAddress" | b"clGetExtensionFunctionAddressForPlatform" => Self::LooksUp,
            _ => Self::None,
        }
    }
}

/// A set of parameters, which yields their indices.
#[derive(Clone, Copy)]
pub struct Indices(u32);

impl Iterator for Indices {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        let first = (self.0 != 0).then_some(self.0.trailing_zeros() as usize)?;
        self.0 &= self.0 - 1;
        Some(first)
    }
}

/// Each `Option<usize>` is the index of a parameter.
pub struct Function {
    pub facts: &'static facts::Function,
    /// Its place in `facts::FUNCTIONS`.
    pub number: usize,
    pub duty: Duty,
    /// The handles and lists of handles that it is given.
    pub handles: Indices,
    /// The first handle, which is what a new object belongs to.
    pub subject: Option<usize>,
    pub errcode: Option<usize>,
    /// Where it puts its command's event.
    pub event: Option<usize>,
    /// The array that it fills with handles.
    pub filled: Option<usize>,
    pub size: Option<usize>,
    pub kernel: Option<usize>,
    pub image_desc: Option<usize>,
    /// Whether what it returns is a status.
    pub returns_status: bool,
    /// Whether all it does is release the handle that it is given.
    pub is_release: bool,
}

impl Function {
    pub const fn of(facts: &'static facts::Function) -> Self {
        let errcode = position(facts, "errcode_ret");
        let (mut handles, mut subject, mut event, mut filled) = (0, None, None, None);
        let mut index = facts.parameters.len();
        while index > 0 {
            index -= 1;
            let parameter = &facts.parameters[index];
            match (parameter.ty, parameter.role, parameter.output) {
                (Type::Handle(Object::MutableCommand), ..) => {}
                (Type::Handle(_), Role::Value, _) => (handles, subject) = (handles | 1 << index, Some(index)),
                (Type::Handle(_), Role::List { .. }, false) => handles |= 1 << index,
                (Type::Handle(Object::Event), Role::One, true) => event = Some(index),
                (Type::Handle(_), Role::Filled { .. }, _) => filled = Some(index),
                _ => {}
            }
        }
        let mut number = 0;
        while !is_same(facts::FUNCTIONS[number].name, facts.name) {
            number += 1;
        }
        Self {
            facts,
            number,
            duty: Duty::of(facts.name),
            handles: Indices(handles),
            subject,
            errcode,
            event,
            filled,
            size: position(facts, "size"),
            kernel: position(facts, "kernel"),
            image_desc: position(facts, "image_desc"),
            is_release: handles == 1 && matches!((facts.effect, Duty::of(facts.name)), (Effect::Releases, Duty::None)),
            returns_status: matches!(facts.result, Type::Named(_) | Type::Signed(_)),
        }
    }

    pub fn name(&self) -> &'static str {
        self.facts.name
    }
}

pub const fn position(function: &facts::Function, parameter: &str) -> Option<usize> {
    let mut index = 0;
    while index < function.parameters.len() {
        if is_same(function.parameters[index].name, parameter) {
            return Some(index);
        }
        index += 1;
    }
    None
}

/// `==`, which is not `const`.
const fn is_same(left: &str, right: &str) -> bool {
    let (left, right) = (left.as_bytes(), right.as_bytes());
    let mut rest = left.len();
    if rest != right.len() {
        return false;
    }
    while rest > 0 && left[rest - 1] == right[rest - 1] {
        rest -= 1;
    }
    rest == 0
}
