//! Odd answers to queries.

use crate::prelude::*;

pub struct Odd {
    query: cl_uint,
    change: Change,
}

enum Change {
    Text(Vec<u8>),
    Truncate(usize),
    ExtraByte,
    AbsurdSize,
}

impl Odd {
    pub fn parse(option: &str) -> Option<Self> {
        let (name, chosen) = match option.split_once("@0x") {
            Some((name, query)) => (name, Some(cl_uint::from_str_radix(query, 16).ok()?)),
            None => (option, None),
        };
        let (usual, change) = match name {
            "long-string" => (CL_DEVICE_NAME, Change::Text(vec![b'x'; 5000])),
            "inner-nul" => (CL_PROGRAM_BUILD_LOG, Change::Text(b"before\0after".into())),
            "invalid-utf8" => (CL_DEVICE_VENDOR, Change::Text(b"bad \xFF byte".into())),
            "empty" => (CL_DEVICE_PARTITION_PROPERTIES, Change::Truncate(0)),
            "ragged" => (CL_DEVICE_MAX_WORK_ITEM_SIZES, Change::ExtraByte),
            "short-uuid" => (CL_DEVICE_UUID, Change::Truncate(8)),
            "absurd-size" => (CL_DRIVER_VERSION, Change::AbsurdSize),
            _ => return None,
        };
        Some(Self { query: chosen.unwrap_or(usual), change })
    }

    pub fn platform_version(words: &str) -> Self {
        Self { query: CL_PLATFORM_VERSION, change: Change::Text(words.replace('_', " ").into()) }
    }

    pub fn device_version(words: &str) -> Self {
        Self { query: CL_DEVICE_VERSION, ..Self::platform_version(words) }
    }

    pub fn apply(&self, query: cl_uint, answer: Answer) -> Answer {
        match (&self.change, answer) {
            (_, answer) if query != self.query => answer,
            (Change::Text(bytes), _) => text(bytes),
            (Change::AbsurdSize, _) => Answer::Size(usize::MAX / 2),
            (Change::Truncate(size), Answer::Bytes(bytes)) => many(&bytes[..bytes.len().min(*size)]),
            (Change::ExtraByte, Answer::Bytes(bytes)) => many(&[&bytes[..], &[0]].concat()),
            (_, answer) => answer,
        }
    }
}
