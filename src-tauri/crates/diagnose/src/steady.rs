//! The verdict of a run in progress: quick to follow a real change, and deaf to one odd sample.

use std::collections::VecDeque;

use chokepoint_report::{Advice, Cause, Verdict};

use crate::{Measurements, diagnose};

/// The verdict rests on this many of the latest samples.
const WINDOW: usize = 4;

#[derive(Default)]
pub struct Steady {
    recent: VecDeque<Measurements>,
    shown: Option<Verdict>,
    /// A different cause that was found last time too takes over.
    challenger: Option<Cause>,
}

impl Steady {
    pub fn observe(
        &mut self,
        latest: Measurements,
        advise: impl FnOnce(&Measurements, Cause) -> Vec<Advice>,
    ) -> Verdict {
        if self.recent.len() == WINDOW {
            self.recent.pop_front();
        }
        self.recent.push_back(latest);
        let mut window = Measurements::default();
        self.recent.iter().for_each(|sample| window += sample);
        let mut found = diagnose(&window);
        found.advice = advise(&window, found.cause);
        let challenger = self.challenger.take();
        let holds = |shown: &Verdict| {
            shown.cause != found.cause && shown.cause != Cause::TooShort && challenger != Some(found.cause)
        };
        match self.shown.clone().filter(holds) {
            Some(shown) => {
                self.challenger = Some(found.cause);
                shown
            }
            None => self.shown.insert(found).clone(),
        }
    }
}
