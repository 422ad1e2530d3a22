//! One worker's way into the tallies of a pass.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use chokepoint_report::{Sharing, State};
use fearless_simd::dispatch;
use parking_lot::Mutex;

use super::Tallies;
use super::key::{self, Hashing, MEDIUM, SHORT};
use super::slots::Counts;
use super::table::Table;
use crate::meter::Meter;
use crate::simd;
use crate::text::Text;

/// Keys wait in a queue this long while their slots come from memory.
const QUEUE: usize = 32;
/// One use of a shared table in this many is timed.
const TIMED_LOCKS: u32 = 127;

#[derive(Clone, Copy)]
struct Waiting<K> {
    key: K,
    counts: Counts,
    hash: u32,
    table: u16,
    len: u16,
}

struct Queue<K> {
    entries: [Waiting<K>; QUEUE],
    len: usize,
}

impl<K: Copy> Queue<K> {
    fn new(key: K) -> Self {
        Self { entries: [Waiting { key, counts: [0; 2], hash: 0, table: 0, len: 0 }; QUEUE], len: 0 }
    }

    /// Says whether the queue is now full.
    #[inline(always)]
    fn push(&mut self, entry: Waiting<K>) -> bool {
        self.entries[self.len % QUEUE] = entry;
        self.len += 1;
        self.len == QUEUE
    }

    #[inline(always)]
    fn take(&mut self) -> &[Waiting<K>] {
        &self.entries[..std::mem::take(&mut self.len)]
    }
}

pub struct Counter<'a> {
    all: Arc<Tallies>,
    /// Empty unless the tables are private.
    own: Vec<Table>,
    own_memory: usize,
    locks: u32,
    short: Queue<u128>,
    medium: Queue<[u8; MEDIUM]>,
    hashing: Hashing,
    meter: &'a Meter,
}

impl<'a> Counter<'a> {
    pub fn new(all: Arc<Tallies>, meter: &'a Meter) -> Self {
        let own = all.tables.iter().filter(|_| all.sharing == Sharing::Private).map(|_| Table::default()).collect();
        let (short, medium) = (Queue::new(0), Queue::new([0; MEDIUM]));
        Self { all, own, own_memory: 0, locks: 0, short, medium, hashing: Hashing::default(), meter }
    }

    #[inline(always)]
    pub fn add(&mut self, table: u16, text: Text, counts: Counts) {
        let len = text.len() as u16;
        let is_full = match self.own.get(usize::from(table)) {
            Some(own) if text.len() <= SHORT => {
                let key = key::packed(text);
                let hash = self.hashing.short(key);
                own.prefetch_slot(hash);
                self.short.push(Waiting { key, counts, hash, table, len })
            }
            Some(own) if text.len() <= MEDIUM => {
                let key = key::zero_padded(text);
                let hash = self.hashing.medium(&key);
                own.prefetch_slot(hash);
                self.medium.push(Waiting { key, counts, hash, table, len })
            }
            _ => return self.add_at_once(table.into(), text, counts),
        };
        if is_full {
            self.flush();
        }
    }

    #[inline(never)]
    fn add_at_once(&mut self, table: usize, text: Text, counts: Counts) {
        let (hash, parts) = (self.hashing.any(text), &self.all.tables[table]);
        if let Some(own) = self.own.get_mut(table) {
            return own.add(text, hash, counts);
        }
        let part = &parts[hash as usize & (parts.len() - 1)].0;
        self.locks = self.locks.wrapping_add(1);
        if self.locks.is_multiple_of(TIMED_LOCKS) {
            self.meter.reassign(State::Processing, State::LockWait, handover_time(part) * TIMED_LOCKS);
        }
        self.meter.lock(part, State::LockWait).add(text, hash, counts);
    }

    #[inline(never)]
    fn flush(&mut self) {
        let (own, short, medium) = (&mut self.own[..], self.short.take(), self.medium.take());
        dispatch!(simd::level(), _ => {
            for entry in medium {
                own[usize::from(entry.table)].prefetch_key(entry.hash);
            }
            for entry in short {
                own[usize::from(entry.table)].add_short(entry.key, entry.hash, entry.counts);
            }
            for entry in medium {
                own[usize::from(entry.table)].add_medium(&entry.key, entry.len.into(), entry.hash, entry.counts);
            }
        });
    }

    /// Whether the pass's tallies, all workers together, take more than this or have been refused memory.
    pub fn has_outgrown(&mut self, limit: u64) -> bool {
        let outgrown = self.memory().is_none_or(|memory| memory as u64 > limit);
        if outgrown {
            self.all.is_abandoned.store(true, Relaxed);
        }
        outgrown
    }

    /// 0 if this worker has added nothing to it; `None` if a table has been refused more.
    fn memory(&mut self) -> Option<usize> {
        if self.own.is_empty() {
            return self.all.memory();
        }
        let grown = self.own.iter().map(Table::memory).sum::<Option<usize>>()? - self.own_memory;
        self.own_memory += grown;
        Some(if grown > 0 { self.all.private_memory.fetch_add(grown, Relaxed) + grown } else { 0 })
    }

    /// Adds this worker's private tables to the pass's.
    pub fn merge(mut self) {
        if self.all.is_abandoned.load(Relaxed) {
            return;
        }
        self.flush();
        for (own, parts) in self.own.into_iter().zip(&self.all.tables) {
            let mut total = self.meter.lock(&parts[0].0, State::PeerWait);
            self.meter.during(State::Merging, || total.merge(own));
        }
    }
}

/// A lock that is free must still be fetched from the core that had it last, which is a wait that no clock of the OS
/// shows. This is how much longer it takes to try the lock than to try it again at once.
fn handover_time(lock: &Mutex<Table>) -> Duration {
    const LONGER_IS_PREEMPTION: Duration = Duration::from_micros(2);
    let start = Instant::now();
    let [first, second] = [(); 2].map(|()| {
        drop(lock.try_lock());
        Instant::now()
    });
    (first - start).saturating_sub(second - first).min(LONGER_IS_PREEMPTION)
}
