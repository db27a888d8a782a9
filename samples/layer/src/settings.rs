//! The layer's environment variables.

use crate::hooks::{EXTENSIONS, ROOT};
use crate::trace::say;
use std::env;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub static SETTINGS: LazyLock<Settings> = LazyLock::new(|| {
    let variable = |name| env::var(name).ok().filter(|value| !value.is_empty());
    let fault = variable("TRACE_LAYER_FAIL").and_then(|text| {
        let complain = |why: &&str| say(format_args!("ignoring TRACE_LAYER_FAIL={text}: {why}"));
        Fault::parse(&text).inspect_err(complain).ok()
    });
    Settings { logs: variable("TRACE_LAYER_LOG").is_some_and(|value| value != "0"), fault }
});

pub struct Settings {
    pub logs: bool,
    pub fault: Option<Fault>,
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
        let mut hooks = ROOT.iter().chain(EXTENSIONS.iter().flat_map(|extension| extension.hooks));
        let hook = hooks.find(|hook| Some(hook.name) == name).ok_or("no such function")?;
        let only_call = parts.next().map(str::parse::<std::num::NonZeroU64>).transpose();
        let only_call = only_call.or(Err("`#` takes the number of a call, from 1"))?;
        Ok(Self { function: hook.name, only_call: only_call.map(u64::from), calls: 0.into() })
    }

    pub fn strikes(&self, function: &str) -> bool {
        function == self.function && self.only_call.is_none_or(|call| call == self.calls.fetch_add(1, Relaxed) + 1)
    }
}
