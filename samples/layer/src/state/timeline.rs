//! Writes calls and commands in Chrome's trace format, as they end.

use super::device_times::Command;
use crate::call::Handle;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

/// The format groups tracks by process.
const HOST: u32 = 1;
const DEVICE: u32 = 2;

/// `None` once it is closed.
pub struct Timeline(Mutex<Option<Writer>>);

struct Writer {
    file: BufWriter<File>,
    /// The first failure to write.
    result: io::Result<()>,
    is_empty: bool,
    queues: FxHashMap<Handle, Queue>,
    tracks: usize,
}

struct Queue {
    /// Added to the device's nanoseconds, it gives the session's.
    offset: i128,
    /// Each one's number, and when its last command ends. Commands that overlap need a track each.
    tracks: Vec<(usize, u64)>,
}

impl Writer {
    fn write(&mut self, event: Value) {
        if std::mem::take(&mut self.is_empty) {
            self.put(format_args!("[{}", label("process_name", HOST, 0, "Host")));
            self.write(label("process_name", DEVICE, 0, "Device"));
        }
        self.put(format_args!(",\n{event}"));
    }

    fn put(&mut self, text: std::fmt::Arguments) {
        if self.result.is_ok() {
            self.result = self.file.write_fmt(text);
        }
    }
}

fn label(what: &str, process: u32, track: usize, name: &str) -> Value {
    json!({ "ph": "M", "name": what, "pid": process, "tid": track, "args": { "name": name } })
}

fn slice(name: &str, process: u32, track: usize, nanoseconds: Range<i128>) -> Value {
    let [start, length] = [nanoseconds.start, nanoseconds.end - nanoseconds.start].map(|time| time as f64 / 1e3);
    json!({ "ph": "X", "name": name, "pid": process, "tid": track, "ts": start, "dur": length })
}

impl Timeline {
    pub fn create(path: &Path, problems: &mut Vec<String>) -> Option<Self> {
        let complain = |error| problems.push(format!("ignoring TRACE_LAYER_TIMELINE={}: {error}", path.display()));
        let file = BufWriter::new(File::create(path).map_err(complain).ok()?);
        Some(Self(Some(Writer { file, result: Ok(()), is_empty: true, queues: Default::default(), tracks: 0 }).into()))
    }

    fn with(&self, body: impl FnOnce(&mut Writer)) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).as_mut().map(body);
    }

    pub fn call(&self, function: &str, thread: usize, time: Range<Duration>) {
        let nanoseconds = time.start.as_nanos() as i128..time.end.as_nanos() as i128;
        self.with(|writer| writer.write(slice(function, HOST, thread, nanoseconds)));
    }

    /// A new queue may have an old one's address, and another device's clock.
    pub fn forget(&self, queue: Handle) {
        self.with(|writer| drop(writer.queues.remove(&queue)));
    }

    /// `queued` and `ran` are by the device's clock.
    pub fn command(&self, handle: Handle, command: &Command, queued: u64, ran: Range<u64>) {
        self.with(|writer| {
            let offset = command.enqueued.as_nanos() as i128 - i128::from(queued);
            let queue = writer.queues.entry(handle).or_insert(Queue { offset, tracks: Vec::new() });
            let free = queue.tracks.iter().position(|(_, end)| *end <= ran.start);
            let index = free.unwrap_or_else(|| {
                writer.tracks += 1;
                queue.tracks.push((writer.tracks, 0));
                queue.tracks.len() - 1
            });
            queue.tracks[index].1 = ran.end;
            let track = queue.tracks[index].0;
            let time = i128::from(ran.start) + queue.offset..i128::from(ran.end) + queue.offset;
            if free.is_none() {
                writer.write(label("thread_name", DEVICE, track, &format!("Queue {handle:#x}")));
            }
            let mut event = slice(&command.name, DEVICE, track, time);
            if command.bytes > 0 {
                event["args"] = json!({ "bytes": command.bytes });
            }
            writer.write(event);
        });
    }

    pub fn close(&self) -> io::Result<()> {
        let Some(mut writer) = self.0.lock().unwrap_or_else(PoisonError::into_inner).take() else {
            return Ok(());
        };
        let end = if writer.is_empty { "[]" } else { "]" };
        writer.put(format_args!("{end}\n"));
        writer.result.and_then(|()| writer.file.flush())
    }
}
