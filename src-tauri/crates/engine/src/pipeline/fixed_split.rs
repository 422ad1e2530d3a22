//! `fixed-split`: the input is cut once into an equal part for each worker, and a pass lasts as long as its slowest part.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, Write};
use std::ops::Range;
use std::path::Path;

use chokepoint_report::{Field, Problem, Result, State};

use super::Crew;

use crate::meter::Meter;

use crate::shared::Shared;
use crate::sink::Done;
use crate::source::cursor::{Claim, Cursor};
use crate::source::fetch::Fetcher;
use crate::source::gate::Mark;
use crate::stitch::{self, Stitcher};
use crate::worker::Worker;

pub fn crew(shared: &Shared) -> Result<Crew> {
    let plan = &shared.plan;
    let (size, threads) = (plan.dataset.stored_bytes().unwrap_or(0), plan.threads as u64);
    let mut cuts = vec![0];
    for part in 1..threads {
        let before = cuts[cuts.len() - 1];
        cuts.push(
            plan.dataset.boundary_before(&*plan.framing, size * part / threads)?.map_or(before, |cut| cut.max(before)),
        );
    }
    cuts.push(size);
    Ok(Crew::new(cuts, |cuts, index, shared, meter| work(cuts[index]..cuts[index + 1], index as u64, shared, meter)))
}

fn work(part: Range<u64>, index: u64, shared: &Shared, meter: &Meter) {
    let (plan, mut fetcher, mut worker) = (&shared.plan, Fetcher::new(shared, meter), Worker::new(shared, meter));
    let parts = plan.threads as u64;
    for pass in 0..if plan.repeats { u64::MAX } else { 1 } {
        shared.sink.wait_for(pass * parts, meter);
        meter.during(State::PeerWait, || shared.gate.pass(Mark { pass, position: 0 }));
        let mut total = Done { number: pass * parts + index, pass, ..Done::default() };
        let mut held = Held::default();
        let mut cursor = Cursor::within(part.clone(), pass, &plan.dataset.shards, plan.job.io);
        let mut stitcher = Stitcher::default();
        while total.failure.is_none()
            && let Claim::Span(span) = cursor.claim(shared.chunk_size(), &plan.dataset.shards, &shared.gate)
            && let Ok(mut chunk) = fetcher.fetch(&span, plan.first_byte(span.extent.shard))
        {
            meter.enter(State::Processing);
            // A part is read as a shard of its own.
            (chunk.extent.ends_shard, chunk.extent.ends_pass) =
                (chunk.extent.ends_shard || total.stored + chunk.extent.stored == part.end - part.start, false);
            let (survey, ends_early) =
                (stitch::survey(plan, &chunk), !span.extent.ends_shard && chunk.extent.ends_shard);
            let Ok(batch) = stitcher.stitch(shared, chunk, survey) else { break };
            let mut done = worker.transform(&batch.chunk, batch.parts(plan), |bytes| held.keep(bytes, meter));
            if ends_early && stitcher.ended_open() {
                done.failure = Some(split_in_quotes());
            }
            if shared.sink.wants_output() {
                done.failure = done.failure.or(held.keep(&worker.output.bytes, meter).err());
            } else {
                done.discarded += worker.output.bytes.len() as u64;
            }
            worker.output.bytes.clear();
            total.absorb(done);
        }
        worker.merge();
        let whole = total.stored == part.end - part.start;
        total.failure = total.failure.or(held.write_out(total.number, shared, meter).err());
        total.ends_pass = whole && index + 1 == parts;
        worker.commit(total);
        if shared.check().is_err() {
            // The others may be waiting for a part of the next pass.
            return shared.sink.give_up_from((pass + 1) * parts);
        }
    }
}

/// A part's output, kept in a temporary file until the parts before it are written.
#[derive(Default)]
struct Held(Option<BufWriter<File>>);

fn unheld(error: io::Error) -> Problem {
    Problem::io("keep output in", Path::new("the temporary folder"), &error).at(Field::Pipeline)
}

impl Held {
    fn keep(&mut self, bytes: &[u8], meter: &Meter) -> Result<()> {
        if bytes.is_empty() {
            return Ok(());
        }
        meter
            .during(State::Writing, || {
                let file = match &mut self.0 {
                    Some(file) => file,
                    none => none.insert(BufWriter::new(tempfile::tempfile()?)),
                };
                file.write_all(bytes)
            })
            .map_err(unheld)
    }

    fn write_out(self, number: u64, shared: &Shared, meter: &Meter) -> Result<()> {
        let Some(file) = self.0 else { return Ok(()) };
        let mut file = file.into_inner().map_err(|error| unheld(error.into_error()))?;
        let mut buffer = vec![0; 256 << 10];
        file.rewind().map_err(unheld)?;
        loop {
            match meter.during(State::Writing, || file.read(&mut buffer)).map_err(unheld)? {
                0 => return Ok(()),
                count => shared.sink.spill(number, &buffer[..count], meter)?,
            }
        }
    }
}

fn split_in_quotes() -> Problem {
    let message = "The fixed-split pipeline cut the file inside a quoted cell longer than 4 MiB. Use another pipeline.";
    Problem::failure(message).at(Field::Pipeline)
}
