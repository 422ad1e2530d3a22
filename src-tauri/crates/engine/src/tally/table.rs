//! An exact count of byte strings.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::{BuildHasher, Hasher};
use std::sync::LazyLock;

use chokepoint_report::{Ranked, Tally};
use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::text::Text;

/// Two counters a key, so that a log's hits and bytes by URL cost one look-up.
pub type Counts = [u64; 2];

/// The longest key that is held in its entry, as one number with its length in the top byte.
const SHORT: usize = 15;

/// One seed for all tables, so that a hash stays good when its entry moves to another.
static SEED: LazyLock<RandomState> = LazyLock::new(RandomState::default);

#[derive(Default)]
pub struct Table {
    short: HashTable<(u128, Counts)>,
    long: HashTable<Long>,
    /// The long keys, end to end.
    keys: Vec<u8>,
}

#[derive(Clone, Copy)]
struct Long {
    at: usize,
    len: u32,
    hash: u32,
    counts: Counts,
}

/// A key and its hash.
#[derive(Clone, Copy)]
pub enum Key<'a> {
    Short(u128, u64),
    Long(&'a [u8], u32),
}

/// For each length, the bits that a key of that length fills.
static FILLED: [u128; SHORT + 1] = {
    let (mut masks, mut len) = ([0; SHORT + 1], 0);
    while len <= SHORT {
        masks[len] = (1 << (8 * len)) - 1;
        len += 1;
    }
    masks
};

#[derive(Clone)]
pub struct Hashing(RandomState);

impl Default for Hashing {
    fn default() -> Self {
        Self(SEED.clone())
    }
}

impl Hashing {
    #[inline(always)]
    pub fn key<'a>(&self, text: Text<'a>) -> Key<'a> {
        if text.len() > SHORT {
            let mut hasher = self.0.build_hasher();
            hasher.write(text.bytes());
            return Key::Long(text.bytes(), hasher.finish() as u32);
        }
        let bytes = text.short().copied().unwrap_or_else(|| {
            let mut padded = [0; 16];
            padded[..text.len()].copy_from_slice(text.bytes());
            padded
        });
        self.short(u128::from_le_bytes(bytes) & FILLED[text.len()] | (text.len() as u128) << 120)
    }

    #[inline(always)]
    fn short(&self, packed: u128) -> Key<'static> {
        Key::Short(packed, self.0.hash_one(packed))
    }
}

impl Key<'_> {
    #[inline(always)]
    pub fn hash(self) -> u64 {
        match self {
            Self::Short(_, hash) => hash,
            Self::Long(_, hash) => spread(hash),
        }
    }
}

/// The table takes a tag from a hash's top bits and a place from its bottom ones.
#[inline(always)]
fn spread(hash: u32) -> u64 {
    u64::from(hash).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

#[inline(always)]
fn add(counts: &mut Counts, more: Counts) {
    *counts = [counts[0].wrapping_add(more[0]), counts[1].saturating_add(more[1])];
}

impl Table {
    #[inline(always)]
    pub fn add(&mut self, key: Key, more: Counts) {
        let counts = match key {
            Key::Short(packed, hash) => self.short.find_mut(hash, |entry| entry.0 == packed).map(|entry| &mut entry.1),
            Key::Long(bytes, hash) => {
                let same = |entry: &Long| entry.hash == hash && self.keys[entry.at..][..entry.len as usize] == *bytes;
                self.long.find_mut(spread(hash), same).map(|entry| &mut entry.counts)
            }
        };
        match counts {
            Some(counts) => add(counts, more),
            None => self.insert(key, more),
        }
    }

    #[inline(never)]
    fn insert(&mut self, key: Key, counts: Counts) {
        match key {
            Key::Short(packed, hash) => {
                drop(self.short.insert_unique(hash, (packed, counts), |entry| SEED.hash_one(entry.0)))
            }
            Key::Long(bytes, hash) => {
                let entry = Long { at: self.keys.len(), len: bytes.len() as u32, hash, counts };
                self.keys.extend_from_slice(bytes);
                self.long.insert_unique(spread(hash), entry, |entry| spread(entry.hash));
            }
        }
    }

    pub fn merge(&mut self, mut other: Self) {
        if other.memory() > self.memory() {
            std::mem::swap(self, &mut other);
        }
        let hashing = Hashing::default();
        for (packed, counts) in &other.short {
            self.add(hashing.short(*packed), *counts);
        }
        for entry in &other.long {
            self.add(Key::Long(other.key_of(entry), entry.hash), entry.counts);
        }
    }

    fn key_of(&self, entry: &Long) -> &[u8] {
        &self.keys[entry.at..][..entry.len as usize]
    }

    pub fn memory(&self) -> usize {
        self.short.allocation_size() + self.long.allocation_size() + self.keys.capacity()
    }
}

/// The `top` keys of these tables, which have no key in common, by one of their counters.
pub fn rank(tables: &[&Table], counter: usize, top: usize) -> Tally {
    // The worst of the best so far is on top, to be compared and thrown out.
    let (mut best, mut distinct) = (BinaryHeap::<(Reverse<u64>, Vec<u8>)>::new(), 0);
    let mut offer = |key: &[u8], count: u64| {
        distinct += u64::from(count > 0);
        let better = |(worst, worst_key): &(Reverse<u64>, Vec<u8>)| (Reverse(count), key) < (*worst, worst_key);
        if count > 0 && (best.len() < top || best.peek().is_some_and(better)) {
            best.push((Reverse(count), key.to_vec()));
            if best.len() > top {
                best.pop();
            }
        }
    };
    for table in tables {
        for (packed, counts) in &table.short {
            let bytes = packed.to_le_bytes();
            offer(&bytes[..usize::from(bytes[SHORT])], counts[counter]);
        }
        table.long.iter().for_each(|entry| offer(table.key_of(entry), entry.counts[counter]));
    }
    let ranked =
        |(Reverse(count), key): (_, Vec<u8>)| Ranked { key: String::from_utf8_lossy(&key).into_owned(), count };
    Tally { distinct, top: best.into_sorted_vec().into_iter().map(ranked).collect() }
}
