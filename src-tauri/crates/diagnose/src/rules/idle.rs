//! The job waits for something other than its file.

use chokepoint_report::{Cause, State, Verdict, percent};

use super::verdict;
use crate::picture::{FULL, Picture};

pub fn rule(picture: &Picture) -> Option<Verdict> {
    let share = picture.waiters_share(State::InputWait);
    (share >= 0.4 && picture.core_use() < FULL).then(|| {
        let evidence =
            [format!("The input is a pipe, and it is empty {} of the time.", percent(share)), picture.cores_sentence()];
        verdict(
            Cause::Idle,
            "the job waits for the program that feeds it",
            evidence,
            "Nothing changed on this side of the pipe will help.",
        )
    })
}
