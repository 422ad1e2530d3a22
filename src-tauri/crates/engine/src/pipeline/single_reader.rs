//! `single-reader`: one thread reads ahead, and the workers process what it has read.

use chokepoint_report::State;
use crossbeam_channel::{Receiver, Sender, TrySendError};

use super::Crew;
use crate::meter::Meter;
use crate::shared::Shared;
use crate::source::Halted;
use crate::source::feed::{Feed, Next};
use crate::stitch::{self, Batch, Stitcher};
use crate::worker::Worker;

pub fn crew(shared: &Shared) -> Crew {
    let (sender, receiver) = crossbeam_channel::bounded(shared.plan.threads + 1);
    let crew = Crew::new(receiver, |batches, index, shared, meter| work(batches, index, shared, meter, Worker::handle));
    let read = move |shared: &Shared, meter: &Meter| {
        read(shared, meter, |batch| batch.into_iter().for_each(|batch| send(&sender, batch, meter)))
    };
    Crew { reader: Some(Box::new(read)), ..crew }
}

/// Reads and stitches all of the input. `hand_on` gets each batch, and `None` before any pause and at the end.
pub fn read(shared: &Shared, meter: &Meter, mut hand_on: impl FnMut(Option<Batch>)) {
    let (mut feed, mut stitcher) = (Feed::new(shared, meter), Stitcher::default());
    let mut step = |hand_on: &mut dyn FnMut(Option<Batch>)| {
        if shared.holds_giants() {
            hand_on(None);
            shared.wait_out_giants(meter);
        }
        match feed.next()? {
            Next::Chunk(chunk) => {
                meter.enter(State::Processing);
                let survey = stitch::survey(&shared.plan, &chunk);
                hand_on(Some(stitcher.stitch(shared, chunk, survey)?));
            }
            Next::Closed(mark) => {
                hand_on(None);
                shared.wait_at_gate(mark, meter);
            }
            Next::End => return Err(Halted),
        }
        Ok(())
    };
    while step(&mut hand_on).is_ok() {}
    hand_on(None);
}

pub fn send<T>(sender: &Sender<T>, item: T, meter: &Meter) {
    if let Err(TrySendError::Full(item)) = sender.try_send(item) {
        // The workers outlive the reader, so there is always one to take it.
        let _ = meter.during(State::PeerWait, || sender.send(item));
    }
}

/// Takes what the reader sends until it has ended.
pub fn work<'a, T>(
    items: &Receiver<T>,
    index: usize,
    shared: &'a Shared,
    meter: &'a Meter,
    handle: impl Fn(&mut Worker<'a>, T),
) {
    let mut worker = Worker::new(shared, meter);
    loop {
        worker.await_place(index);
        let item = items.try_recv().or_else(|_| {
            meter.enter(State::PeerWait);
            items.recv()
        });
        let Ok(item) = item else { return worker.merge() };
        handle(&mut worker, item);
    }
}
