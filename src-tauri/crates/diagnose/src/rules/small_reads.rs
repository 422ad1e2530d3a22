//! The time goes on system calls that each move little.

use chokepoint_report::{Bytes, Cause, State, Verdict, grouped, percent};

use super::verdict;
use crate::picture::Picture;

/// Up to this size, making a read call costs about as much as the copy that it does.
const SMALL: Bytes = Bytes::kib(8);
/// Up to this size, the program's own overhead for each call is likely as large again.
const TINY: Bytes = Bytes::kib(1);

pub fn rule(picture: &Picture) -> Option<Verdict> {
    let (measured, reading) = (picture.measured, picture.cpu_share(State::Reading));
    let size = measured.mean_read().filter(|size| *size <= SMALL)?;
    (reading >= if size <= TINY { 0.25 } else { 0.5 }).then(|| {
        let calls = grouped((measured.read_calls as f64 / measured.wall_s) as u64);
        let evidence = [
            format!("Read calls bring {size} each, {calls} times a second."),
            format!("They take {} of the job's CPU time.", percent(reading)),
        ];
        verdict(Cause::SmallReads, "the time goes on many small reads", evidence, "A faster disk will not help.")
    })
}
