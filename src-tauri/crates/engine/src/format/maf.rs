//! UCSC's Multiple Alignment Format: blocks that start at an `a` line and hold an `s` line for each sequence.

use std::ops::Range;

use fearless_simd::{Simd, dispatch};

use super::{Found, Framing, Records, Survey, lines, number};
use crate::simd::{self, BLOCK, Block, inlined, ones};
use crate::text::Text;

pub struct Maf;

/// A boundary is looked for within this many bytes of the end of the carry, once a chunk has been added to it.
const LOOK_BACK: usize = 16;

/// Whether a line that starts with `bytes` starts a block, whatever follows them.
fn opens_block(bytes: &[u8], newline: u8) -> bool {
    let mut rest = bytes.iter().skip_while(|byte| lines::is_blank(**byte) && **byte != newline);
    rest.next() == Some(&b'a') && rest.next().copied().is_some_and(lines::is_blank)
}

fn boundaries(bytes: &[u8], newline: u8) -> impl DoubleEndedIterator<Item = usize> {
    memchr::memchr_iter(newline, bytes).map(|at| at + 1).filter(move |start| opens_block(&bytes[*start..], newline))
}

/// A boundary whose sign lies across two chunks is not seen, which only puts two blocks in the seam instead of one.
impl Framing for Maf {
    fn survey(&self, chunk: &[u8], newline: u8) -> Survey {
        let mut boundaries = boundaries(chunk, newline);
        let whole = boundaries.next().map(|first| first..boundaries.next_back().unwrap_or(first));
        Survey { whole, certain: true, ..Survey::default() }
    }

    fn missed_boundary(&self, carry: &[u8], newline: u8) -> Option<usize> {
        let from = carry.len().saturating_sub(LOOK_BACK);
        boundaries(&carry[from..], newline).next().map(|at| from + at)
    }
}

/// The `a` lines among any whole lines.
pub fn count(records: Records) -> u64 {
    let mut count = 0;
    dispatch!(simd::level(), simd => lines::first_marks(simd, records, #[inline(always)] |base, block, marks| {
        for at in ones(marks & block.eq(b'a')) {
            count += u64::from(records.bytes.get(base + at + 1).copied().is_none_or(lines::is_blank));
        }
    }));
    count
}

/// One `s` line.
#[derive(Clone)]
pub struct Sequence {
    pub source: Range<usize>,
    pub start: u64,
    pub end: u64,
}

/// The words of one line, found a block at a time.
struct Words<'a, S> {
    simd: S,
    bytes: &'a [u8],
    end: usize,
    /// The index of a block, the places in it not yet passed where a word starts or ends, and whether it ends in a word.
    block: usize,
    edges: u64,
    in_word: u64,
}

impl<'a, S: Simd> Words<'a, S> {
    #[inline(always)]
    fn of(simd: S, bytes: &'a [u8], line: Range<usize>) -> Self {
        Self { simd, bytes, end: line.end, block: line.start.wrapping_sub(BLOCK), edges: 0, in_word: 0 }
    }

    /// Where the next word starts or this one ends; the end of the line after the last.
    #[inline(always)]
    fn edge(&mut self) -> usize {
        while self.edges == 0 {
            self.block = self.block.wrapping_add(BLOCK);
            if self.block >= self.end {
                return self.end;
            }
            let letters = !Block::at(self.simd, self.bytes, self.block, b' ').blanks();
            (self.edges, self.in_word) = (letters ^ (letters << 1 | self.in_word), letters >> 63);
        }
        let at = self.block + self.edges.trailing_zeros() as usize;
        self.edges &= self.edges - 1;
        at.min(self.end)
    }

    /// Empty at the end of the line.
    #[inline(always)]
    fn next(&mut self) -> Range<usize> {
        self.edge()..self.edge()
    }

    #[inline(always)]
    fn number(&mut self) -> Option<u64> {
        number(Text::within(self.bytes, self.next()))
    }

    /// The rest of an `s` line: `source start size strand source_size text`.
    #[inline(always)]
    fn sequence(&mut self) -> Option<Sequence> {
        let (source, start, size) = (self.next(), self.number()?, self.number()?);
        let (strand, _source_size) = (self.next(), self.number()?);
        let whole = matches!(&self.bytes[strand], b"+" | b"-") && self.edge() < self.end;
        whole.then_some(Sequence { source, start, end: start.checked_add(size)? })
    }
}

/// Visits each well-formed block with the index of its `a` line, and adds all blocks to `found`.
/// A block is malformed if one of its `s` lines lacks a field, or has something else where a number or strand belongs.
#[inline(always)]
pub fn each_block<S: Simd>(simd: S, records: Records, found: &mut Found, mut visit: impl FnMut(usize, &[Sequence])) {
    let (mut open, mut sound, mut sequences) = (None, true, Vec::new());
    let mut close = inlined(
        #[inline(always)]
        |open: Option<usize>, sound, sequences: &[Sequence]| {
            let Some(at) = open else { return };
            found.records += 1;
            if sound { visit(at, sequences) } else { found.malformed(records, at) }
        },
    );
    for line in lines::each(simd, records) {
        let mut words = Words::of(simd, records.bytes, line.clone());
        match &records.bytes[words.next()] {
            b"a" => {
                close(open, sound, &sequences);
                (open, sound) = (Some(line.start), true);
                sequences.clear();
            }
            b"s" => match words.sequence() {
                Some(sequence) => sequences.push(sequence),
                None => sound = false,
            },
            _ => {}
        }
    }
    close(open, sound, &sequences);
}
