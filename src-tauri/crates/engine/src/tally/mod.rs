//! The tallies of one pass, and the three ways in which workers can share them.

mod table;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use chokepoint_report::{Sharing, State, Tally};
use parking_lot::Mutex;
pub use table::Counts;
use table::{Hashing, Table};

use crate::meter::Meter;
use crate::text::Text;

/// The parts of a sharded table: enough that two workers seldom want the same one.
const SHARDS: usize = 64;

/// A tally that a transform reports: which table holds it, and in which of a key's counters.
#[derive(Clone, Copy)]
pub struct Named {
    pub name: &'static str,
    pub table: usize,
    pub counter: usize,
}

#[derive(Default)]
#[repr(align(128))]
struct Part(Mutex<Table>);

/// What all workers have counted in one pass.
pub struct Tallies {
    sharing: Sharing,
    /// Each table, in one part or in [`SHARDS`].
    tables: Vec<Vec<Part>>,
    /// The memory of the workers' private tables.
    private_memory: AtomicUsize,
}

impl Tallies {
    pub fn new(named: &[Named], sharing: Sharing) -> Arc<Self> {
        let count = named.iter().map(|named| named.table + 1).max().unwrap_or(0);
        let parts = if sharing == Sharing::Sharded { SHARDS } else { 1 };
        let tables = (0..count).map(|_| (0..parts).map(|_| Part::default()).collect()).collect();
        Arc::new(Self { sharing, tables, private_memory: AtomicUsize::new(0) })
    }

    pub fn rank(&self, named: &[Named], top: usize) -> BTreeMap<String, Tally> {
        let rank = |named: &Named| {
            let parts: Vec<_> = self.tables[named.table].iter().map(|part| part.0.lock()).collect();
            let parts: Vec<_> = parts.iter().map(|part| &**part).collect();
            (named.name.to_owned(), table::rank(&parts, named.counter, top))
        };
        named.iter().map(rank).collect()
    }
}

/// One worker's way into the [`Tallies`] of a pass.
pub struct Counter<'a> {
    all: Arc<Tallies>,
    /// Empty unless the tables are private.
    own: Vec<Table>,
    own_memory: usize,
    hashing: Hashing,
    meter: &'a Meter,
}

impl<'a> Counter<'a> {
    pub fn new(all: Arc<Tallies>, meter: &'a Meter) -> Self {
        let own = all.tables.iter().filter(|_| all.sharing == Sharing::Private).map(|_| Table::default()).collect();
        Self { all, own, own_memory: 0, hashing: Hashing::default(), meter }
    }

    #[inline(always)]
    pub fn add(&mut self, table: usize, text: Text, counts: Counts) {
        match self.own.get_mut(table) {
            Some(own) => own.add(self.hashing.key(text), counts),
            None => self.add_shared(table, text, counts),
        }
    }

    #[inline(never)]
    fn add_shared(&self, table: usize, text: Text, counts: Counts) {
        let (key, parts) = (self.hashing.key(text), &self.all.tables[table]);
        let part = &parts[(key.hash() >> 40) as usize & (parts.len() - 1)];
        self.meter.lock(&part.0, State::LockWait).add(key, counts);
    }

    /// The memory that the pass's tallies take, all workers together.
    pub fn memory(&mut self) -> usize {
        if self.own.is_empty() {
            return self.all.tables.iter().flatten().map(|part| part.0.lock().memory()).sum();
        }
        let grown = self.own.iter().map(Table::memory).sum::<usize>() - self.own_memory;
        self.own_memory += grown;
        if grown > 0 { self.all.private_memory.fetch_add(grown, Relaxed) + grown } else { 0 }
    }

    /// Adds this worker's private tables to the pass's.
    pub fn merge(self) {
        for (own, parts) in self.own.into_iter().zip(&self.all.tables) {
            let mut total = self.meter.lock(&parts[0].0, State::PeerWait);
            self.meter.during(State::Merging, || total.merge(own));
        }
    }
}
