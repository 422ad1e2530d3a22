//! Storage is the limit: it delivers all it can, or it is asked for too little at a time.

use chokepoint_report::{Bytes, Cause, Seconds, State, Verdict, percent};

use super::verdict;
use crate::picture::{FULL, Picture};

/// With less than this in flight, few devices can be kept full.
const ENOUGH_IN_FLIGHT: Bytes = Bytes::kib(128);

pub fn rule(picture: &Picture) -> Option<Verdict> {
    let (measured, waiting) = (picture.measured, picture.waiters_share(State::StorageWait));
    // Threads that outnumber the cores may wait for storage while every core still has work.
    let work = picture.busy_cores - picture.from_storage().unwrap_or(0.0) * picture.threads_in[State::Reading];
    if waiting < 0.2 || picture.storage_use() < FULL || picture.storage_use() < work / measured.cores {
        return None;
    }
    let (disk, name) = (picture.own_disk(), picture.disk_name());
    let request = disk.and_then(|disk| disk.mean_request()).or(measured.mean_read())?;
    let in_flight = disk.map_or(picture.threads_in[State::StorageWait], |disk| disk.queue_s / measured.wall_s).max(1.0);
    let delivered = measured.rate_of(measured.storage_bytes.filter(|bytes| *bytes > 0).unwrap_or(measured.read_bytes));
    let took = Seconds(in_flight * request.0 as f64 / delivered.0.max(1.0));
    let evidence = [
        format!("The {name} is busy {} of the time and delivers {delivered}.", percent(picture.storage_use())),
        format!("Its requests average {request} and take {took}, with {in_flight:.1} in flight."),
        format!("Reading threads wait for it {} of the time. {}", percent(waiting), picture.cores_sentence()),
    ];
    Some(if in_flight * (request.0 as f64) < ENOUGH_IN_FLIGHT.0 as f64 {
        let finding = format!("requests are likely too small or too few to fill the {name}");
        verdict(Cause::Latency, &finding, evidence, "A faster parser will not help.")
    } else {
        let finding = format!("the {name} likely delivers all it can");
        verdict(Cause::Bandwidth, &finding, evidence, "More threads or a faster parser will not help.")
    })
}
