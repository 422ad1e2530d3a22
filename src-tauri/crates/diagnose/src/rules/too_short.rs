//! The run was over before anything could be told from it.

use chokepoint_report::{Cause, Seconds, Verdict};

use super::verdict;
use crate::picture::Picture;

/// A scheduler's time slice is a few milliseconds, so in less than this one hiccup can be most of what is seen.
const SHORTEST: Seconds = Seconds(0.1);

pub fn rule(picture: &Picture) -> Option<Verdict> {
    let wall = Seconds(picture.measured.wall_s);
    let evidence =
        format!("It lasted {wall}, and a verdict needs {SHORTEST}. Repeat the input for longer, or use a larger one.");
    (wall < SHORTEST).then(|| verdict(Cause::TooShort, "the run was too short to judge", [evidence], ""))
}
