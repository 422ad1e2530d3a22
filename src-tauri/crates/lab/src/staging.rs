//! Evicts or loads what a run is about to read, and no more of the input than that.

use std::ops::Range;

use chokepoint_engine::{Dataset, Mark, Plan};
use chokepoint_report::{Bytes, Cache, Event, Pipeline, Rate, Result};

use crate::{Emit, Remote};

/// A run that may end early has this much prepared at first; then its rate says how much more.
const FIRST_WINDOW: u64 = 256 << 20;
/// In stored bytes.
const FASTEST_DECODER: Rate = Rate(1e9);
/// Preparing goes in steps, so that a stop is noticed. They are multiples of the largest page.
const EVICT_STEP: u64 = 128 << 20;
const LOAD_STEP: u64 = 8 << 20;
/// Preparing that takes longer than this is shown.
const QUIET_S: f64 = 0.2;

pub struct Staging {
    /// Never `auto`.
    pub cache: Cache,
    /// The most of the input that can be expected to stay in the page cache.
    room: u64,
}

impl Staging {
    pub fn new(cache: Cache, size: Option<u64>, memory: Bytes) -> Self {
        let room = (memory.0 / 2).max(LOAD_STEP);
        let cache = match (cache, size) {
            (_, None) => Cache::AsIs,
            (Cache::Auto, Some(size)) if size > room => Cache::Cold,
            (Cache::Auto, _) => Cache::AsIs,
            (chosen, _) => chosen,
        };
        Self { cache, room }
    }

    /// Prepares the input from `mark` on, and says how far the run may then go.
    /// `pace` is the time left and the rate so far, if the run may end before its pass does.
    pub fn prepare(
        &self,
        plan: &Plan,
        mark: Mark,
        pace: Option<(f64, Rate)>,
        remote: &Remote,
        emit: Emit,
    ) -> Result<Mark> {
        let (dataset, cold) = (plan.dataset(), self.cache == Cache::Cold);
        let size = dataset.stored_bytes().unwrap_or(0);
        if self.cache == Cache::AsIs || (!cold && mark.pass > 0 && size <= self.room) {
            return Ok(Mark::NEVER);
        }
        // These pipelines cannot pause within a pass.
        let whole = plan.pipeline() == Pipeline::FixedSplit || dataset.is_decoded();
        let wanted = match pace {
            Some((left, rate)) if !whole => ((1.25 * left * rate.0) as u64).max(FIRST_WINDOW),
            Some((left, _)) if !cold && dataset.is_decoded() => (left * FASTEST_DECODER.0) as u64,
            _ => size,
        }
        .min(size);
        let step = if cold { EVICT_STEP } else { LOAD_STEP };
        let end = size.min(mark.position + if cold { wanted } else { wanted.min(self.room) }.next_multiple_of(step));
        set_cache(dataset, mark.position..end, cold, remote, emit)?;
        Ok(if end == size || whole {
            Mark { pass: mark.pass + 1, position: 0 }
        } else {
            Mark { position: end, ..mark }
        })
    }
}

/// Evicts or loads these stored bytes of a pass.
pub fn set_cache(dataset: &Dataset, range: Range<u64>, cold: bool, remote: &Remote, emit: Emit) -> Result<()> {
    let step = if cold { EVICT_STEP } else { LOAD_STEP };
    let mut shown = std::time::Instant::now();
    for start in range.clone().step_by(step as usize).take_while(|_| !remote.is_stopped()) {
        let part = start..range.end.min(start + step);
        if cold { dataset.evict(part) } else { dataset.load(part) }?;
        if shown.elapsed().as_secs_f64() > QUIET_S {
            shown = std::time::Instant::now();
            let text =
                if cold { "Evicting the input from the page cache" } else { "Loading the input into the page cache" };
            emit(Event::Preparing {
                text: text.to_owned(),
                progress: Some((start - range.start) as f32 / (range.end - range.start) as f32),
            });
        }
    }
    Ok(())
}
