//! `lockstep`: read a chunk for each worker, process them side by side, wait for the slowest, and repeat.

use crossbeam_channel::{Receiver, Sender};
use parking_lot::Mutex;

use super::Crew;
use super::single_reader::{read, send, work};
use crate::meter::Meter;
use crate::shared::Shared;
use crate::stitch::Batch;
use crate::worker::Worker;

pub fn crew() -> Crew {
    let (sender, receiver) = crossbeam_channel::unbounded();
    Crew::new((Mutex::new(Some(sender)), receiver), |(sender, receiver), index, shared, meter| {
        let leads = (index == 0).then(|| sender.lock().take()).flatten();
        match leads {
            Some(sender) => lead(&sender, receiver, shared, meter),
            None => work(receiver, index, shared, meter, Worker::handle),
        }
    })
}

/// The first worker does the reading, as the thread that calls a parallel `map` does.
fn lead(sender: &Sender<Batch>, receiver: &Receiver<Batch>, shared: &Shared, meter: &Meter) {
    let (mut worker, mut round, mut sent) = (Worker::new(shared, meter), Vec::new(), 0);
    read(shared, meter, |batch| {
        let is_last = batch.as_ref().is_none_or(|batch| batch.chunk.extent.ends_pass);
        round.extend(batch);
        if is_last || round.len() >= shared.threads() {
            sent += round.len() as u64;
            round.drain(..).for_each(|batch| send(sender, batch, meter));
            receiver.try_iter().for_each(|batch| worker.handle(batch));
            shared.sink.wait_for(sent, meter);
        }
    });
    worker.merge();
}
