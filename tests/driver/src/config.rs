//! Reads `TEST_DRIVER`. The crate's documentation lists the options.

use crate::boundary::{MAX_PLATFORMS, is_function};
use crate::misbehave::{Fault, Misbehaviour, Odd};
use crate::prelude::{CL_MAKE_VERSION, cl_version, version};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Icd {
    None,
    /// None, but the suffix query is answered.
    SuffixOnly,
    #[default]
    Version1,
    Version2,
    /// Version 2 with no functions in the table.
    PureVersion2,
}

/// One platform's options.
#[derive(Default)]
pub struct Config {
    pub version: cl_version,
    device_version: Option<cl_version>,
    pub devices: usize,
    pub il: bool,
    pub icd: Icd,
    pub shared_table: bool,
    pub platform_extensions: Vec<(String, cl_version)>,
    pub device_extensions: Vec<(String, cl_version)>,
    pub misbehaviour: Misbehaviour,
}

pub fn from_environment() -> Result<Vec<Config>, String> {
    let text = std::env::var("TEST_DRIVER").unwrap_or_default();
    let configs: Vec<_> = text.split(';').map(Config::parse).collect::<Result<_, _>>()?;
    if configs.len() > MAX_PLATFORMS {
        return Err(format!("more than {MAX_PLATFORMS} platforms"));
    }
    if configs[0].shared_table {
        return Err("the first platform has no table to share".into());
    }
    Ok(configs)
}

impl Config {
    fn parse(options: &str) -> Result<Self, String> {
        let mut config = Self { version: version(3, 1), devices: 1, ..Self::default() };
        for option in options.split_whitespace() {
            config.apply(option).ok_or_else(|| format!("cannot understand `{option}`"))?;
        }
        let icd = match config.icd {
            Icd::None | Icd::SuffixOnly => return Ok(config),
            Icd::Version1 => version(1, 0),
            Icd::Version2 | Icd::PureVersion2 => version(2, 0),
        };
        config.platform_extensions.push(("cl_khr_icd".into(), icd));
        Ok(config)
    }

    fn apply(&mut self, option: &str) -> Option<()> {
        let bad = &mut self.misbehaviour;
        let Some((key, value)) = option.split_once('=') else {
            match option {
                "il" => self.il = true,
                "icd2" => self.icd = Icd::Version2,
                "icd2-pure" => self.icd = Icd::PureVersion2,
                "no-icd" => self.icd = Icd::None,
                "no-table" => self.icd = Icd::SuffixOnly,
                "shared-table" => self.shared_table = true,
                "racy-devices" => bad.racy_devices = true,
                "late-devices" => bad.devices_hidden = true.into(),
                "silent-callbacks" => bad.silent_callbacks = true,
                "record" => bad.records = true,
                _ => return None,
            }
            return Some(());
        };
        let function = |name: &str| is_function(name).then(|| name.to_owned());
        match key {
            "version" => self.version = opencl_version(value)?,
            "device-version" => self.device_version = Some(opencl_version(value)?),
            "version-text" => bad.odd.push(Odd::platform_version(value)),
            "device-version-text" => bad.odd.push(Odd::device_version(value)),
            "devices" => self.devices = value.parse().ok()?,
            "extensions" => self.device_extensions.extend(each(value, extension)?),
            "platform-extensions" => self.platform_extensions.extend(each(value, extension)?),
            "null" => bad.null.extend(each(value, function)?),
            "fatal" => bad.fatal.extend(each(value, function)?),
            "fail" => bad.faults.extend(each(value, Fault::parse)?),
            "odd" => bad.odd.extend(each(value, Odd::parse)?),
            _ => return None,
        }
        Some(())
    }

    pub fn device_version(&self) -> cl_version {
        self.device_version.unwrap_or(self.version)
    }

    pub fn advertises(&self, extension: &str) -> bool {
        let mut all = self.platform_extensions.iter().chain(&self.device_extensions);
        all.any(|(name, _)| name == extension)
    }
}

fn each<T>(list: &str, parse: impl Fn(&str) -> Option<T>) -> Option<Vec<T>> {
    list.split(',').filter(|item| !item.is_empty()).map(parse).collect()
}

fn opencl_version(text: &str) -> Option<cl_version> {
    let known = ["1.0", "1.1", "1.2", "2.0", "2.1", "2.2", "3.0", "3.1"].contains(&text);
    revision(&format!("{text}.0")).filter(|_| known)
}

fn extension(text: &str) -> Option<(String, cl_version)> {
    let (name, number) = text.split_once('@').unwrap_or((text, "1.0.0"));
    Some((name.into(), revision(number)?))
}

fn revision(text: &str) -> Option<cl_version> {
    let parts: Option<Vec<_>> = text.split('.').map(|part| part.parse().ok()).collect();
    let [major, minor, patch] = parts?.try_into().ok()?;
    Some(CL_MAKE_VERSION(major, minor, patch))
}
