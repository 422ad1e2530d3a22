//! Puts finished batches back in input order, adds up their counts, and passes their output on.

mod writer;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use chokepoint_report::{Problem, Result, State};
use parking_lot::{Condvar, Mutex, MutexGuard};
pub use writer::{Output, Writer};

use crate::format::{Found, LOCATED};
use crate::meter::Meter;
use crate::source::buffer::{Charge, Gauge};

/// What a parked batch weighs besides its output, so that even those with none cannot pile up without end.
const ENTRY_BYTES: usize = 256;

/// What one batch came to.
#[derive(Default)]
pub struct Done {
    pub number: u64,
    pub pass: u64,
    pub ends_pass: bool,
    pub bytes: u64,
    pub stored: u64,
    pub found: Found,
    /// The shard of each of `found.malformed_at`.
    pub malformed_in: Vec<usize>,
    /// Output that nobody wanted, and so was only counted.
    pub discarded: u64,
    /// From being read until now.
    pub queued: Duration,
    pub failure: Option<Problem>,
}

impl Done {
    /// Adds what comes next in the input.
    pub fn absorb(&mut self, next: Self) {
        self.ends_pass |= next.ends_pass;
        self.bytes += next.bytes;
        self.stored += next.stored;
        self.discarded += next.discarded;
        self.found.records += next.found.records;
        self.found.matches += next.found.matches;
        self.found.malformed += next.found.malformed;
        let room = LOCATED.saturating_sub(self.malformed_in.len());
        self.found.malformed_at.extend(next.found.malformed_at.into_iter().take(room));
        self.malformed_in.extend(next.malformed_in.into_iter().take(room));
        self.failure = self.failure.take().or(next.failure);
    }
}

/// A buffer for output, and its share of the gauge.
#[derive(Default)]
pub struct OutBuffer {
    pub bytes: Vec<u8>,
    charge: Option<Charge>,
}

pub struct Sink {
    order: Mutex<Order>,
    moved: Condvar,
    writer: Mutex<Writer>,
    /// False once output is only to be counted.
    wants_output: AtomicBool,
    gauge: Gauge,
}

#[derive(Default)]
struct Order {
    /// The batch whose turn it is.
    next: u64,
    parked: BTreeMap<u64, (Done, Option<OutBuffer>)>,
    parked_bytes: usize,
    /// Some thread is writing, and will go on to whatever is parked.
    writing: bool,
    spare: Vec<OutBuffer>,
    first_pass: Done,
    queued: Duration,
    /// After a failure nothing more is written.
    failed: bool,
    /// The first batch that will never come.
    missing: Option<u64>,
}

fn weight(output: Option<&OutBuffer>) -> usize {
    ENTRY_BYTES + output.map_or(0, |output| output.bytes.len())
}

impl Sink {
    /// `start` is what the first pass has found before any batch.
    pub fn new(writer: Writer, start: Done, gauge: Gauge) -> Self {
        let order = Mutex::new(Order { first_pass: start, ..Order::default() });
        Self {
            order,
            moved: Condvar::new(),
            wants_output: writer.wants_more().into(),
            writer: Mutex::new(writer),
            gauge,
        }
    }

    pub fn wants_output(&self) -> bool {
        self.wants_output.load(Relaxed)
    }

    /// Counts the part of `buffer` that has been used toward the memory in buffers.
    pub fn weigh(&self, buffer: &mut OutBuffer) {
        if buffer.bytes.len() > buffer.charge.as_ref().map_or(0, Charge::bytes) {
            buffer.charge = Some(self.gauge.charge(buffer.bytes.len()));
        }
    }

    /// Hands in a batch, and with it `output`, which is swapped for an empty buffer. Waits while more than `room` bytes
    /// are parked. An error is the first failure in input order, given to whichever thread comes to it.
    pub fn commit(&self, mut done: Done, output: &mut OutBuffer, room: usize, meter: &Meter) -> Result<()> {
        if !self.wants_output() {
            done.discarded += output.bytes.len() as u64;
            output.bytes.clear();
        }
        let (number, taken) = (done.number, (!output.bytes.is_empty()).then(|| std::mem::take(output)));
        let gave_buffer = taken.is_some();
        let mut order = meter.lock(&self.order, State::PeerWait);
        order.queued += done.queued;
        let mut result = Ok(());
        if number == order.next && !order.writing {
            result = self.drain(&mut order, (done, taken), meter);
        } else {
            order.parked_bytes += weight(taken.as_ref());
            order.parked.insert(number, (done, taken));
            self.wait(&mut order, meter, |order| order.parked_bytes > room && order.next <= number);
        }
        if gave_buffer {
            *output = order.spare.pop().unwrap_or_default();
        }
        result
    }

    /// Takes in the batch whose turn it is, and all that are parked behind it.
    fn drain(&self, order: &mut MutexGuard<Order>, first: (Done, Option<OutBuffer>), meter: &Meter) -> Result<()> {
        let (mut entry, mut result) = (Some(first), Ok(()));
        while let Some((mut done, mut output)) = entry {
            let mut failure = done.failure.take();
            if failure.is_none() && !order.failed && (output.is_some() || done.ends_pass) {
                order.writing = true;
                let bytes = output.as_ref().map_or(&[][..], |output| &output.bytes);
                failure = MutexGuard::unlocked(order, || self.write(bytes, done.ends_pass, meter)).err();
                order.writing = false;
            }
            if let Some(problem) = failure.filter(|_| !order.failed) {
                (order.failed, result) = (true, Err(problem));
            }
            output.iter_mut().for_each(|output| output.bytes.clear());
            order.spare.extend(output);
            if done.pass == 0 {
                order.first_pass.absorb(done);
            }
            order.next += 1;
            let next = order.next;
            entry = order.parked.remove(&next);
            order.parked_bytes -= entry.as_ref().map_or(0, |(_, output)| weight(output.as_ref()));
            self.moved.notify_all();
        }
        result
    }

    /// Writes output of batch `number` that cannot wait for its end, once it is that batch's turn.
    pub fn spill(&self, number: u64, bytes: &[u8], meter: &Meter) -> Result<()> {
        if self.wait_for(number, meter) { self.write(bytes, false, meter) } else { Ok(()) }
    }

    fn write(&self, bytes: &[u8], ends_pass: bool, meter: &Meter) -> Result<()> {
        meter.during(State::Writing, || {
            let mut writer = self.writer.lock();
            writer.write(bytes, ends_pass)?;
            self.wants_output.store(writer.wants_more(), Relaxed);
            Ok(())
        })
    }

    /// Waits until all batches before `number` are in. False if one of them failed or will never come.
    pub fn wait_for(&self, number: u64, meter: &Meter) -> bool {
        let mut order = self.order.lock();
        self.wait(&mut order, meter, |order| order.next < number);
        !order.failed && order.next >= number
    }

    fn wait(&self, order: &mut MutexGuard<Order>, meter: &Meter, must: impl Fn(&Order) -> bool) {
        while must(order) && order.missing.is_none_or(|missing| order.next < missing) {
            meter.during(if order.writing { State::OutputWait } else { State::PeerWait }, || self.moved.wait(order));
        }
    }

    /// Ends the waiting for batch `number` and those after it, which will never come.
    pub fn give_up_from(&self, number: u64) {
        let mut order = self.order.lock();
        order.missing = Some(order.missing.map_or(number, |missing| missing.min(number)));
        self.moved.notify_all();
    }

    /// The time that all batches so far have spent between being read and being handed in.
    pub fn queued(&self) -> Duration {
        self.order.lock().queued
    }

    /// The first pass so far, and its output unless a write is stuck.
    pub fn close(&self) -> (Done, Option<Output>) {
        let first_pass = std::mem::take(&mut self.order.lock().first_pass);
        (first_pass, self.writer.try_lock().map(|mut writer| writer.close()))
    }
}
