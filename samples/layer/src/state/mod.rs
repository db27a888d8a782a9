//! What the layer remembers about a process.

pub mod device_times;
pub mod mappings;
pub mod objects;
pub mod output;
mod peek;
pub mod record;
mod records;
pub mod settings;
mod shards;
pub mod sites;
pub mod timeline;
pub mod totals;

use crate::call::Call;
use crate::clock;
use opencl_sys::cl_int;
use rustc_hash::FxHashMap;
use shards::Lock;
use std::sync::atomic::AtomicBool;

pub struct Session {
    pub settings: settings::Settings,
    /// Whether any setting adds work to every call.
    pub has_extras: bool,
    pub start: clock::Start,
    pub output: output::Output,
    pub timeline: Option<timeline::Timeline>,
    pub threads: totals::Threads,
    pub objects: objects::Objects,
    /// Shared virtual and unified shared memory. A device's address may equal some handle.
    pub allocations: objects::Objects,
    pub mappings: mappings::Mappings,
    pub device_times: device_times::DeviceTimes,
    /// How often each function has been complained about, for each status.
    pub complaints: Lock<FxHashMap<(usize, cl_int), usize>>,
    pub has_reported: AtomicBool,
    stacks: sites::Stacks,
    /// Settings that could not be followed.
    problems: Vec<String>,
}

impl Session {
    pub fn new(is_forked: bool) -> Self {
        let mut problems = Vec::new();
        let settings = settings::Settings::read(is_forked, &mut problems);
        Self {
            has_extras: settings.logs || settings.times_device || settings.fault.is_some(),
            start: clock::Start::now(),
            output: output::Output::open(settings.file.as_deref(), &mut problems),
            timeline: settings.timeline.as_deref().and_then(|path| timeline::Timeline::create(path, &mut problems)),
            threads: Default::default(),
            objects: Default::default(),
            allocations: Default::default(),
            mappings: Default::default(),
            device_times: Default::default(),
            complaints: Default::default(),
            has_reported: false.into(),
            stacks: Default::default(),
            settings,
            problems,
        }
    }

    pub fn announce(&self) {
        self.problems.iter().for_each(|problem| self.output.say(problem));
    }

    /// Where `call` is being made.
    #[inline]
    pub fn site(&self, call: &Call) -> sites::Site {
        let stack = call.is_detailed.then(|| self.stacks.current(self.settings.backtraces));
        sites::Site { function: call.function, stack }
    }
}
