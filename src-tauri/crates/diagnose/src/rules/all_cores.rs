//! Every usable core is busy in the job's own work.

use chokepoint_report::{Cause, State, Verdict, percent};

use super::verdict;
use crate::picture::{FULL, Picture};

pub fn rule(picture: &Picture) -> Option<Verdict> {
    // A core that the job's threads queue for is full, even if another program has a part of it.
    let wanted = picture.busy_cores + picture.threads_in[State::Runnable];
    let all_loaded = picture.measured.threads.iter().all(|thread| picture.load(thread) >= FULL);
    (picture.core_use() >= FULL || (all_loaded && wanted >= FULL * picture.measured.cores)).then(|| {
        let work = picture.main_work();
        let waiting = picture.threads_in[State::StorageWait] / picture.threads_in.total();
        let evidence = [
            picture.cores_sentence(),
            format!("{} of that time goes on {}.", percent(picture.cpu_share(work)), work.wording().0),
            format!("Threads wait for storage {} of the time.", percent(waiting)),
        ];
        verdict(Cause::AllCores, "every core is full", evidence, "More threads or a faster disk will not help.")
    })
}
