//! One run of a plan: its threads, what they share, and the handle by which it is watched and stopped.

use std::fs::File;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use chokepoint_report::{Bytes, Draft, Field, Outcome, Place, Problem, Rate, Result, State, printable, refuse_inputs};
use parking_lot::Mutex;

use crate::input::short_name;
use crate::meter::Meter;
use crate::os;
use crate::pipeline::{self, Task};
use crate::plan::Plan;
use crate::sink::{Done, Sink, Writer};
use crate::source::Halted;
use crate::source::buffer::Gauge;
use crate::source::cursor::{Claim, Cursor};
use crate::source::gate::{Gate, Mark, Status};
use crate::source::sim_disk::{DiskCounters, SimDisk};
use crate::tally::Tallies;

/// Reading pauses while records that span chunks take more memory than this, so that giant ones come one at a time.
const MOST_IN_SEAMS: u64 = 16 << 20;
const LEAST_OUTPUT_ROOM: usize = 1 << 20;
const MOST_NOTICES: usize = 10;
const NAP: Duration = Duration::from_millis(1);

pub(crate) struct Shared {
    pub plan: Plan,
    pub cursor: Mutex<Cursor>,
    pub gate: Gate,
    pub sink: Sink,
    pub buffers: Gauge,
    pub seams: Gauge,
    sim_disk: SimDisk,
    stopped: AtomicBool,
    /// The failure at the earliest chunk.
    failure: Mutex<Option<(u64, Problem)>>,
    notices: Mutex<Vec<String>>,
    first_tallies: Arc<Tallies>,
    /// Those of the latest pass after the first: made and merged like any, so that each pass costs the same.
    later_tallies: Mutex<(u64, Arc<Tallies>)>,
}

impl Shared {
    pub fn chunk_size(&self) -> u64 {
        self.plan.job.chunk_bytes().0
    }

    pub fn threads(&self) -> usize {
        self.plan.threads
    }

    pub fn sim_disk(&self) -> Option<&SimDisk> {
        self.plan.job.simulates_disk().then_some(&self.sim_disk)
    }

    pub fn sim_cpu(&self) -> Option<Rate> {
        self.plan.job.sim_cpu
    }

    /// The bytes of output that may wait for their turn.
    pub fn output_room(&self) -> usize {
        LEAST_OUTPUT_ROOM.max(self.threads() * self.chunk_size() as usize)
    }

    pub fn check(&self) -> Result<(), Halted> {
        if self.stopped.load(Relaxed) { Err(Halted) } else { Ok(()) }
    }

    /// Ends the reading. What has been read in one piece from the start is still processed.
    fn stop(&self) {
        self.stopped.store(true, Relaxed);
        self.gate.open(Mark::NEVER);
    }

    pub fn fail(&self, number: u64, problem: Problem) -> Halted {
        let mut failure = self.failure.lock();
        if failure.as_ref().is_none_or(|(earliest, _)| number < *earliest) {
            *failure = Some((number, problem));
        }
        self.stop();
        Halted
    }

    pub fn notice(&self, text: String) {
        let mut notices = self.notices.lock();
        if notices.len() < MOST_NOTICES {
            notices.push(text);
        }
    }

    /// The next span, numbered.
    pub fn claim(&self, meter: &Meter) -> Claim {
        if self.check().is_err() {
            return Claim::End;
        }
        let mut cursor = meter.lock(&self.cursor, State::PeerWait);
        let mut claim = cursor.claim(self.chunk_size(), &self.plan.dataset.shards, &self.gate);
        if let Claim::Span(span) = &mut claim {
            span.extent.number = cursor.number();
        }
        claim
    }

    /// Waits for all work before `mark` to be done, and then for the gate to open.
    pub fn wait_at_gate(&self, mark: Mark, meter: &Meter) {
        let cursor = self.cursor.lock();
        let issued = (self.gate.limit() <= mark).then_some(cursor.issued);
        drop(cursor);
        if let Some(issued) = issued {
            self.sink.wait_for(issued, meter);
            meter.during(State::PeerWait, || self.gate.pass(mark));
        }
    }

    pub fn holds_giants(&self) -> bool {
        self.seams.bytes() > MOST_IN_SEAMS
    }

    pub fn wait_out_giants(&self, meter: &Meter) {
        while self.holds_giants() && self.check().is_ok() {
            meter.during(State::PeerWait, || std::thread::sleep(NAP));
        }
    }

    pub fn tallies(&self, pass: u64) -> Arc<Tallies> {
        if pass == 0 || self.plan.reports.tallies.is_empty() {
            return self.first_tallies.clone();
        }
        let mut later = self.later_tallies.lock();
        if pass > later.0 {
            *later = (pass, Tallies::new(self.plan.reports.tallies, self.plan.job.tally));
        }
        later.1.clone()
    }
}

/// A run in progress. It begins with the gate closed: see [`Run::proceed`].
pub struct Run {
    shared: Arc<Shared>,
    meters: Vec<Arc<Meter>>,
    draft: Option<Draft>,
}

/// The run's buffers and queue at one moment.
pub struct Load {
    pub buffer_bytes: u64,
    /// The time that all chunks so far have spent between being read and being done with.
    pub queued: Duration,
    /// How many chunks that queue holds when it is full.
    pub queue_capacity: usize,
}

impl Run {
    /// `opened` is called once the output is open, which for a named pipe can take any time.
    pub fn start(plan: Plan, opened: impl FnOnce()) -> Result<Self> {
        let (draft, target) = open_output(&plan)?;
        opened();
        let (buffers, job) = (Gauge::default(), &plan.job);
        let tallies = || Tallies::new(plan.reports.tallies, job.tally);
        let mut headers = Done::default();
        for (index, offset) in
            plan.dataset.shards.iter().enumerate().filter_map(|(index, shard)| Some((index, shard.faulty_header?)))
        {
            let found = crate::format::Found { malformed: 1, malformed_at: vec![offset], ..Default::default() };
            headers.absorb(Done { found, malformed_in: vec![index], ..Done::default() });
        }
        let shared = Arc::new(Shared {
            cursor: Mutex::new(Cursor::new(&plan.dataset.shards, plan.repeats, job.io)),
            gate: Gate::default(),
            sink: Sink::new(Writer::new(&plan, target), headers, buffers.clone()),
            buffers,
            seams: Gauge::default(),
            sim_disk: SimDisk::new(job.sim_disk, job.sim_latency),
            stopped: AtomicBool::new(false),
            failure: Mutex::default(),
            notices: Mutex::new(plan.dataset.notices.clone()),
            first_tallies: tallies(),
            later_tallies: Mutex::new((0, tallies())),
            plan,
        });
        let crew = pipeline::crew(&shared)?;
        let mut run = Self { shared, meters: Vec::new(), draft };
        if let Some(reader) = crew.reader {
            run.spawn("reader".to_owned(), reader)?;
        }
        for index in 0..run.shared.plan.threads {
            run.spawn(format!("worker {}", index + 1), (crew.worker)(index))?;
        }
        Ok(run)
    }

    fn spawn(&mut self, name: String, task: Task) -> Result<()> {
        let (shared, meter) = (self.shared.clone(), Arc::new(Meter::new(name.clone())));
        self.meters.push(meter.clone());
        shared.gate.enlist();
        let spawned = std::thread::Builder::new().name(name).stack_size(512 << 10).spawn(move || {
            meter.adopt();
            os::sharpen_timer();
            shared.gate.arrive();
            if catch_unwind(AssertUnwindSafe(|| task(&shared, &meter))).is_err() {
                shared.fail(0, Problem::failure("Chokepoint has a fault, shown above. Please report it."));
                shared.sink.give_up_from(0);
            }
            meter.enter(State::PeerWait);
            shared.gate.leave();
            shared.gate.linger();
        });
        spawned.map(drop).map_err(|error| {
            Problem::failure(format!("Cannot start thread {}: {error}. Use fewer threads.", self.meters.len()))
                .at(Field::Threads)
        })
    }

    pub fn plan(&self) -> &Plan {
        &self.shared.plan
    }

    /// Waits until the run needs attention, or until `deadline`.
    pub fn wait(&self, deadline: Instant) -> Status {
        self.shared.gate.status_by(deadline)
    }

    /// Lets the reading go on as far as `limit`, where the run will be [`Status::Waiting`] again.
    pub fn proceed(&self, limit: Mark) {
        self.shared.gate.open(limit);
    }

    /// Ends the reading; the run ends once what has been read is processed.
    pub fn stop(&self) {
        self.shared.stop();
    }

    /// Whether it has been stopped or has failed.
    pub fn is_stopping(&self) -> bool {
        self.shared.check().is_err()
    }

    pub fn meters(&self) -> &[Arc<Meter>] {
        &self.meters
    }

    pub fn sim_disk(&self) -> Option<DiskCounters> {
        self.shared.sim_disk().map(SimDisk::counters)
    }

    pub fn load(&self) -> Load {
        let shared = &self.shared;
        let has_reader = self.meters.len() > shared.plan.threads;
        Load {
            buffer_bytes: shared.buffers.bytes() + shared.seams.bytes(),
            queued: shared.sink.queued(),
            queue_capacity: if has_reader { 2 * shared.threads() + 2 } else { shared.threads() },
        }
    }

    /// The first pass's answer, and the notices. An output file appears only if that pass is whole.
    /// Threads that are still stuck in a read or a write are left behind.
    pub fn finish(mut self) -> Result<(Outcome, Vec<String>)> {
        let (shared, plan) = (&self.shared, &self.shared.plan);
        if let Some((_, problem)) = shared.failure.lock().take() {
            return Err(problem);
        }
        let settled = self.wait(Instant::now()) == Status::Ended;
        let (pass, output) = shared.sink.close();
        let size = plan.dataset.stored_bytes();
        let complete = pass.ends_pass
            && size.is_none_or(|size| size == pass.stored)
            && (settled || plan.reports.tallies.is_empty());
        let mut notices = std::mem::take(&mut *shared.notices.lock());
        if let Some(shard) = plan.dataset.shards.iter().find(|shard| shard.has_changed()) {
            let name = printable(&short_name(&shard.path));
            notices.push(format!("{name} changed during the run. Only as much as it held at the start was read."));
        }
        match self.draft.take() {
            Some(draft) if complete => draft.publish()?,
            Some(draft) if draft.is_regular() => {
                notices.push("The run ended early, so no output file was written.".to_owned())
            }
            _ => {}
        }

        let (reports, shards) = (plan.reports, &plan.dataset.shards);
        let mut malformed: Vec<_> =
            pass.malformed_in.iter().zip(&pass.found.malformed_at).filter(|_| reports.malformed).collect();
        malformed.sort();
        let place = |&(shard, offset): &(&usize, &u64)| Place {
            file: (shards.len() > 1).then(|| short_name(&shards[*shard].path)),
            offset: *offset,
        };
        let output = output.filter(|_| plan.job.transform.writes_output());
        let outcome = Outcome {
            complete,
            input_share: if complete { Some(1.0) } else { size.map(|size| pass.stored as f64 / size.max(1) as f64) },
            input_bytes: Bytes(pass.bytes),
            records: reports.records.then_some(pass.found.records),
            matches: reports.matches.then_some(pass.found.matches),
            malformed: reports.malformed.then_some(pass.found.malformed),
            first_malformed_offset: malformed.first().map(|(_, offset)| **offset),
            malformed_at: malformed.iter().map(place).collect(),
            tallies: if settled {
                shared.first_tallies.rank(reports.tallies, plan.job.top_keys())
            } else {
                Default::default()
            },
            output_bytes: output.as_ref().map(|output| Bytes(output.bytes + pass.discarded)),
            output_xxh64: output.as_ref().and_then(|output| output.xxh64).map(|digest| format!("{digest:016x}")),
            output_preview: output.map(|output| output.preview).unwrap_or_default(),
        };
        Ok((outcome, notices))
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        self.stop();
        self.shared.sink.give_up_from(0);
        self.shared.gate.dismiss();
    }
}

fn open_output(plan: &Plan) -> Result<(Option<Draft>, Option<File>)> {
    let Some(path) = &plan.job.out else { return Ok((None, None)) };
    let failed = |error| Problem::io("write", path, &error).at(Field::Out);
    if path == Path::new("-") {
        refuse_inputs(path, &plan.job.files)?;
        return Ok((None, Some(os::stdout().inspect(os::widen_pipe).map_err(failed)?)));
    }
    if plan.job.duration.is_some() && path.metadata().map_or(true, |found| found.is_file()) {
        let message = "A file is written by one whole pass, so --duration cannot go with it. Leave one of the two out.";
        return Err(Problem::usage(Field::Duration, message));
    }
    let draft = Draft::public(path, &plan.job.files, plan.job.force)?;
    let file = draft.file().try_clone().inspect(os::widen_pipe).map_err(failed)?;
    Ok((Some(draft), Some(file)))
}
