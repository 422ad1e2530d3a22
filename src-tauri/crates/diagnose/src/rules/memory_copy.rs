//! The time goes on moving cached bytes.

use chokepoint_report::{Cause, Rate, State, Verdict, percent};

use super::verdict;
use crate::picture::{FULL, Picture};

/// A core that gets through this much can be doing little but fetching it, even from a map, where no read call shows it.
const MEMORY_SPEED: Rate = Rate(10e9);

pub fn rule(picture: &Picture) -> Option<Verdict> {
    let (measured, reading) = (picture.measured, picture.cpu_share(State::Reading));
    let per_core = Rate(measured.rate().0 / picture.busy_cores.max(f64::MIN_POSITIVE));
    let is_busy = picture.busy_cores >= FULL * measured.cores.min(1.0);
    (is_busy && (reading >= 0.6 || per_core >= MEMORY_SPEED)).then(|| {
        let source = picture.storage_share().map(|share| match share {
            ..0.005 => "All of the input comes from the page cache.".to_owned(),
            _ => {
                format!("{} of the input comes from the {}, without much waiting.", percent(share), picture.disk_name())
            }
        });
        let evidence =
            [format!("Reading takes {} of the job's CPU time, and each busy core moves {per_core}.", percent(reading))];
        let evidence = evidence.into_iter().chain(source).chain([picture.cores_sentence()]);
        verdict(
            Cause::MemoryCopy,
            if picture.storage_share().is_none_or(|share| share < 0.5) {
                "the time goes on moving cached bytes"
            } else {
                "the time goes on moving bytes through memory"
            },
            evidence,
            "A faster disk will not help, and a faster parser little.",
        )
    })
}
