//! `line-reader`: one thread reads, splits and decodes every line into a string, as `BufRead::lines` and its like do.

use std::string::FromUtf8Error;

use chokepoint_report::State;
use crossbeam_channel::{Receiver, Sender};

use super::Crew;
use super::single_reader::{read, send, work};
use crate::format::Records;
use crate::meter::Meter;
use crate::shared::Shared;
use crate::stitch::Batch;
use crate::worker::Worker;

/// A line's offset, and its text with its ending. One that is not UTF-8 keeps its bytes.
type Line = (u64, Result<String, FromUtf8Error>);

type Channels = (Receiver<(Batch, Vec<Line>)>, Sender<Vec<Line>>);

pub fn crew(shared: &Shared) -> Crew {
    let (sender, receiver) = crossbeam_channel::bounded(shared.plan.threads + 1);
    // Strings go back to be freed by the thread that made them, or the workers would queue for the allocator's lock.
    let (give_back, given_back) = crossbeam_channel::unbounded::<Vec<Line>>();
    let decode = move |shared: &Shared, meter: &Meter| {
        read(shared, meter, |batch| {
            let Some(batch) = batch else { return };
            meter.enter(State::Decoding);
            let mut lines = given_back.try_recv().unwrap_or_default();
            lines.clear();
            for Records { bytes, offset, newline, .. } in batch.parts(&shared.plan) {
                let mut start = 0;
                for end in memchr::memchr_iter(newline, bytes).map(|at| at + 1).chain([bytes.len()]) {
                    if end > start {
                        lines.push((offset + start as u64, String::from_utf8(bytes[start..end].to_vec())));
                    }
                    start = end;
                }
            }
            send(&sender, (batch, lines), meter);
        });
    };
    Crew { reader: Some(Box::new(decode)), ..Crew::new((receiver, give_back), process) }
}

fn process((batches, give_back): &Channels, index: usize, shared: &Shared, meter: &Meter) {
    work(batches, index, shared, meter, |worker: &mut Worker, (batch, lines)| {
        let newline = shared.plan.dataset.shards[batch.chunk.extent.shard].newline;
        let records = lines.iter().map(|(offset, line)| {
            let bytes = line.as_ref().map_or_else(FromUtf8Error::as_bytes, String::as_bytes);
            Records { offset: *offset, ..Records::of(bytes, newline) }
        });
        let done = worker.transform_in_turn(&batch.chunk, records);
        drop(batch);
        let _ = give_back.send(lines);
        worker.commit(done);
    });
}
