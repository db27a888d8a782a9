//! What the layer says at exit: calls, device times, and what was left.

use super::complaint;
use crate::call::Handle;
use crate::explain::places;
use crate::state::Session;
use crate::state::sites::{Site, Stack};
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::atomic::Ordering::SeqCst;

pub fn write_once(session: &Session) {
    if session.has_reported.swap(true, SeqCst) {
        return;
    }
    let mut lines = Vec::new();
    if let Some(Err(error)) = session.timeline.as_ref().map(|timeline| timeline.close()) {
        lines.push(format!("the timeline is incomplete: {error}"));
    }
    calls(session, &mut lines);
    if session.settings.times_device {
        device_times(session, &mut lines);
    }
    leaks(session, &mut lines);
    session.output.say_all(&lines);
}

fn calls(session: &Session, lines: &mut Vec<String>) {
    let (mut sums, ms_per_tick) = (session.threads.sums(), session.start.seconds_per_tick() * 1e3);
    sums.sort_by_key(|sum| Reverse(sum.ticks));
    lines.push(format!("{:>9} {:>9} {:>12}  function", "calls", "failures", "ms"));
    for sum in sums {
        let ms = sum.ticks as f64 * ms_per_tick;
        lines.push(format!("{:>9} {:>9} {ms:>12.3}  {}", sum.calls, sum.failures, sum.function));
    }
}

fn device_times(session: &Session, lines: &mut Vec<String>) {
    let mut sums = Vec::from_iter(session.device_times.sums());
    sums.sort_by_key(|(_, sum)| Reverse(sum.time));
    lines.push(format!(
        "{:>9} {:>12} {:>12} {:>14}  kernel or transfer",
        "commands", "device ms", "longest ms", "bytes"
    ));
    for (name, sum) in sums {
        let [time, longest] = [sum.time, sum.longest].map(|time| time.as_secs_f64() * 1e3);
        lines.push(format!("{:>9} {time:>12.3} {longest:>12.3} {:>14}  {name}", sum.commands, sum.bytes));
    }
    if let unfinished @ 1.. = session.device_times.unfinished() {
        lines.push(format!("commands not seen to end: {unfinished}"));
    }
}

/// Something that was never released or unmapped.
struct Left {
    kind: &'static str,
    address: Handle,
    bytes: usize,
    references: u32,
    made: Site,
}

fn leaks(session: &Session, lines: &mut Vec<String>) {
    let objects = [&session.objects, &session.allocations].into_iter().flat_map(|objects| {
        objects.live(|address, record| {
            let (kind, bytes, references) = (record.kind.name(), record.bytes, record.references);
            record.made.map(|made| Left { kind, address, bytes, references, made })
        })
    });
    let objects = Vec::from_iter(objects.flatten());
    lines.push(format!("live objects: {}", objects.len()));
    groups(session, "never released", objects, lines);
    let mappings = session.mappings.all().into_iter();
    let mappings =
        mappings.map(|it| Left { kind: "mapping", address: it.address, bytes: it.bytes, references: 0, made: it.made });
    groups(session, "never unmapped", mappings.collect(), lines);
}

/// A line for each kind and function, largest first. With backtraces, one for each stack.
fn groups(session: &Session, heading: &str, all: Vec<Left>, lines: &mut Vec<String>) {
    let mut groups = BTreeMap::<(&str, &str, Option<&Stack>), Vec<Left>>::new();
    for left in all {
        let stack = left.made.stack.filter(|_| session.settings.backtraces);
        groups.entry((left.kind, left.made.function.name(), stack)).or_default().push(left);
    }
    let bytes = |group: &[Left]| group.iter().map(|left| left.bytes as u128).sum::<u128>();
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_cached_key(|(_, group)| Reverse((bytes(group), group.len())));
    for ((kind, function, stack), group) in groups {
        let mut line = format!("{heading}: {} {kind} from {function}", group.len());
        if let bytes @ 1.. = bytes(&group) {
            line += &format!(", {bytes} bytes");
        }
        if let references @ 1.. = group.iter().map(|left| u64::from(left.references)).sum() {
            line += &format!(", references: {references}");
        }
        let example = group.iter().find(|left| left.made.stack.is_some()).unwrap_or(&group[0]);
        line += &format!("; {} {:#x}", if group.len() == 1 { "it is" } else { "one is" }, example.address);
        line.extend(example.made.stack.and_then(places::caller).map(|caller| format!(", made in {caller}")));
        lines.push(line);
        lines.extend(stack.into_iter().flat_map(complaint::backtrace));
    }
}
