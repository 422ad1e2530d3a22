//! The tallies of one pass, and the three ways in which workers can share them.

mod counter;
mod key;
mod rank;
mod slots;
mod table;

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use chokepoint_report::{Sharing, Tally};
pub use counter::Counter;
use parking_lot::Mutex;
use table::Table;

use crate::side_by_side::side_by_side;

/// The parts of a sharded table: enough that two workers seldom want the same one.
const SHARDS: usize = 64;
/// Tables that take this much memory are ranked side by side.
const LARGE: usize = 1 << 20;

/// A tally that a transform reports: which table holds it, and in which of a key's counters.
#[derive(Clone, Copy)]
pub struct Named {
    pub name: &'static str,
    pub table: u16,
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
    /// They have outgrown their memory, which merging them would only make worse.
    is_abandoned: AtomicBool,
}

impl Tallies {
    pub fn new(named: &[Named], sharing: Sharing) -> Arc<Self> {
        let count = named.iter().map(|named| named.table + 1).max().unwrap_or(0);
        let parts = if sharing == Sharing::Sharded { SHARDS } else { 1 };
        let tables = (0..count).map(|_| (0..parts).map(|_| Part::default()).collect()).collect();
        Arc::new(Self { sharing, tables, private_memory: AtomicUsize::new(0), is_abandoned: AtomicBool::new(false) })
    }

    pub fn has_overflowed(&self) -> bool {
        self.is_abandoned.load(Relaxed) || self.memory().is_none()
    }

    /// `None` if any table has been refused more.
    fn memory(&self) -> Option<usize> {
        self.tables.iter().flatten().map(|part| part.0.lock().memory()).sum()
    }

    pub fn rank(&self, named: &[Named], top: usize) -> BTreeMap<String, Tally> {
        let rank = |named: &Named| {
            let parts: Vec<_> = self.tables[usize::from(named.table)].iter().map(|part| part.0.lock()).collect();
            let parts: Vec<_> = parts.iter().map(|part| &**part).collect();
            (named.name.to_owned(), rank::rank(&parts, named.counter, top))
        };
        let least = if self.memory() > Some(LARGE) { 1 } else { usize::MAX };
        let Ok(ranked) = side_by_side(named, least, |named| Ok::<_, Infallible>(rank(named)));
        ranked.into_iter().collect()
    }
}
