//! One thread or stage is full, or too few are, while cores sit idle.

use chokepoint_report::{Cause, Verdict, percent};

use super::verdict;
use crate::picture::{FULL, Picture, main_work};

pub fn rule(picture: &Picture) -> Option<Verdict> {
    let (measured, hottest) = (picture.measured, picture.hottest()?);
    let full = measured.threads.iter().filter(|thread| picture.load(thread) >= FULL).count();
    // A stage that only one thread can be in at a time may pass from thread to thread.
    if full == 0 && picture.busy_cores < FULL {
        return None;
    }
    let idle = match (measured.cores - picture.busy_cores).round().max(1.0) {
        1.0 => "one is idle".to_owned(),
        idle => format!("{idle} are idle"),
    };
    let finding = if full > 1 { format!("{full} cores are full, {idle}") } else { format!("one core is full, {idle}") };
    let blame = if full == 0 {
        format!("The threads take turns at one stage, mostly {}.", picture.main_work().wording().0)
    } else {
        let work = main_work(&hottest.times);
        let (busy, share) =
            (percent(picture.load(hottest).min(1.0)), percent(hottest.times[work] / hottest.times.cpu()));
        format!("{} is busy {busy} of the time, {share} of it {}.", hottest.subject(), work.wording().0)
    };
    Some(verdict(Cause::OneCore, &finding, [blame, picture.cores_sentence()], "A faster disk will not help."))
}
