//! An exact count of byte strings.
//!
//! With many keys a tally's time goes on cache misses. So this is an open-addressed table in which a key's slot is known
//! from its hash alone and can be fetched ahead, which the standard library's table does not allow.

use std::ops::Range;

use super::key::{self, Hashing, MEDIUM, SHORT};
use super::slots::{Counts, Slot, Slots};
use crate::simd::{BLOCK, ones, prefetch};
use crate::text::Text;

/// Up to this many slots fit in the first-level cache however few are taken, and a collision costs more than a miss.
const SPARSE: usize = 2048;

/// A short key is in its slot itself; see [`key::packed`]. A longer one is described there by this.
/// From the bottom: hash, length, place in the table's `keys` (56 bits), and a top byte of all ones.
#[derive(Clone, Copy)]
struct Long(u128);

impl Long {
    #[inline(always)]
    fn new(hash: u32, len: usize, at: usize) -> Self {
        Self(u128::from(hash) | (len as u128) << 32 | (at as u128) << 64 | 0xff << 120)
    }

    #[inline(always)]
    fn of(key: u128) -> Option<Self> {
        (key >> 120 == 0xff).then_some(Self(key))
    }

    #[inline(always)]
    fn place(self) -> usize {
        (self.0 >> 64) as usize & ((1 << 56) - 1)
    }

    #[inline(always)]
    fn text(self, keys: &[u8]) -> Text<'_> {
        Text::far_within(keys, self.place(), (self.0 >> 32) as u32 as usize)
    }

    /// Whether the hash and the length are the same.
    #[inline(always)]
    fn resembles(self, other: Self) -> bool {
        self.0 as u64 == other.0 as u64
    }
}

#[derive(Default)]
pub struct Table {
    slots: Slots,
    /// How many are taken, and how many may be before the table looks at its size again.
    taken: usize,
    room: usize,
    /// The long keys, end to end.
    keys: Vec<u8>,
    /// It was refused memory, and has let its keys go.
    has_overflowed: bool,
}

/// The slots in this range that are taken, a bit each, since a branch on every slot would be mispredicted half the time.
#[inline(always)]
fn taken_in(slots: &[Slot], range: Range<usize>) -> u64 {
    slots[range].iter().rev().fold(0, |taken, slot| taken << 1 | u64::from((slot.key >> 64) as u64 != 0))
}

impl Table {
    #[inline(always)]
    pub fn prefetch_slot(&self, hash: u32) {
        prefetch(self.slots.address(hash));
    }

    #[inline(always)]
    pub fn prefetch_key(&self, hash: u32) {
        self.prefetch_long(self.slots[self.slots.home(hash)].key);
    }

    #[inline(always)]
    fn prefetch_long(&self, key: u128) {
        let at = Long(key).place();
        prefetch(self.keys.as_ptr().wrapping_add(at));
        prefetch(self.keys.as_ptr().wrapping_add(at + MEDIUM - 1));
    }

    /// Adds to the slot whose key `is_same` accepts, or else to a free one, which gets the key that `store` makes.
    #[inline(always)]
    fn update(
        &mut self,
        hash: u32,
        more: Counts,
        is_same: impl Fn(u128, &[u8]) -> bool,
        store: impl FnOnce(&mut Vec<u8>) -> u128,
    ) {
        let (mut at, slots) = (self.slots.home(hash), &mut *self.slots);
        let last = slots.len() - 1;
        loop {
            let slot = &mut slots[at];
            if is_same(slot.key, &self.keys) {
                slot.counts = [slot.counts[0] + more[0], slot.counts[1].saturating_add(more[1])];
                return;
            } else if slot.key == 0 {
                *slot = Slot { key: store(&mut self.keys), counts: more };
                self.taken += 1;
                return if self.taken > self.room {
                    self.make_room()
                };
            }
            at = (at + 1) & last;
        }
    }

    #[inline(always)]
    pub fn add_short(&mut self, packed: u128, hash: u32, more: Counts) {
        self.update(hash, more, |key, _| key == packed, |_| packed);
    }

    #[inline(always)]
    pub fn add_medium(&mut self, padded: &[u8; MEDIUM], len: usize, hash: u32, more: Counts) {
        let is_same = |own: Text| {
            let own = key::zero_padded::<MEDIUM>(own);
            (0..MEDIUM).fold(0, |difference, at| difference | own[at] ^ padded[at]) == 0
        };
        self.add_long(&padded[..len], hash, more, is_same);
    }

    #[inline(always)]
    fn add_long(&mut self, bytes: &[u8], hash: u32, more: Counts, is_same: impl Fn(Text) -> bool) {
        if self.keys.try_reserve(bytes.len()).is_err() {
            return self.overflow();
        }
        let wanted = Long::new(hash, bytes.len(), 0);
        let store = |keys: &mut Vec<u8>| {
            keys.extend_from_slice(bytes);
            Long::new(hash, bytes.len(), keys.len() - bytes.len()).0
        };
        self.update(
            hash,
            more,
            |key, keys| Long::of(key).is_some_and(|own| own.resembles(wanted) && is_same(own.text(keys))),
            store,
        );
    }

    /// `hash` is what [`Hashing::any`] gives.
    pub fn add(&mut self, text: Text, hash: u32, more: Counts) {
        if text.len() <= SHORT {
            self.add_short(key::packed(text), hash, more);
        } else {
            self.add_long(text.bytes(), hash, more, |own| own.bytes() == text.bytes());
        }
    }

    #[inline(never)]
    fn make_room(&mut self) {
        loop {
            self.room = self.slots.len() * if self.slots.len() <= SPARSE { 1 } else { 5 } / 8;
            if self.taken <= self.room || !self.double() {
                return;
            }
        }
    }

    #[cold]
    fn overflow(&mut self) {
        *self = Self { has_overflowed: true, ..Self::default() };
    }

    /// False if it has been refused the memory.
    fn double(&mut self) -> bool {
        let (before, hashing, mut later) = (self.slots.len(), Hashing::default(), Vec::new());
        if self.has_overflowed || self.slots.double().is_err() {
            self.overflow();
            return false;
        }
        let hash = |slot: Slot| Long::of(slot.key).map_or_else(|| hashing.short(slot.key), |long| long.0 as u32);
        // A key's new home is twice as far up, so from the top down each moves among those that have moved already.
        // The few that would not, at either end, wait until all others have.
        for first in (0..before).step_by(BLOCK).rev() {
            // The processor does not foresee a walk that goes down by blocks and up within each.
            let ahead = first.saturating_sub(2 * BLOCK);
            for at in (ahead..ahead + BLOCK).chain(2 * ahead..2 * (ahead + BLOCK)).step_by(2) {
                prefetch(self.slots.as_ptr().wrapping_add(at));
            }
            for at in ones(taken_in(&self.slots, first..first + BLOCK)) {
                let slot = std::mem::take(&mut self.slots[first + at]);
                let home = self.slots.home(hash(slot));
                match self.slots[home..].iter_mut().find(|other| other.key == 0) {
                    Some(free) if home >= first + BLOCK => *free = slot,
                    _ => later.push(slot),
                }
            }
        }
        for slot in later {
            let mut at = self.slots.home(hash(slot));
            while self.slots[at].key != 0 {
                at = (at + 1) % (2 * before);
            }
            self.slots[at] = slot;
        }
        true
    }

    /// Visits the slots that are taken, with their long keys fetched ahead.
    #[inline(always)]
    fn each_slot(&self, mut visit: impl FnMut(Slot)) {
        let slots = &*self.slots;
        for first in (0..slots.len()).step_by(BLOCK) {
            let taken = taken_in(slots, first..first + BLOCK);
            if !self.keys.is_empty() {
                ones(taken).for_each(|at| self.prefetch_long(slots[first + at].key));
            }
            ones(taken).for_each(|at| visit(slots[first + at]));
        }
    }

    #[inline(always)]
    pub fn each_key(&self, mut visit: impl FnMut(&[u8], Counts)) {
        self.each_slot(|Slot { key, counts }| {
            let short = key.to_le_bytes();
            let inline = || &short[..usize::from(short[SHORT]) - 1];
            visit(Long::of(key).map_or_else(inline, |long| long.text(&self.keys).bytes()), counts);
        });
    }

    pub fn merge(&mut self, mut other: Self) {
        if self.has_overflowed || other.has_overflowed {
            return self.overflow();
        }
        if other.taken > self.taken {
            std::mem::swap(self, &mut other);
        }
        // Keys that come in the order of their hashes would pile up in a table too small to take them all. In one that
        // can, they go in quickly even when it is nearly full.
        while 8 * (self.taken + other.taken) > 7 * self.slots.len() {
            if !self.double() {
                return;
            }
        }
        self.room = self.slots.len() * 7 / 8;
        let hashing = Hashing::default();
        other.each_slot(|slot| match Long::of(slot.key) {
            Some(long) => self.add(long.text(&other.keys), long.0 as u32, slot.counts),
            None => self.add_short(slot.key, hashing.short(slot.key), slot.counts),
        });
    }

    /// `None` once it has been refused more.
    pub fn memory(&self) -> Option<usize> {
        (!self.has_overflowed).then(|| size_of_val(&*self.slots) + self.keys.len())
    }
}
