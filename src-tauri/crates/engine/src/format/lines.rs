//! Lines: the records of plain text, and the frame of JSON Lines, logs and MAF.

use std::ops::Range;

use fearless_simd::{Simd, dispatch};

use super::{Framing, Records, Survey};
use crate::simd::{self, BLOCK, Block};

pub struct Lines;

impl Framing for Lines {
    fn survey(&self, chunk: &[u8], newline: u8) -> Survey {
        let whole =
            memchr::memchr(newline, chunk).and_then(|first| Some(first + 1..memchr::memrchr(newline, chunk)? + 1));
        Survey { whole, state: 0, certain: true }
    }
}

/// The line that starts at `start` and has its newline, if any, at `end`, without its ending.
#[inline(always)]
pub fn without_ending(bytes: &[u8], start: usize, end: usize) -> Range<usize> {
    start..end - usize::from(end > start && end < bytes.len() && bytes[end - 1] == b'\r')
}

/// Each line, without its ending.
#[inline(always)]
pub fn each<S: Simd>(simd: S, records: Records) -> Each<S> {
    Each {
        simd,
        records,
        start: 0,
        block: 0,
        newlines: Block::at(simd, records.bytes, 0, records.newline).eq(records.newline),
    }
}

/// [`each`] for where speed does not matter.
pub fn list(records: Records) -> Vec<Range<usize>> {
    dispatch!(fearless_simd::Level::baseline(), simd => each(simd, records).collect())
}

pub struct Each<'a, S> {
    simd: S,
    records: Records<'a>,
    start: usize,
    /// The index of a block, and its newlines that have not been used.
    block: usize,
    newlines: u64,
}

impl<S: Simd> Iterator for Each<'_, S> {
    type Item = Range<usize>;

    #[inline(always)]
    fn next(&mut self) -> Option<Range<usize>> {
        let Records { bytes, newline, .. } = self.records;
        if self.start >= bytes.len() {
            return None;
        }
        while self.newlines == 0 {
            self.block += BLOCK;
            self.newlines = Block::at(self.simd, bytes, self.block, newline).eq(newline);
        }
        let end = self.block + self.newlines.trailing_zeros() as usize;
        self.newlines &= self.newlines - 1;
        Some(without_ending(bytes, std::mem::replace(&mut self.start, end + 1), end))
    }
}

/// The line that holds index `at`, without its ending, and the start of the next. No line starts before `floor`.
#[inline]
pub fn around(records: Records, floor: usize, at: usize) -> (Range<usize>, usize) {
    let Records { bytes, newline, .. } = records;
    let start = memchr::memrchr(newline, &bytes[floor..at]).map_or(floor, |found| floor + found + 1);
    let end = memchr::memchr(newline, &bytes[at..]).map_or(bytes.len(), |found| at + found);
    (without_ending(bytes, start, end), end + 1)
}

pub fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r')
}

pub fn count(records: Records) -> u64 {
    let Records { bytes, newline, .. } = records;
    let (blocks, rest) = bytes.as_chunks();
    let endings = dispatch!(simd::level(), simd => {
        let mut endings = u64::from(Block::at(simd, rest, 0, 0).eq(newline).count_ones());
        for block in blocks {
            endings += u64::from(Block::of(simd, block).eq(newline).count_ones());
        }
        endings
    });
    endings + u64::from(bytes.last().is_some_and(|last| *last != newline))
}

/// The lines that are not blank.
pub fn count_filled(records: Records) -> u64 {
    let mut count = 0;
    dispatch!(simd::level(), simd => first_marks(simd, records, #[inline(always)] |_, _, marks| {
        count += u64::from(marks.count_ones());
    }));
    count
}

/// Gives each block's index and bytes, with a bit for the first byte that is not blank in each line.
#[inline(always)]
pub fn first_marks<S: Simd>(simd: S, records: Records, mut visit: impl FnMut(usize, Block<S>, u64)) {
    let Records { bytes, newline, .. } = records;
    let mut carry = 1;
    for at in (0..bytes.len()).step_by(BLOCK) {
        let block = Block::at(simd, bytes, at, newline);
        let newlines = block.eq(newline);
        let mut marks = newlines << 1 | carry;
        carry = newlines >> 63;
        if marks & block.at_most(b' ') != 0 {
            // Adding a line's first bit to the run of blanks under it carries that bit to the end of the run.
            let blanks = (block.either(b' ', b'\t') | block.eq(b'\r')) & !newlines;
            let (moved, ran_out) = blanks.overflowing_add(marks);
            marks = moved & !blanks & !newlines;
            carry |= u64::from(ran_out);
        }
        visit(at, block, marks);
    }
}

/// The index of the first byte that is not valid UTF-8, from `from` on.
pub fn next_invalid(bytes: &[u8], from: usize) -> Option<usize> {
    simdutf8::compat::from_utf8(bytes.get(from..)?).err().map(|error| from + error.valid_up_to())
}
