//! Keeps a run's clock, and turns its counters into samples and a summary. Time off the clock is in neither.

use std::time::Instant;

use chokepoint_diagnose::{History, Measurements, Steady, advise};
use chokepoint_engine::Run;
use chokepoint_probe::{Cores, Device, OwnProcess};
use chokepoint_report::{Bytes, Input, Job, Rate, Sample, Seconds, State, Summary, Verdict};

use crate::snapshot::{Snapshot, Stretch};

pub struct Sampler<'a> {
    run: &'a Run,
    input: &'a Input,
    device: Option<&'a Device>,
    usable_cores: f64,
    process: OwnProcess,
    cores: Cores,
    /// `None` while the clock is stopped.
    last: Option<Snapshot>,
    /// Since the last sample, and since the start.
    unsampled: Stretch,
    total: Stretch,
    /// Since the knobs were last turned; and the part of that since the last sample.
    stint: Measurements,
    unjudged: Measurements,
    rss_bytes: Option<u64>,
    peak_rss_bytes: Option<u64>,
    steady: Steady,
    history: History,
}

impl<'a> Sampler<'a> {
    /// The clock starts stopped.
    pub fn new(run: &'a Run, input: &'a Input, device: Option<&'a Device>, usable_cores: u32) -> Self {
        Self {
            run,
            input,
            device,
            usable_cores: usable_cores.into(),
            process: OwnProcess::default(),
            cores: Cores::default(),
            last: None,
            unsampled: Stretch::default(),
            total: Stretch::default(),
            stint: Measurements::default(),
            unjudged: Measurements::default(),
            rss_bytes: None,
            peak_rss_bytes: None,
            steady: Steady::default(),
            history: History::default(),
        }
    }

    pub fn resume(&mut self) {
        let now = Snapshot::take(self.run, &mut self.process, self.device);
        if let Some(last) = &self.last {
            let stretch = now.since(last, self.run, self.usable_cores);
            self.unsampled += &stretch;
            self.total += &stretch;
            self.stint += &stretch.measured;
            self.unjudged += &stretch.measured;
        }
        self.rss_bytes = now.process.rss_bytes;
        self.peak_rss_bytes = self.peak_rss_bytes.max(now.process.peak_rss_bytes).max(self.rss_bytes);
        self.last = Some(now);
    }

    pub fn pause(&mut self) {
        self.catch_up();
        self.last = None;
    }

    /// The time on the clock.
    pub fn elapsed(&self) -> f64 {
        self.total.measured.wall_s + self.last.as_ref().map_or(0.0, |last| last.at.elapsed().as_secs_f64())
    }

    pub fn process_cpu_s(&mut self) -> Option<f64> {
        let counters = self.process.counters();
        Some(counters.user_s? + counters.system_s?)
    }

    /// Up to the last sample or pause.
    pub fn measured(&self) -> &Measurements {
        &self.total.measured
    }

    /// The knobs have been turned, so verdicts rest only on what follows.
    pub fn begin_stint(&mut self) {
        self.catch_up();
        (self.stint, self.unjudged, self.history) = Default::default();
        self.steady.forget();
    }

    /// Brings the totals up to now, if the clock is running.
    pub fn catch_up(&mut self) {
        if self.last.is_some() {
            self.resume();
        }
    }

    /// What the final verdict should rest on.
    pub fn typical(&self) -> &Measurements {
        self.history.typical(&self.stint)
    }

    /// Five times a second, which is as often as the cores can be read.
    pub fn due_at(&self) -> Instant {
        self.cores.ready_at()
    }

    /// The time since the last sample, with the verdict on the last moments.
    pub fn sample(&mut self, job: &Job) -> (Sample, Verdict) {
        self.catch_up();
        let (stretch, load) = (std::mem::take(&mut self.unsampled), self.run.load());
        let measured = &stretch.measured;
        let rate = |bytes: f64| Rate(measured.rate_of(bytes as u64).0.round());
        let input = self.run.plan().dataset();
        let fill = stretch.queued_s / measured.wall_s.max(f64::MIN_POSITIVE) / load.queue_capacity as f64;
        let mut sample = Sample {
            t_s: Seconds((self.total.measured.wall_s * 1e6).round() / 1e6),
            bytes_per_s: rate(measured.bytes as f64),
            stored_bytes_per_s: input.is_decoded().then(|| rate(measured.stored_bytes as f64)),
            disk_bytes_per_s: measured.storage_bytes.map(|bytes| rate(bytes as f64)),
            disk_written_bytes_per_s: stretch.storage_written.map(rate),
            device_bytes_per_s: stretch.device_read.map(rate),
            device_written_bytes_per_s: stretch.device_written.map(rate),
            core_busy: self.cores.busy(),
            buffer_bytes: Bytes(load.buffer_bytes),
            queue_fill: Some((fill.min(1.0) * 100.0).round() as f32 / 100.0),
            rss_bytes: self.rss_bytes.map(Bytes),
            threads: measured.rows(),
            ..Sample::default()
        };
        self.history.observe(&self.unjudged);
        let verdict = self
            .steady
            .observe(std::mem::take(&mut self.unjudged), |window, cause| advise(window, cause, job, self.input));
        sample.cause = Some(verdict.cause);
        (sample, verdict)
    }

    pub fn summary(&self, job: &Job) -> Summary {
        let (total, measured) = (&self.total, &self.total.measured);
        let cpu_s = total.user_s.zip(total.system_s).map_or(measured.times().cpu(), |(user, system)| user + system);
        let size = self.run.plan().dataset().stored_bytes().filter(|size| *size > 0);
        Summary {
            bytes: Bytes(measured.bytes),
            stored_bytes: Bytes(measured.stored_bytes),
            passes: size.map(|size| measured.stored_bytes as f64 / size as f64),
            wall_s: Seconds(measured.wall_s),
            bytes_per_s: measured.rate(),
            user_s: total.user_s.map(Seconds),
            system_s: total.system_s.map(Seconds),
            bytes_per_core_s: (cpu_s > 0.0).then(|| Bytes(measured.bytes).per(Seconds(cpu_s))),
            storage_bytes: total.storage_read.map(|bytes| Bytes(bytes as u64)),
            peak_rss_bytes: self.peak_rss_bytes.map(Bytes),
            mean_read_bytes: measured.mean_read(),
            mean_request_bytes: measured
                .disk
                .filter(|_| measured.storage_bytes > Some(0))
                .and_then(|disk| disk.mean_request()),
            context_switches: measured.context_switches,
            merge_s: job.transform.tallies().then(|| Seconds(measured.times()[State::Merging])),
            observer_s: total.observer_s.map(Seconds),
            threads: measured.rows(),
        }
    }
}
