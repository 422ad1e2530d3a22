//! Gives threads lasting names. A thread that starts after a like one has ended takes its place, so a loop that runs
//! `cut` a thousand times is one row, `cut`, and two at a time are `cut` and `cut 2`.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use chokepoint_report::{Activity, Usage};

const BRIEF: &str = "brief children";

/// One thread's part of a stretch.
#[derive(Default)]
pub struct Stay {
    /// Named for its role, with no number.
    pub activity: Activity,
    /// The first and the last look at which it was seen.
    pub looks: (u64, u64),
    pub has_ended: bool,
    /// Its CPU time at its last few looks, whichever stretch they were in. What it used unseen goes by this.
    pub lately_s: f64,
    /// The lane that it had in the stretch before.
    pub lane: Option<usize>,
}

#[derive(Default)]
struct Lane {
    activity: Activity,
    taken: Vec<RangeInclusive<u64>>,
    /// How busy the threads that ended in it had lately been.
    ended_s: f64,
}

/// Joins the stays, and notes in each its lane. `unseen` is what threads used between their last look and their end,
/// and all that those used which were never seen.
pub fn join(stays: &mut [&mut Stay], unseen: Usage, wall_s: f64) -> Vec<Activity> {
    let mut roles = BTreeMap::<String, Vec<Lane>>::new();
    stays.sort_by_key(|stay| (stay.lane.is_none(), stay.looks));
    for stay in stays {
        let (lanes, (first, last)) = (roles.entry(stay.activity.name.clone()).or_default(), stay.looks);
        let is_free = |lane: &Lane| lane.taken.iter().all(|taken| *taken.end() < first || last < *taken.start());
        let at = *stay.lane.get_or_insert_with(|| lanes.iter().position(is_free).unwrap_or(lanes.len()));
        lanes.resize_with(lanes.len().max(at + 1), Lane::default);
        let (lane, own) = (&mut lanes[at], &stay.activity);
        lane.taken.push(first..=last);
        lane.ended_s += if stay.has_ended { stay.lately_s } else { 0.0 };
        lane.activity = Activity {
            name: numbered(&own.name, at),
            present_s: lane.activity.present_s + own.present_s,
            usage: lane.activity.usage + own.usage,
            waits: std::array::from_fn(|wait| lane.activity.waits[wait] + own.waits[wait]),
            ..own.clone()
        };
    }
    let lanes = roles.into_values().flatten().filter(|lane| !lane.taken.is_empty()).collect();
    share_out(lanes, unseen, wall_s)
}

/// Those that were seen to end stand for those that were not seen, as far as their lanes have time to spare.
fn share_out(lanes: Vec<Lane>, unseen: Usage, wall_s: f64) -> Vec<Activity> {
    let (ended_s, mut left) = (lanes.iter().map(|lane| lane.ended_s).sum::<f64>(), 1.0);
    let mut all = Vec::new();
    for Lane { mut activity, ended_s: own_s, .. } in lanes {
        if own_s > 0.0 {
            let room = (1.1 * wall_s - activity.usage.cpu_s).max(0.0) / unseen.cpu_s.max(f64::MIN_POSITIVE);
            let share = (own_s / ended_s).min(room);
            activity.usage += unseen.times(share);
            left -= share;
        }
        all.push(activity);
    }
    if left > 1e-6 && unseen != Usage::default() {
        let count = (left * unseen.cpu_s / wall_s / 1.1).ceil().clamp(1.0, 4096.0);
        let usage = unseen.times(left / count);
        let brief = |at| Activity { name: numbered(BRIEF, at), is_process: true, usage, ..Activity::default() };
        all.extend((0..count as usize).map(brief));
    }
    all
}

pub fn numbered(role: &str, lane: usize) -> String {
    if lane == 0 { role.to_owned() } else { format!("{role} {}", lane + 1) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stay(name: &str, looks: (u64, u64), cpu_s: f64) -> Stay {
        let activity =
            Activity { name: name.into(), usage: Usage { cpu_s, ..Usage::default() }, ..Activity::default() };
        Stay { activity, looks, has_ended: looks.1 < 9, lately_s: cpu_s, lane: None }
    }

    fn joined(mut stays: Vec<Stay>, unseen_s: f64) -> Vec<(String, f64)> {
        let unseen = Usage { cpu_s: unseen_s, ..Usage::default() };
        let lanes = join(&mut stays.iter_mut().collect::<Vec<_>>(), unseen, 1.0);
        lanes.into_iter().map(|lane| (lane.name, lane.usage.cpu_s)).collect()
    }

    #[test]
    fn successors_share_a_lane_and_take_what_was_not_seen() {
        let stays = vec![
            stay("sh", (0, 9), 0.0),
            stay("cut", (0, 3), 0.25),
            stay("cut", (4, 9), 0.5),
            stay("cut", (5, 9), 0.5),
        ];
        assert_eq!(joined(stays, 0.25), [("cut".into(), 1.0), ("cut 2".into(), 0.5), ("sh".into(), 0.0)]);
    }

    #[test]
    fn a_thread_that_ends_before_the_first_look_of_a_stretch_keeps_its_last_moments() {
        let gzip = Stay { lately_s: 0.5, ..stay("gzip", (0, 1), 0.0) };
        let shell = Stay { lately_s: 0.0, ..stay("sh", (0, 1), 0.125) };
        assert_eq!(joined(vec![gzip, shell], 0.25), [("gzip".into(), 0.25), ("sh".into(), 0.125)]);
    }

    #[test]
    fn children_that_were_never_seen_get_lanes_of_their_own() {
        let lanes = joined(vec![stay("xargs", (0, 9), 0.0)], 1.5);
        assert_eq!(lanes[1..], [("brief children".into(), 0.75), ("brief children 2".into(), 0.75)]);
    }
}
