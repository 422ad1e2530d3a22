//! A key made ready for a table: hashed, and in a form that compares without a branch on its length.

use std::hash::{BuildHasher, Hasher};
use std::sync::LazyLock;

use foldhash::quality::RandomState;

use crate::text::Text;

/// The longest key that fits in a slot, and the longest that is handled as one block.
pub const SHORT: usize = 15;
pub const MEDIUM: usize = 64;

/// One seed for all tables, so that a hash stays good when its entry moves to another.
static SEED: LazyLock<RandomState> = LazyLock::new(RandomState::default);

/// From index `MEDIUM - len` on, a mask that keeps `len` bytes.
static KEEP: [[u8; MEDIUM]; 2] = [[0xff; MEDIUM], [0; MEDIUM]];

/// The first `N` bytes of `text`, which is no longer, with zeros after it.
#[inline(always)]
pub fn zero_padded<const N: usize>(text: Text) -> [u8; N] {
    let mut bytes = [0; N];
    match (text.ahead::<N>(), KEEP.as_flattened()[MEDIUM - text.len()..].first_chunk::<N>()) {
        (Some(ahead), Some(keep)) => (0..N).for_each(|at| bytes[at] = ahead[at] & keep[at]),
        _ => return slowly_padded(text.bytes()),
    }
    bytes
}

#[cold]
fn slowly_padded<const N: usize>(text: &[u8]) -> [u8; N] {
    std::array::from_fn(|at| text.get(at).copied().unwrap_or(0))
}

/// A short key as one number, with one more than its length in the top byte, so that none is 0.
#[inline(always)]
pub fn packed(text: Text) -> u128 {
    u128::from_le_bytes(zero_padded(text)) | (text.len() as u128 + 1) << 120
}

#[derive(Clone)]
pub struct Hashing(RandomState);

impl Default for Hashing {
    fn default() -> Self {
        Self(SEED.clone())
    }
}

impl Hashing {
    #[inline(always)]
    pub fn short(&self, packed: u128) -> u32 {
        self.0.hash_one(packed) as u32
    }

    #[inline(always)]
    pub fn medium(&self, padded: &[u8; MEDIUM]) -> u32 {
        let mut hasher = self.0.build_hasher();
        padded.as_chunks().0.iter().for_each(|part| hasher.write_u128(u128::from_le_bytes(*part)));
        hasher.finish() as u32
    }

    pub fn any(&self, text: Text) -> u32 {
        match text.len() {
            ..=SHORT => self.short(packed(text)),
            len if len <= MEDIUM => self.medium(&zero_padded(text)),
            _ => self.0.hash_one(text.bytes()) as u32,
        }
    }
}
