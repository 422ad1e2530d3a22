//! Turns the kernel's masks into rows: the position of every separator, a window of input at a time.

use fearless_simd::{Simd, dispatch};

use super::cell::Spelling;
use super::scan::{Place, Scanner};
use crate::format::table::Row;
use crate::format::{Broken, Found, Records};
use crate::simd::{self, BLOCK, Block, below, ones, positions};

/// Input indexed at once: little enough that it and its index stay in the first-level cache.
const WINDOW: usize = 12 << 10;
/// The index takes four bytes a cell, so a row of nothing but delimiters must end somewhere.
const MAX_CELLS: usize = 1 << 22;

#[derive(Clone, Default)]
pub struct Index {
    /// Entry 0 is the position before the window; the rest are the byte after each cell.
    ends: Vec<u32>,
    /// For each row, the entry of `ends` that ends it.
    rows: Vec<u32>,
    /// The malformed rows, as entries of `rows`, in order.
    faulty: Vec<usize>,
}

struct Window {
    rows: usize,
    /// The index after the last whole row.
    end: usize,
    spelling: Spelling,
    /// Some row starts more than one byte after the row before it: after CRLF, or a blank line.
    gaps: bool,
}

/// The newlines that end a row, as opposed to a blank line. `after_newline` carries from block to block.
#[inline(always)]
fn row_ends(newlines: u64, after_newline: &mut u64) -> u64 {
    let ends = newlines & !(newlines << 1 | *after_newline);
    *after_newline = newlines >> 63;
    ends
}

/// The number of rows, from framing alone.
pub fn count(bytes: &[u8], delimiter: u8) -> u64 {
    dispatch!(simd::level(), simd => {
        let (mut scanner, mut after_newline, mut rows) = (Scanner::new(delimiter, Place::CellStart), 1, 0);
        let (blocks, rest) = bytes.as_chunks();
        for block in blocks {
            rows += u64::from(row_ends(scanner.step(Block::of(simd, block)).newlines, &mut after_newline).count_ones());
        }
        let last = row_ends(scanner.step(Block::at(simd, rest, 0, b'\n')).newlines, &mut after_newline);
        rows + u64::from(last.count_ones()) + u64::from(scanner.place() == Place::InQuotes)
    })
}

impl Index {
    /// Visits each row, and adds the rows and the malformed ones among them to `found`.
    #[inline(always)]
    pub fn each_row(
        &mut self,
        records: Records,
        delimiter: u8,
        found: &mut Found,
        mut visit: impl FnMut(Row) -> Result<(), Broken>,
    ) -> Result<(), Broken> {
        let (bytes, mut from) = (records.bytes, 0);
        while from < bytes.len() {
            let window = self.fill(bytes, from, delimiter)?;
            let mut first = 0;
            for &last in &self.rows[..window.rows] {
                let bounds = &mut self.ends[first..=last as usize];
                if window.gaps {
                    bounds[0] = (row_start(bytes, bounds[0]) as u32).wrapping_sub(1);
                }
                visit(Row::adjoining(bytes, bounds, window.spelling))?;
                first = last as usize;
            }
            for &row in self.faulty.iter().filter(|row| **row < window.rows) {
                let before = row.checked_sub(1).map_or(0, |previous| self.rows[previous] as usize);
                found.malformed(records, row_start(bytes, self.ends[before]));
            }
            found.records += window.rows as u64;
            from = window.end;
        }
        Ok(())
    }

    #[inline(never)]
    fn fill(&mut self, bytes: &[u8], from: usize, delimiter: u8) -> Result<Window, Broken> {
        dispatch!(simd::level(), simd => self.fill_with(simd, bytes, from, delimiter))
    }

    #[inline(always)]
    fn fill_with<S: Simd>(&mut self, simd: S, bytes: &[u8], from: usize, delimiter: u8) -> Result<Window, Broken> {
        // A window stops at its first row boundary past `WINDOW` bytes, so only `ends` may need more than this.
        self.rows.resize(WINDOW / 2 + 2 * BLOCK, 0);
        self.ends.resize(self.ends.len().max(WINDOW + 4 * BLOCK), 0);
        self.faulty.clear();
        self.ends[0] = (from as u32).wrapping_sub(1);
        let (rows, mut ends) = (&mut self.rows[..], &mut self.ends[..]);
        let mut scanner = Scanner::new(delimiter, Place::CellStart);
        let (mut cell_count, mut row_count, mut after_newline, mut gaps) = (0, 0, 1, 0);
        let mut at = from;
        let end = loop {
            // The padding gives a last row its ending.
            let marks = scanner.step(Block::at(simd, bytes, at, b'\n'));
            let mut row_marks = row_ends(marks.newlines, &mut after_newline);
            let (separators, ends_a_row) = (marks.delimiters | row_marks, row_marks != 0);
            gaps |= marks.newlines ^ row_marks;
            for fault in ones(marks.faults) {
                note(&mut self.faulty, row_count + (row_marks & below(fault)).count_ones() as usize);
            }
            let Some(room) = ends.get_mut(cell_count + 1..).and_then(<[u32]>::first_chunk_mut) else {
                unreachable!("room for a block is made before it is read")
            };
            positions(simd, separators, at as u32, room);
            // Two at a time, whether or not there are any: most blocks then take the same branches.
            let mut slot = row_count;
            row_count += row_marks.count_ones() as usize;
            loop {
                for entry in &mut rows[slot..slot + 2] {
                    let rest = row_marks.wrapping_sub(1);
                    *entry = cell_count as u32 + (separators & (row_marks ^ rest)).count_ones();
                    row_marks &= rest;
                }
                slot += 2;
                if row_marks == 0 {
                    break;
                }
            }
            cell_count += separators.count_ones() as usize;
            at += BLOCK;
            if at > bytes.len().min(from + WINDOW) {
                if at > bytes.len() {
                    break bytes.len();
                } else if ends_a_row {
                    break ends[rows[row_count - 1] as usize] as usize + 1;
                } else if cell_count > MAX_CELLS {
                    let before = row_count.checked_sub(1).map_or(0, |last| rows[last] as usize);
                    return Err(too_wide(row_start(bytes, ends[before])));
                } else if cell_count + 2 * BLOCK > ends.len() {
                    self.ends.resize(2 * cell_count, 0);
                    ends = &mut self.ends[..];
                }
            }
        };
        if at > bytes.len() && scanner.place() == Place::InQuotes {
            note(&mut self.faulty, row_count);
            ends[cell_count + 1] = bytes.len() as u32;
            rows[row_count] = cell_count as u32 + 1;
            row_count += 1;
        }
        let spelling = match (scanner.quotes, scanner.strays | self.faulty.len() as u64) {
            (0, _) => Spelling::Bare,
            (_, 0) => Spelling::Regular,
            _ => Spelling::Irregular,
        };
        Ok(Window { rows: row_count, end, spelling, gaps: gaps != 0 })
    }
}

#[inline(always)]
fn row_start(bytes: &[u8], previous_end: u32) -> usize {
    let mut start = previous_end.wrapping_add(1) as usize;
    while matches!(bytes.get(start), Some(b'\n' | b'\r')) {
        start += 1;
    }
    start
}

#[cold]
fn note(faulty: &mut Vec<usize>, row: usize) {
    if faulty.last() != Some(&row) {
        faulty.push(row);
    }
}

#[cold]
fn too_wide(at: usize) -> Broken {
    let what = "a row has more than 4 million cells, which is the limit. Check the delimiter, or use --format lines";
    Broken { at, what: what.into() }
}
