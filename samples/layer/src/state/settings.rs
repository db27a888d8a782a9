//! The layer's environment variables.

use opencl_sys::facts;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::{env, process};

pub struct Settings {
    pub logs: bool,
    pub backtraces: bool,
    pub refuses: bool,
    pub times_device: bool,
    pub fault: Option<Fault>,
    pub file: Option<PathBuf>,
    pub timeline: Option<PathBuf>,
}

impl Settings {
    pub fn read(is_forked: bool, problems: &mut Vec<String>) -> Self {
        let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
        let switch = |name| variable(name).map(|value| value != "0");
        let id = process::id().to_string();
        let path =
            |name| variable(name).map(|path| path.to_str().map_or(path.clone(), |text| text.replace("%p", &id).into()));
        let fault = variable("TRACE_LAYER_FAIL").and_then(|text| {
            let text = text.to_string_lossy();
            Fault::parse(&text).map_err(|why| problems.push(format!("ignoring TRACE_LAYER_FAIL={text}: {why}"))).ok()
        });
        let mut timeline = path("TRACE_LAYER_TIMELINE");
        // A child must not write over its parent's.
        if let Some(timeline) = timeline.as_mut().filter(|_| is_forked) {
            timeline.push(format!(".{id}"));
        }
        Self {
            logs: switch("TRACE_LAYER_LOG").unwrap_or(false),
            backtraces: switch("TRACE_LAYER_BACKTRACE").unwrap_or(false),
            refuses: switch("TRACE_LAYER_REFUSE").unwrap_or(true),
            times_device: switch("TRACE_LAYER_DEVICE_TIME").unwrap_or(false) || timeline.is_some(),
            fault,
            file: path("TRACE_LAYER_FILE").map(PathBuf::from),
            timeline: timeline.map(PathBuf::from),
        }
    }
}

/// The call that is made to fail.
pub struct Fault {
    function: &'static str,
    only_call: Option<u64>,
    calls: AtomicU64,
}

impl Fault {
    fn parse(text: &str) -> Result<Self, &'static str> {
        let mut parts = text.splitn(2, '#');
        let name = parts.next();
        let function =
            facts::FUNCTIONS.iter().find(|function| Some(function.name) == name).ok_or("no such function")?;
        let only_call = parts.next().map(str::parse::<std::num::NonZeroU64>).transpose();
        let only_call = only_call.or(Err("`#` takes the number of a call, from 1"))?;
        Ok(Self { function: function.name, only_call: only_call.map(u64::from), calls: 0.into() })
    }

    pub fn strikes(&self, function: &str) -> bool {
        function == self.function && self.only_call.is_none_or(|call| call == self.calls.fetch_add(1, Relaxed) + 1)
    }
}
