//! Sees one run to its end: opens its gate, keeps its time, takes its samples and stops it.

use std::time::{Duration, Instant};

use chokepoint_diagnose::Measurements;
use chokepoint_engine::{Mark, Run, Status};

use chokepoint_report::{Chunk, Event, FOREVER, Job, Knobs, Rate, Result, Sample, Stint, Summary};

use crate::bench::Bench;
use crate::headway::Headway;
use crate::pacer::Pacer;
use crate::sampler::Sampler;
use crate::staging::Staging;
use crate::stints::Stints;
use crate::{Emit, Remote};

/// How often it looks for a stop.
const POLL: Duration = Duration::from_millis(25);
/// After a stop, threads get this long to finish what they have read.
const GRACE: Duration = Duration::from_millis(100);
/// A run is under way after this share of its duration.
const RAMP: f64 = 0.2;
/// A trial of slow chunks goes on, up to this many times its length, until each thread has done this many.
const PATIENCE: (f64, u64) = (2.5, 6);

pub struct Supervisor<'a> {
    run: &'a Run,
    remote: &'a Remote,
    /// As it is now.
    job: Job,
    is_trial: bool,
    stints: Stints,
    pacer: Option<Pacer>,
    staging: Staging,
    sampler: Sampler<'a>,
    began: Instant,
    resumed: Instant,
    /// When the run was under way, and when it was told to stop.
    under_way: Option<Headway>,
    stopped: Option<Headway>,
    /// Since when it has been ending, and the process's CPU time then.
    ending: Option<(Instant, Option<f64>)>,
}

pub struct Watched {
    pub job: Job,
    pub stints: Vec<Stint>,
    pub summary: Summary,
    pub samples: Vec<Sample>,
    pub whole: Measurements,
    pub typical: Measurements,
    pub steady: Rate,
}

impl<'a> Supervisor<'a> {
    pub fn new(run: &'a Run, bench: &'a Bench, job: &Job, is_trial: bool) -> Self {
        Self {
            run,
            remote: bench.remote,
            job: job.clone(),
            is_trial,
            stints: Stints::new(job),
            pacer: Pacer::of(job),
            staging: Staging::new(job.cache, run.plan().dataset().stored_bytes(), bench.memory),
            sampler: Sampler::new(run, &bench.input, bench.device.as_ref(), bench.machine.usable_cores),
            began: Instant::now(),
            resumed: Instant::now(),
            under_way: None,
            stopped: None,
            ending: None,
        }
    }

    pub fn see_through(mut self, emit: Emit) -> Result<Watched> {
        loop {
            let poll = if self.pacer.is_some() { POLL / 2 } else { POLL };
            let left = self
                .time_left()
                .filter(|left| *left > 0.0)
                .map_or(poll, |left| Duration::from_secs_f64(left.min(poll.as_secs_f64())));
            let due = if self.ending.is_none() { self.sampler.recorder.due_at() } else { Instant::now() + POLL };
            match self.run.wait(due.min(Instant::now() + left)) {
                Status::Ended => break,
                Status::Running => {}
                Status::Waiting(mark) => self.prepare(mark, emit)?,
            }
            let elapsed = self.sampler.elapsed();
            let now = Headway::of(self.run, elapsed, self.resumed);
            if self.under_way.is_none()
                && now.processed.bytes > 0
                && self.job.duration.is_some_and(|duration| elapsed >= RAMP * duration.0)
            {
                self.under_way = Some(now);
            }
            if self.stopped.is_none() && (self.remote.is_stopped() || self.is_over(elapsed, now.processed.bytes)) {
                self.stopped = Some(now);
                self.run.stop();
            }
            if self.run.is_stopping() {
                if self.gives_up() {
                    break;
                }
                continue;
            }
            if let Some(knobs) = self.remote.take_turn().filter(|_| !self.is_trial && !self.job.is_repeated()) {
                self.turn(knobs, emit);
            }
            self.pace();
            if Instant::now() >= self.sampler.recorder.due_at() {
                self.sample(emit);
            }
        }
        self.sampler.pause();
        if self.sampler.recorder.samples.is_empty() {
            self.sample(emit);
        }
        let whole = self.sampler.recorder.measured().clone();
        let steady = self
            .under_way
            .zip(self.stopped)
            .and_then(|(start, end)| end.rate_since(start, &whole))
            .unwrap_or(whole.rate());
        Ok(Watched {
            stints: self.stints.list(),
            summary: self.sampler.summary(&self.job),
            typical: self.sampler.recorder.typical().clone(),
            samples: self.sampler.recorder.samples,
            whole,
            steady,
            job: self.job,
        })
    }

    /// Someone who turns a knob wants to see what comes of it, so the time limit is lifted.
    fn turn(&mut self, knobs: Knobs, emit: Emit) {
        let job = Job { duration: self.job.duration.map(|_| FOREVER), ..knobs.applied_to(&self.job) };
        let refusal = self.run.turn(&job).err();
        if refusal.is_none() {
            self.sampler.catch_up();
            self.sampler.recorder.begin_stint();
            self.stints.begin(self.sampler.recorder.measured(), knobs, false);
            (self.pacer, self.job) = (Pacer::of(&job), job);
        }
        emit(Event::Turned { job: Box::new(self.job.clone()), refusal });
    }

    /// Lets `--chunk auto` take its next step.
    fn pace(&mut self) {
        let Some(size) = self.pacer.as_mut().and_then(|pacer| pacer.step(self.run, &self.job, self.sampler.elapsed()))
        else {
            return;
        };
        self.sampler.catch_up();
        self.stints.begin(
            self.sampler.recorder.measured(),
            Knobs { chunk_bytes: Chunk::Fixed(size), ..Knobs::of(&self.job) },
            true,
        );
    }

    fn time_left(&self) -> Option<f64> {
        self.job.duration.map(|duration| (duration.0 - self.sampler.elapsed()).max(0.0))
    }

    fn is_over(&self, elapsed: f64, bytes: u64) -> bool {
        let Some(duration) = self.job.duration else { return false };
        let chunk = self.job.chunk_bytes().0.min(self.run.plan().dataset().stored_bytes().unwrap_or(u64::MAX));
        let is_lumpy = self.is_trial && bytes < PATIENCE.1 * chunk * u64::from(self.job.threads.unwrap_or(1).max(3));
        elapsed >= duration.0 * if is_lumpy { PATIENCE.0 } else { 1.0 }
    }

    /// Puts the page cache in its state, off the clock, and lets the run go on.
    fn prepare(&mut self, mark: Mark, emit: Emit) -> Result<()> {
        self.sampler.pause();
        let rate = self.sampler.recorder.measured().rate_of(self.sampler.recorder.measured().stored_bytes);
        let limit = self.staging.prepare(
            self.run.plan(),
            mark,
            self.time_left().map(|left| (left, rate)),
            self.remote,
            emit,
        )?;
        if mark == Mark::default() {
            self.began = Instant::now();
        }
        // A file so small that preparing takes longer than reading must not drag the run out.
        if mark.pass > 0
            && self.job.duration.is_some_and(|duration| self.began.elapsed().as_secs_f64() > PATIENCE.0 * duration.0)
        {
            self.run.stop();
        }
        self.sampler.resume();
        self.resumed = Instant::now();
        self.run.proceed(limit);
        Ok(())
    }

    /// Only the user's stop is urgent. Otherwise threads are left behind once they have stopped getting anywhere.
    fn gives_up(&mut self) -> bool {
        let cpu = self.sampler.process_cpu_s();
        let (since, cpu_then) = *self.ending.get_or_insert((Instant::now(), cpu));
        if since.elapsed() <= GRACE {
            return false;
        }
        self.ending = Some((Instant::now(), cpu));
        self.remote.is_stopped() || cpu.zip(cpu_then).is_some_and(|(now, then)| now - then < 0.1 * GRACE.as_secs_f64())
    }

    fn sample(&mut self, emit: Emit) {
        let (mut sample, verdict) = self.sampler.sample(&self.job);
        self.stints.note(self.sampler.recorder.measured(), Some(verdict.cause));
        let by_time = self.job.duration.map(|duration| sample.t_s.0 / duration.0);
        let size = self.run.plan().dataset().stored_bytes();
        let by_size = size.map(|size| self.sampler.recorder.measured().stored_bytes as f64 / size.max(1) as f64);
        sample.set_progress(
            by_time.or(by_size).filter(|_| self.job.duration < Some(FOREVER)).map(|share| share.min(1.0)),
            0.0,
        );
        self.sampler.recorder.publish(sample, verdict, self.stints.list(), emit);
    }
}
