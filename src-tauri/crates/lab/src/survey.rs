//! What `sweep` and `tune` share: trials of cells under like conditions, and the report on them.

use chokepoint_diagnose::{Noise, Point, median, spread};
use chokepoint_engine::Dataset;
use chokepoint_report::{
    Best, Bytes, Cache, Cell, Chunk, Ending, Event, Experiment, Field, IoMode, Job, Problem, Rate, Report, Result,
    Seconds,
};

use crate::bench::Bench;
use crate::{Emit, Remote};

/// A large input is sampled by this many windows of this size: too much for a processor's cache, and soon loaded.
const WINDOWS: (u64, Bytes) = (4, Bytes::mib(64));

pub struct Survey<'a> {
    bench: Bench<'a>,
    /// The starting settings.
    pub job: Job,
    windows: Dataset,
    pub cells: Vec<Cell>,
    /// Each cell's last trial.
    reports: Vec<Option<Report>>,
    refusals: Vec<String>,
}

fn rates(cell: &Cell) -> Vec<f64> {
    cell.trials.iter().map(|rate| rate.0).collect()
}

impl<'a> Survey<'a> {
    pub fn open(job: &Job, remote: &'a Remote) -> Result<Self> {
        if job.out.is_some() {
            return Err(Problem::usage(Field::Out, "Trials discard their output. Leave --out for the run itself."));
        }
        let (bench, job) = Bench::open(job, remote)?;
        if bench.rereadable_size()? == 0 {
            return Err(Problem::failure("The input is empty, so there is nothing to time.").at(Field::Files));
        }
        // Left as it is, the cache would be warmed by the first cell for the rest.
        let job = Job { cache: if job.cache == Cache::Cold { Cache::Cold } else { Cache::Warm }, ..job };
        let windows = bench.dataset.joined(&bench.dataset.windows(WINDOWS.0, WINDOWS.1.0)?);
        Ok(Self { bench, job, windows, cells: Vec::new(), reports: Vec::new(), refusals: Vec::new() })
    }

    pub fn usable_cores(&self) -> u32 {
        self.bench.machine.usable_cores
    }

    pub fn start(&self) -> Point {
        Point { threads: self.job.threads.unwrap_or(1), chunk: self.job.chunk_bytes() }
    }

    pub fn is_stopped(&self) -> bool {
        self.bench.remote.is_stopped()
    }

    /// The index of the cell with these settings, added if it is new.
    pub fn cell(&mut self, Point { threads, chunk }: Point, io: IoMode) -> usize {
        let found =
            self.cells.iter().position(|cell| (cell.threads, cell.chunk_bytes, cell.io) == (threads, chunk, io));
        found.unwrap_or_else(|| {
            let (trials, bytes_per_s) = (Vec::new(), Rate(0.0));
            self.cells.push(Cell {
                threads,
                chunk_bytes: chunk,
                io,
                trials,
                bytes_per_s,
                spread: None,
                cause: None,
                ties_fastest: false,
            });
            self.reports.push(None);
            self.cells.len() - 1
        })
    }

    fn job_of(&self, cell: &Cell) -> Job {
        Job {
            threads: Some(cell.threads),
            chunk: Some(Chunk::Fixed(cell.chunk_bytes)),
            io: cell.io,
            ..self.job.clone()
        }
    }

    /// Times one cell once. `None` if it was stopped, or if these settings, unlike others, cannot be run.
    pub fn trial(&mut self, index: usize, seconds: f64) -> Result<Option<Rate>> {
        let measured = match self.bench.trial(&self.job_of(&self.cells[index]), &self.windows, seconds) {
            Ok(measured) => measured,
            Err(_) if self.is_stopped() => return Ok(None),
            Err(Problem { message, field: Some(Field::Chunk | Field::Threads | Field::Io), .. }) => {
                self.refusals.extend((!self.refusals.contains(&message)).then_some(message));
                return Ok(None);
            }
            Err(problem) => return Err(problem),
        };
        let cell = &mut self.cells[index];
        cell.trials.push(measured.steady);
        (cell.bytes_per_s, cell.spread) = (Rate(median(&rates(cell))), spread(&rates(cell)));
        cell.cause = Some(measured.report.verdict.cause);
        self.reports[index] = Some(measured.report);

        let all: Vec<_> = self.cells.iter().map(rates).collect();
        let fastest = self.fastest().unwrap_or(index);
        // A slow cell may be steady or erratic in ways that say nothing about the fast ones.
        let near = all.iter().filter(|rates| 2.0 * median(rates) >= median(&all[fastest]));
        let noise = Noise::of(near.map(Vec::as_slice));
        for (at, cell) in self.cells.iter_mut().enumerate().filter(|(_, cell)| !cell.trials.is_empty()) {
            cell.ties_fastest = at == fastest || noise.is_some_and(|noise| !noise.tells_apart(&all[at], &all[fastest]));
        }
        Ok(Some(measured.steady))
    }

    pub fn fastest(&self) -> Option<usize> {
        let tried = self.cells.iter().enumerate().filter(|(_, cell)| !cell.trials.is_empty());
        tried.max_by(|one, other| one.1.bytes_per_s.0.total_cmp(&other.1.bytes_per_s.0)).map(|(index, _)| index)
    }

    pub fn tell(&self, progress: f64, left_s: f64, emit: Emit) {
        emit(Event::Surveyed {
            cells: self.cells.clone(),
            progress: progress.min(1.0) as f32,
            left_s: Seconds(left_s.max(0.0)),
        });
    }

    /// The report that recommends the cell `best`. `reason` is given that cell, and that of the starting settings.
    pub fn report(
        mut self,
        experiment: Experiment,
        best: Option<usize>,
        reason: impl FnOnce(&Cell, Option<&Cell>) -> String,
    ) -> Result<Report> {
        let Some((best, trial)) = best.and_then(|best| Some((best, self.reports[best].take()?))) else {
            return Err(Problem::failure(
                self.refusals.pop().unwrap_or_else(|| "Stopped before anything was measured.".to_owned()),
            ));
        };
        let start = self.cell(self.start(), self.job.io);
        let (cell, start) = (&self.cells[best], Some(&self.cells[start]).filter(|cell| !cell.trials.is_empty()));
        let mut flags =
            vec!["--threads".to_owned(), cell.threads.to_string(), "--chunk".to_owned(), cell.chunk_bytes.flag()];
        if self.cells.iter().any(|other| other.io != cell.io || other.io != IoMode::default()) {
            flags.extend(["--io".to_owned(), cell.io.to_string()]);
        }
        let best = Best {
            cell: self.cells[..best].iter().filter(|cell| !cell.trials.is_empty()).count() as u32,
            flags,
            bytes_per_s: cell.bytes_per_s,
            gain: start.map(|start| cell.bytes_per_s.0 / start.bytes_per_s.0).filter(|gain| gain.is_finite()),
            reason: reason(cell, start),
            command: Job { duration: None, cache: Cache::default(), ..self.job_of(cell) }.command_line("run"),
        };
        let ending = if self.is_stopped() { Ending::Stopped } else { Ending::Finished };
        self.cells.retain(|cell| !cell.trials.is_empty());
        let mut report = Report { experiment, ending, job: self.job, cells: self.cells, best: Some(best), ..trial };
        // A trial's answer is that of the windows, so it is the input's only if they are all of it.
        if self.windows.stored_bytes() != self.bench.dataset.stored_bytes() {
            report.result = Default::default();
            report.notices.push("Trials ran on windows spread across the input, not on all of it.".to_owned());
        }
        report.notices.extend(self.refusals.into_iter().map(|refusal| format!("Some cells were left out. {refusal}")));
        Ok(report)
    }
}
