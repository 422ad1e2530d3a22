//! Times each chunk size that `--chunk auto` asks for, within the running job.

use std::time::Instant;

use chokepoint_diagnose::AutoChunk;
use chokepoint_engine::{Account, Run};
use chokepoint_report::{Bytes, Chunk, Job};

/// A reading takes at least this long.
const READING_S: f64 = 0.035;
/// No chunk is to take a thread longer than this, or the run would feel stuck.
const LONGEST_CHUNK_S: f64 = 0.25;

pub struct Pacer {
    auto: AutoChunk,
    /// The threads' accounts, the run's clock and the real time at the start of this wait.
    since: Option<(Vec<Account>, f64, Instant)>,
    /// Chunks of the size before are still being finished.
    is_flushing: bool,
}

impl Pacer {
    pub fn of(job: &Job) -> Option<Self> {
        (job.chunk == Some(Chunk::Auto)).then(|| Self { auto: AutoChunk::default(), since: None, is_flushing: true })
    }

    /// Goes on if it can. Gives the size that it now holds best, if that has just changed.
    pub fn step(&mut self, run: &Run, job: &Job, clock_s: f64) -> Option<Bytes> {
        let now = run.accounts();
        let (then, clock_then, real_then) = self.since.get_or_insert_with(|| (now.clone(), clock_s, Instant::now()));
        let (threads, elapsed) = (job.threads.unwrap_or(1), clock_s - *clock_then);
        let chunks: u64 = now.iter().zip(&*then).map(|(now, then)| now.chunks - then.chunks).sum();
        if chunks < threads.into() || (!self.is_flushing && elapsed < READING_S) {
            return None;
        }
        // From one finished chunk to another, a thread's rate is exact however few chunks lie between.
        let each = now.iter().zip(&*then).filter(|(now, then)| now.bytes > then.bytes);
        let rate: f64 = each
            .filter_map(|(now, then)| {
                Some((now.bytes - then.bytes) as f64 / (now.done_at? - then.done_at?).as_secs_f64())
            })
            .sum();
        // Those times include any that was off the clock.
        let rate = rate * real_then.elapsed().as_secs_f64() / elapsed;
        self.since = Some((now, clock_s, Instant::now()));
        if std::mem::take(&mut self.is_flushing) || !rate.is_normal() {
            return None;
        }

        let (size, choice) = (self.auto.size(), self.auto.choice());
        let share = run.plan().dataset().stored_bytes().map_or(u64::MAX, |bytes| bytes / u64::from(threads));
        let mut most = Bytes(share.min((LONGEST_CHUNK_S * rate / f64::from(threads)) as u64));
        while most > choice && run.plan().check_memory(4 * threads as usize, most).is_err() {
            most = Bytes(most.0 / 2);
        }
        self.auto.observe(rate, most);
        if self.auto.size() != size {
            self.is_flushing = run.turn(&Job { chunk: Some(Chunk::Fixed(self.auto.size())), ..job.clone() }).is_ok();
        }
        Some(self.auto.choice()).filter(|now| *now != choice)
    }
}
