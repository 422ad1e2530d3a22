//! Threads wait for a lock.

use chokepoint_report::{Cause, State, Verdict, percent};

use super::verdict;
use crate::picture::Picture;

pub fn rule(picture: &Picture) -> Option<Verdict> {
    let waiting = picture.threads_in[State::LockWait];
    (picture.measured.threads.len() > 1 && waiting > 0.15 * (waiting + picture.busy_cores)).then(|| {
        let share = percent(picture.waiters_share(State::LockWait));
        let evidence = [
            format!("Threads that share the lock spend {share} of their time waiting for it."),
            picture.cores_sentence(),
        ];
        verdict(Cause::Contention, "threads queue for a lock", evidence, "More threads will only lengthen the queue.")
    })
}
