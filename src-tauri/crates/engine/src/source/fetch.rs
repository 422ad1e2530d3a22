//! Reads one claimed span: with read calls, directly from storage, or through a map.

use std::io::{self, ErrorKind};
use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use chokepoint_report::{Bytes, Field, IoMode, Problem, State, grouped, printable_path};

use super::buffer::{Lease, PAGE, Pool};
use super::cursor::Span;
use super::{Chunk, Extent, Halted, Memory};
use crate::input;
use crate::meter::Meter;
use crate::os;
use crate::shared::Shared;
use crate::transform::Needs;

/// No read call asks for more than this, so that a stop is noticed soon.
const LARGEST_CALL: usize = 16 << 20;
const LARGEST_AGAIN: u64 = 1 << 20;
const CACHE_LINE: usize = 64;
/// The meter hears of read calls after this many, or at the end of the chunk.
const CALLS_BETWEEN_REPORTS: u64 = 1024;
/// A sleep shorter than this would mostly be overhead, so it is owed to the next one instead.
const SHORTEST_SLEEP: f64 = 20e-6;
const LONGEST_SLEEP: f64 = 0.02;
/// Oversleeping is made up for, but a long wait for a core is not.
const MOST_MADE_UP: f64 = 1e-3;

/// Where a chunk goes in its buffer. Address and offset stay congruent, since a copy between unlike alignments can be
/// several times slower.
fn place(extent: Extent) -> Range<usize> {
    let lead = extent.offset as usize % PAGE;
    lead..lead + extent.len as usize
}

/// One thread's means of reading.
pub struct Fetcher<'a> {
    shared: &'a Shared,
    meter: &'a Meter,
    pool: Pool,
    /// How long after the simulated disk's last deadline this thread went on.
    late: f64,
}

impl<'a> Fetcher<'a> {
    pub fn new(shared: &'a Shared, meter: &'a Meter) -> Self {
        Self { shared, meter, pool: Pool::new(shared.buffers.clone()), late: 0.0 }
    }

    /// The span's bytes, less those before offset `first` of the shard.
    pub fn fetch(&mut self, span: &Span, first: u64) -> Result<Chunk, Halted> {
        let (extent, plan) = (span.extent, &self.shared.plan);
        self.meter.enter(State::Reading);
        let file = span.file(&plan.dataset.shards, plan.job.io).map_err(|error| self.fail(extent, error))?;
        if let Some(region) = &span.region {
            let at = (extent.offset - region.range.start) as usize;
            let map = region.map.get_or_init(|| os::map(file, region.range.clone()).map(Arc::new));
            let map = map.as_ref().map_err(|error| self.fail(extent, error))?;
            let len = extent.len as usize;
            // Mapped pages past the end of a file cannot be brought in.
            let shrunk = |_| ErrorKind::UnexpectedEof.into();
            self.request(extent, || os::populate(map, at..at + len).map(|()| len).map_err(shrunk))?;
            if plan.needs == Needs::Bytes {
                // Nothing else will look at these bytes, and a mapped byte has not moved until it is looked at.
                std::hint::black_box(map[at..at + len].iter().step_by(CACHE_LINE).fold(0, |all, byte| all ^ byte));
            }
            let read_at = self.meter.add_read(extent.len, 1);
            return Ok(Chunk::new(extent, Memory::Mapped(map.clone()), at, first, read_at));
        }

        let Range { start: lead, end: needed } = place(extent);
        let base = extent.offset - lead as u64;
        let (mut at, end, call) = match plan.job.io {
            IoMode::Direct => (0, needed.next_multiple_of(PAGE), self.call_size().next_multiple_of(PAGE)),
            _ => (lead, needed, self.call_size()),
        };
        let mut buffer = self.buffer(extent, end)?;
        let (mut calls, mut reported) = (0, at);
        while at < needed {
            let part = &mut buffer[at..end.min(at + call)];
            at += self.request(extent, || match os::read_at(file, part, base + at as u64)? {
                0 => Err(ErrorKind::UnexpectedEof.into()),
                count => Ok(count),
            })?;
            calls += 1;
            if calls == CALLS_BETWEEN_REPORTS || at - reported >= LARGEST_CALL {
                self.meter.add_read((at - reported) as u64, calls);
                (calls, reported) = (0, at);
            }
        }
        let read_at = self.meter.add_read((at - reported) as u64, calls);
        Ok(Chunk::new(extent, Memory::Buffer(buffer), lead, first, read_at))
    }

    /// Whether reading this span twice would be cheap, and would not spoil what the job sets out to measure.
    pub fn may_fetch_again(&self, span: &Span) -> bool {
        let is_plain = self.shared.plan.job.io == IoMode::Read && self.shared.sim_disk().is_none();
        is_plain && span.extent.len <= LARGEST_AGAIN.min(self.call_size() as u64)
    }

    /// A span that another thread is fetching, if all of it is in the page cache. Only that thread counts the bytes.
    pub fn fetch_again(&mut self, span: &Span, first: u64) -> Option<Chunk> {
        let (extent, place) = (span.extent, place(span.extent));
        self.meter.enter(State::Reading);
        let file = span.file(&self.shared.plan.dataset.shards, IoMode::Read).ok()?;
        let mut buffer = self.buffer(extent, place.end).ok()?;
        let is_whole = os::read_cached(file, &mut buffer[place.clone()], extent.offset);
        is_whole.then(|| Chunk::new(extent, Memory::Buffer(buffer), place.start, first, Instant::now()))
    }

    /// The most that one read call may ask for.
    pub fn call_size(&self) -> usize {
        self.shared.plan.job.read_size.map_or(LARGEST_CALL, |size| LARGEST_CALL.min(size.0 as usize))
    }

    pub fn buffer(&self, extent: Extent, size: usize) -> Result<Lease, Halted> {
        self.pool.take(size, self.shared.chunk_size() as usize).map_err(|_| {
            let message = format!(
                "There is no memory for another buffer of {}. Use a smaller chunk or fewer threads.",
                Bytes(size as u64)
            );
            self.shared.fail(extent.number, Problem::failure(message).at(Field::Chunk))
        })
    }

    /// Makes one read call, which lasts at least as long as the simulated disk takes over it.
    pub fn request(&mut self, extent: Extent, mut read: impl FnMut() -> io::Result<usize>) -> Result<usize, Halted> {
        let disk = self.shared.sim_disk();
        let arrival = disk.map(|disk| disk.now() - self.late);
        let count = loop {
            self.shared.check()?;
            match read() {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                other => break other.map_err(|error| self.fail(extent, &error))?,
            }
        };
        let (Some(disk), Some(arrival)) = (disk, arrival) else { return Ok(count) };
        let (changes, done) = (disk.changes(), disk.submit(arrival, count as u64));
        self.late = 0.0;
        self.meter.during(State::StorageWait, || {
            let mut left = done - disk.now();
            let waits = left > 0.0;
            while left > SHORTEST_SLEEP && disk.changes() == changes {
                self.shared.check()?;
                std::thread::sleep(Duration::from_secs_f64(left.min(LONGEST_SLEEP)));
                left = done - disk.now();
            }
            if waits {
                self.late = (-left).clamp(-SHORTEST_SLEEP, MOST_MADE_UP);
            }
            Ok(())
        })?;
        disk.complete(count as u64);
        Ok(count)
    }

    fn fail(&self, extent: Extent, error: &io::Error) -> Halted {
        let plan = &self.shared.plan;
        let path = &plan.dataset.shards[extent.shard].path;
        let name = printable_path(path);
        let problem = match error.kind() {
            ErrorKind::UnexpectedEof => input::shrunk(&name),
            ErrorKind::InvalidInput if plan.job.io == IoMode::Direct => {
                let message =
                    format!("The file system of {name} refuses direct reads. Use --io read --cache cold instead.");
                Problem::failure(message).at(Field::Io)
            }
            _ if extent.offset == 0 => Problem::io("read", path, error).at(Field::Files),
            _ => Problem::io(&format!("read from byte {} of", grouped(extent.offset)), path, error).at(Field::Files),
        };
        self.shared.fail(extent.number, problem)
    }
}
