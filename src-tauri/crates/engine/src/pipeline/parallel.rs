//! `parallel`: each worker reads its own chunks, and processes them while they are still in its core's cache.

use std::collections::{BTreeMap, VecDeque};

use chokepoint_report::{MAX_THREADS, State};
use parking_lot::{Condvar, Mutex};

use super::Crew;
use crate::format::Survey;
use crate::meter::Meter;
use crate::shared::Shared;
use crate::source::Chunk;
use crate::source::cursor::Claim;
use crate::source::fetch::Fetcher;
use crate::stitch::{self, Batch, Stitcher};
use crate::worker::Worker;

/// A worker whose chunk cannot be stitched yet, because the one before it is still being read, reads one more.
const MOST_HELD: usize = 2;

/// Takes chunks in any order, stitches them in input order, and gives each batch back to the worker that read it.
struct Relay {
    line: Mutex<Line>,
    bells: Vec<Condvar>,
}

#[derive(Default)]
struct Line {
    stitcher: Stitcher,
    next: u64,
    early: BTreeMap<u64, Arrival>,
    ready: BTreeMap<usize, VecDeque<Batch>>,
    /// The next chunk will never come, so none after it will be stitched.
    broken: bool,
}

/// A worker's chunk, or `None` if it could not read it.
type Arrival = (usize, Option<(Survey, Chunk)>);

impl Relay {
    fn deliver(&self, line: &mut Line, number: u64, arrival: Arrival, shared: &Shared) {
        let mut next = if number == line.next { Some(arrival) } else { line.early.insert(number, arrival) };
        while let Some((owner, chunk)) = next {
            let Some(Ok(batch)) = chunk.map(|(survey, chunk)| line.stitcher.stitch(shared, chunk, survey)) else {
                line.broken = true;
                shared.sink.give_up_from(line.next);
                self.bells.iter().for_each(|bell| _ = bell.notify_one());
                return;
            };
            line.ready.entry(owner).or_default().push_back(batch);
            self.bells[owner].notify_one();
            line.next += 1;
            next = line.early.remove(&line.next);
        }
    }
}

pub fn crew() -> Crew {
    Crew::new(Relay { line: Mutex::default(), bells: (0..MAX_THREADS).map(|_| Condvar::new()).collect() }, work)
}

fn work(relay: &Relay, index: usize, shared: &Shared, meter: &Meter) {
    let (mut fetcher, mut worker) = (Fetcher::new(shared, meter), Worker::new(shared, meter));
    let (mut held, mut batches) = (0, VecDeque::new());
    loop {
        if held == 0 {
            worker.await_place(index);
            shared.wait_out_giants(meter);
        }
        let may_read = held == 0 || (held < MOST_HELD && index < shared.threads() && !shared.holds_giants());
        let arrival = match if may_read { shared.claim(meter) } else { Claim::End } {
            Claim::Span(span) => {
                let chunk = fetcher.fetch(&span, shared.plan.first_byte(span.extent.shard)).ok();
                meter.enter(State::Processing);
                held += 1;
                Some((span.extent.number, chunk.map(|chunk| (stitch::survey(&shared.plan, &chunk), chunk))))
            }
            _ if held > 0 => None,
            Claim::Closed(mark) => {
                shared.wait_at_gate(mark, meter);
                continue;
            }
            Claim::End => return worker.merge(),
        };
        let mut line = meter.lock(&relay.line, State::PeerWait);
        let is_idle = |line: &mut Line| !line.broken && line.ready.get(&index).is_none_or(VecDeque::is_empty);
        match arrival {
            Some((number, chunk)) => relay.deliver(&mut line, number, (index, chunk), shared),
            None => meter.during(State::PeerWait, || relay.bells[index].wait_while(&mut line, is_idle)),
        }
        std::mem::swap(line.ready.entry(index).or_default(), &mut batches);
        held = if line.broken { 0 } else { held - batches.len() };
        drop(line);
        batches.drain(..).for_each(|batch| worker.handle(batch));
    }
}
