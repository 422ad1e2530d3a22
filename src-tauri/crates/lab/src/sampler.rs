//! Keeps the clock of the engine's run, and reads its counters. Time off the clock is in no sample.

use chokepoint_diagnose::advise;
use chokepoint_engine::Run;
use chokepoint_probe::{Device, OwnProcess};
use chokepoint_report::{Bytes, Input, Job, Sample, Seconds, State, Summary, Verdict};

use crate::recorder::Recorder;
use crate::snapshot::Snapshot;

pub struct Sampler<'a> {
    run: &'a Run,
    input: &'a Input,
    device: Option<&'a Device>,
    usable_cores: f64,
    process: OwnProcess,
    /// `None` while the clock is stopped.
    last: Option<Snapshot>,
    /// Up to the last sample or pause.
    pub recorder: Recorder,
}

impl<'a> Sampler<'a> {
    /// The clock starts stopped.
    pub fn new(run: &'a Run, input: &'a Input, device: Option<&'a Device>, usable_cores: u32) -> Self {
        let (process, recorder) = Default::default();
        Self { run, input, device, usable_cores: usable_cores.into(), process, last: None, recorder }
    }

    pub fn resume(&mut self) {
        let now = Snapshot::take(self.run, &mut self.process, self.device);
        if let Some(last) = &self.last {
            self.recorder.add(&now.since(last, self.run, self.usable_cores));
        }
        self.recorder.note_memory(now.process.rss_bytes, now.process.peak_rss_bytes);
        self.last = Some(now);
    }

    pub fn pause(&mut self) {
        self.catch_up();
        self.last = None;
    }

    /// The time on the clock.
    pub fn elapsed(&self) -> f64 {
        self.recorder.measured().wall_s + self.last.as_ref().map_or(0.0, |last| last.around.at.elapsed().as_secs_f64())
    }

    pub fn process_cpu_s(&mut self) -> Option<f64> {
        self.process.counters().cpu_s
    }

    /// Brings the totals up to now, if the clock is running.
    pub fn catch_up(&mut self) {
        if self.last.is_some() {
            self.resume();
        }
    }

    pub fn sample(&mut self, job: &Job) -> (Sample, Verdict) {
        self.catch_up();
        let (stretch, load) = (&self.recorder.unsampled, self.run.load());
        let fill = stretch.queued_s / stretch.measured.wall_s.max(f64::MIN_POSITIVE) / load.queue_capacity as f64;
        let (mut sample, verdict) = self.recorder.sample(|window, cause| advise(window, cause, job, self.input));
        sample.buffer_bytes = Some(Bytes(load.buffer_bytes));
        sample.queue_fill = Some((fill.min(1.0) * 100.0).round() as f32 / 100.0);
        sample.stored_bytes_per_s = sample.stored_bytes_per_s.filter(|_| self.run.plan().dataset().is_decoded());
        (sample, verdict)
    }

    pub fn summary(&self, job: &Job) -> Summary {
        Summary {
            merge_s: job.transform.tallies().then(|| Seconds(self.recorder.measured().times()[State::Merging])),
            ..self.recorder.summary(self.run.plan().dataset().stored_bytes())
        }
    }
}
