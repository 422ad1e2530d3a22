//! The verdict of a run in progress: quick to follow a real change, and deaf to one odd sample.

use std::collections::VecDeque;

use chokepoint_report::{Advice, Cause, Verdict};

use crate::{Measurements, diagnose};

/// A cause takes over once this many samples in a row show it. The verdict's figures are of this many of the latest
/// samples that agree with it, so that a change is never averaged with what came before.
const CONFIRMING: usize = 3;
const AVERAGED: usize = 4;

#[derive(Default)]
pub struct Steady {
    agreeing: VecDeque<Measurements>,
    cause: Option<Cause>,
    /// The samples since the last that agreed.
    dissenting: Vec<(Cause, Measurements)>,
    /// The settings have changed, so the next sample is believed at once.
    is_new: bool,
}

fn sum<'a>(samples: impl IntoIterator<Item = &'a Measurements>) -> Measurements {
    let mut all = Measurements::default();
    samples.into_iter().for_each(|sample| all += sample);
    all
}

impl Steady {
    pub fn forget(&mut self) {
        self.is_new = true;
    }

    pub fn observe(
        &mut self,
        latest: Measurements,
        advise: impl FnOnce(&Measurements, Cause) -> Vec<Advice>,
    ) -> Verdict {
        let cause = diagnose(&latest).cause;
        if cause != Cause::TooShort || self.cause.is_none() {
            self.weigh(cause, latest);
        }
        let mut window = sum(&self.agreeing);
        let mut verdict = diagnose(&window);
        if let Some(last) = self.agreeing.back().filter(|_| Some(verdict.cause) != self.cause) {
            (window, verdict) = (last.clone(), diagnose(last));
        }
        verdict.advice = advise(&window, verdict.cause);
        verdict
    }

    fn weigh(&mut self, cause: Cause, latest: Measurements) {
        if std::mem::take(&mut self.is_new) || self.cause.is_none_or(|shown| shown == Cause::TooShort) {
            self.agreeing.clear();
            self.cause = Some(cause);
        }
        if self.cause == Some(cause) {
            self.dissenting.clear();
            self.agreeing.push_back(latest);
            self.agreeing.drain(..self.agreeing.len().saturating_sub(AVERAGED));
            return;
        }
        self.dissenting.push((cause, latest));
        // Samples that agree neither with the verdict nor with each other must not keep it alive for ever.
        let last = &self.dissenting[self.dissenting.len().saturating_sub(CONFIRMING)..];
        let needed = CONFIRMING.min(self.agreeing.len() + 1);
        if last.iter().filter(|(other, _)| *other == cause).count() >= needed || self.dissenting.len() >= 2 * CONFIRMING
        {
            self.cause = Some(cause);
            self.agreeing =
                self.dissenting.drain(..).filter(|(other, _)| *other == cause).map(|(_, sample)| sample).collect();
        }
    }
}
