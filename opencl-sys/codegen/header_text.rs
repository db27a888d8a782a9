//! What only the headers' text tells: which extension a name belongs to, and which comment stands
//! above a constant.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use super::Result;
use super::model::{Declaration, Kind};

/// The headers that wrapper.h takes declarations from, with the topic of those that have one.
const HEADERS: [(&str, Option<&str>); 11] = [
    ("cl_platform.h", None),
    ("cl.h", None),
    ("cl_gl.h", Some("sharing")),
    ("cl_egl.h", Some("sharing")),
    ("cl_d3d10.h", Some("sharing")),
    ("cl_d3d11.h", Some("sharing")),
    ("cl_dx9_media_sharing.h", Some("sharing")),
    ("cl_va_api_media_sharing_intel.h", Some("sharing")),
    ("cl_ext.h", None),
    ("cl_icd.h", Some("dispatch")),
    ("cl_layer.h", None),
];

/// Where a name is first written.
struct Place {
    position: usize,
    header: &'static str,
    extension: Option<String>,
    /// The comments above it in its header or extension, nearest last.
    comments: Vec<String>,
}

#[derive(Default)]
pub struct HeaderText {
    places: BTreeMap<String, Place>,
    /// Every `#define` that stands at the end.
    pub macros: BTreeSet<String>,
}

impl HeaderText {
    pub fn scan(ours: &Path, khronos: &Path) -> Result<Self> {
        let mut text = Self::default();
        let khronos = HEADERS.map(|(header, _)| (header, khronos.join("CL").join(header)));
        for (header, path) in khronos.into_iter().chain([("", ours.join("supplement.h"))]) {
            let bytes = fs::read(&path).map_err(|error| format!("{}: {error}", path.display()))?;
            text.scan_header(header, &String::from_utf8_lossy(&bytes));
        }
        Ok(text)
    }

    fn scan_header(&mut self, header: &'static str, source: &str) {
        let mut extension = None;
        let mut comments = Vec::new();
        let mut in_comment = false;
        for line in source.lines().map(str::trim) {
            if in_comment || line.starts_with("/*") {
                in_comment = !line.contains("*/");
                comments.push(line.to_owned());
                continue;
            }
            let code = line.split("/*").next().unwrap_or(line);
            let mut names: Vec<&str> = words(code).collect();
            match names[..] {
                ["define", name, "1"] if name.starts_with("cl_") => {
                    extension = Some(name.to_owned());
                    comments.clear();
                    continue;
                }
                ["define", name, ..] if code.starts_with('#') => {
                    self.macros.insert(name.to_owned());
                    names = vec![name];
                }
                ["undef", name] => {
                    self.macros.remove(name);
                    continue;
                }
                _ if code.starts_with('#') => continue,
                // A constant's place is its definition, not a use.
                _ => names.retain(|name| !name.starts_with("CL_")),
            }
            for name in names {
                let name = name.strip_suffix("_t").or(name.strip_suffix("_fn")).unwrap_or(name);
                let position = self.places.len();
                let place = self.places.entry(name.to_owned()).or_insert_with(|| Place {
                    position,
                    header,
                    extension: extension.clone(),
                    comments: comments[comments.len().saturating_sub(3)..].to_vec(),
                });
                // Extensions repeat some core constants for older targets.
                if name.starts_with("CL_") && place.extension.is_none() {
                    place.extension.clone_from(&extension);
                }
            }
        }
    }

    pub fn position_of(&self, name: &str) -> Option<usize> {
        Some(self.places.get(name)?.position)
    }

    pub fn extension_of(&self, name: &str) -> Option<&str> {
        self.places.get(name)?.extension.as_deref()
    }

    /// The last few comment lines above `name`, nearest first.
    pub fn comments_above(&self, name: &str) -> impl Iterator<Item = &String> {
        self.places.get(name).into_iter().flat_map(|place| place.comments.iter().rev())
    }

    pub fn is_core(&self, name: &str) -> bool {
        self.places.get(name).is_some_and(|place| place.header == "cl.h")
    }

    pub fn is_limit(&self, name: &str) -> bool {
        self.places.get(name).is_some_and(|place| place.header == "cl_platform.h")
    }

    pub fn is_status(&self, name: &str) -> bool {
        let comment = self.comments_above(name).next();
        comment.is_some_and(|comment| comment.to_lowercase().starts_with("/* error"))
    }

    pub fn topic_of(&self, declaration: &Declaration) -> &'static str {
        let name = declaration.c_name();
        let header = self.places.get(name).map(|place| place.header);
        let by_header = HEADERS.iter().find(|(known, _)| Some(*known) == header);
        let constant = matches!(declaration.kind, Kind::Constant { .. });
        let maker = self.extension_of(name).and_then(|extension| extension.split('_').nth(1));
        match (by_header.and_then(|(_, topic)| *topic), maker.filter(|_| !self.is_core(name))) {
            _ if matches!(declaration.kind, Kind::Function(_)) => "signatures",
            _ if constant && name.contains("_EXTENSION_") && maker.is_some() => "extension_names",
            _ if constant && self.is_status(name) => "errors",
            _ if constant && self.is_limit(name) => "limits",
            (Some(topic), _) => topic,
            (None, Some("khr" | "ext" | "loader")) => "khronos",
            (None, Some(_)) => "vendor",
            (None, None) if constant => "constants",
            (None, None) => "types",
        }
    }
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}
