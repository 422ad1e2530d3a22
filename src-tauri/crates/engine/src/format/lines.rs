//! Lines: the records of plain text, and the frame of JSON Lines, logs and MAF.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x64};

use super::{Framing, Records, Survey};
use crate::simd::{self, BLOCK, Block};

pub struct Lines;

impl Framing for Lines {
    fn survey(&self, chunk: &[u8], newline: u8) -> Survey {
        let whole =
            memchr::memchr(newline, chunk).and_then(|first| Some(first + 1..memchr::memrchr(newline, chunk)? + 1));
        Survey { whole, certain: true, ..Survey::default() }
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

/// Any ASCII white space; see also [`Block::blanks`].
pub fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

pub fn count(records: Records) -> u64 {
    dispatch!(simd::level(), simd => count_with::<_, false>(simd, records).0)
}

/// The lines that are not blank.
pub fn count_filled(records: Records) -> u64 {
    dispatch!(simd::level(), simd => {
        let (all, lowest_first_byte) = count_with::<_, true>(simd, records);
        if lowest_first_byte > b' ' {
            return all;
        }
        let mut count = 0;
        first_marks(simd, records, #[inline(always)] |_, _, marks| count += u64::from(marks.count_ones()));
        count
    })
}

/// The number of lines and, if `FIRSTS`, the lowest byte that any starts with. Nothing leaves the vector registers.
#[inline(always)]
fn count_with<S: Simd, const FIRSTS: bool>(simd: S, records: Records) -> (u64, u8) {
    let Records { bytes, newline, .. } = records;
    let Some(&first) = bytes.first() else { return (0, u8::MAX) };
    // A line starts after each newline but one that is the last byte.
    let ((befores, before_rest), (afters, after_rest)) = (bytes[..bytes.len() - 1].as_chunks(), bytes[1..].as_chunks());
    let (mut count, mut lowest) = (1, u8x64::splat(simd, first));
    for (befores, afters) in befores.chunks(u8::MAX.into()).zip(afters.chunks(u8::MAX.into())) {
        let mut counts = u8x64::splat(simd, 0);
        for (before, after) in befores.iter().zip(afters) {
            let starts = u8x64::load_array_ref(simd, before).simd_eq(newline);
            counts = starts.select(counts + 1, counts);
            if FIRSTS {
                lowest = starts.select(lowest.min(u8x64::load_array_ref(simd, after)), lowest);
            }
        }
        count += counts.as_array().iter().map(|count| u32::from(*count)).sum::<u32>() as u64;
    }
    let rest = before_rest.iter().zip(after_rest).filter(|(before, _)| **before == newline);
    rest.fold((count, lowest.reduce_min()), |(count, lowest), (_, first)| (count + 1, lowest.min(*first)))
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
            let blanks = block.blanks() & !newlines;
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
