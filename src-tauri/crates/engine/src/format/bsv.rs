//! BSV: blocks of rows, each row a count, the size of every cell, and then the cells with a NUL after each.

use super::csv::cell::Spelling;
use super::prefixed::Prefixed;
use super::table::Row;
use super::{Broken, Found, Records};
use crate::out::Out;
use crate::text::Text;

pub const BLOCKS: Prefixed = Prefixed { noun: "BSV block", limit: 5 << 20 };
/// Blocks are written about this large, so that most of them lie within one chunk and are read where they are.
const WRITTEN_BLOCK: usize = 16 << 10;
/// Adding up fewer sizes than this as vectors takes longer than noting where each cell ends.
const WORTH_PASSING: usize = 8;

#[derive(Clone)]
pub struct Reader {
    bounds: Vec<u32>,
    /// Cells beyond this many are passed over.
    pub wanted: usize,
}

impl Default for Reader {
    fn default() -> Self {
        Self { bounds: Vec::new(), wanted: usize::MAX }
    }
}

/// The cell sizes of the row at `at`, and the index of its first cell.
#[inline(always)]
fn sizes(bytes: &[u8], at: usize) -> Option<(&[[u8; 2]], usize)> {
    let width = usize::from(u16::from_le_bytes(*bytes.get(at..)?.first_chunk()?)) + 1;
    let cells = at + 2 + 2 * width;
    Some((bytes.get(at + 2..cells)?.as_chunks().0, cells))
}

/// The bytes that cells of these sizes take, with the NUL after each.
#[inline(always)]
fn span(sizes: &[[u8; 2]]) -> usize {
    sizes.iter().map(|size| u32::from(u16::from_le_bytes(*size))).sum::<u32>() as usize + sizes.len()
}

/// Fills `bounds` with `end`, and then with the index of the NUL after each cell. Gives the last.
#[inline(always)]
fn note_bounds(sizes: &[[u8; 2]], mut end: usize, bounds: &mut [u32]) -> usize {
    let [first, bounds @ ..] = bounds else { return end };
    *first = end as u32;
    let ((fours, rest), (four_bounds, rest_bounds)) =
        (sizes[..bounds.len()].as_chunks::<4>(), bounds.as_chunks_mut::<4>());
    for (sizes, bounds) in fours.iter().zip(four_bounds) {
        let [a, b, c, d] = sizes.map(|size| u32::from(u16::from_le_bytes(size)) + 1);
        *bounds = [a, a + b, a + b + c, a + b + c + d].map(|sum| (end as u32).wrapping_add(sum));
        end += (a + b + c + d) as usize;
    }
    for (size, bound) in rest.iter().zip(rest_bounds) {
        end += usize::from(u16::from_le_bytes(*size)) + 1;
        *bound = end as u32;
    }
    end
}

impl Reader {
    #[inline(always)]
    pub fn each_row(
        &mut self,
        records: Records,
        found: &mut Found,
        mut visit: impl FnMut(Row) -> Result<(), Broken>,
    ) -> Result<(), Broken> {
        let (bytes, mut at, mut skip, mut rows) = (records.bytes, 0, records.has_header, 0);
        while at < bytes.len() {
            let (block_at, frame) = (at, BLOCKS.frame(bytes, at)?);
            let block = &bytes[..frame.end.min(bytes.len())];
            let misfit = |at| if frame.end > bytes.len() { BLOCKS.cut_short(block_at) } else { misfit(at) };
            at = frame.start;
            while at < frame.end {
                let Some(width) = sizes(block, at).map(|(sizes, _)| sizes.len()) else { return Err(misfit(at)) };
                let noted = if width.saturating_sub(self.wanted) >= WORTH_PASSING { self.wanted } else { width };
                self.bounds.resize(self.bounds.len().max(noted + 1), 0);
                let (bounds, count) = (&mut self.bounds[..=noted], ((width - 1) as u16).to_le_bytes());
                // Rows are mostly of one width, so what depends on it is settled once for all that follow.
                while let Some([own, sizes @ ..]) = block.get(at..at + 2 + 2 * width).map(|header| header.as_chunks().0)
                    && *own == count
                {
                    let cells = at + 2 + 2 * width;
                    let passed = if noted < width { span(&sizes[noted..]) } else { 0 };
                    let end = note_bounds(sizes, cells - 1, bounds) + passed;
                    if block.get(end) != Some(&0) {
                        return Err(misfit(at));
                    }
                    if !std::mem::take(&mut skip) {
                        visit(Row::adjoining(bytes, bounds, Spelling::Literal))?;
                        rows += 1;
                    }
                    at = end + 1;
                }
            }
        }
        found.records += rows;
        Ok(())
    }
}

/// Checks the NUL after every cell; reading a row checks only the last.
#[inline(always)]
pub fn check(row: Row) -> Result<(), Broken> {
    let after = |column| row.cell(column).raw.onward()[row.cell(column).raw.len()];
    if (0..row.width()).map(after).fold(0, |all, byte| all | byte) == 0 {
        Ok(())
    } else {
        Err(misfit(row.start() - 2 - 2 * row.width()))
    }
}

#[cold]
fn misfit(at: usize) -> Broken {
    let what = "a BSV row does not match the sizes that it gives. The file is damaged or in another format";
    Broken { at, what: what.into() }
}

/// Writes one row, which a [`Packer`] then puts in a block. Says what is too large if BSV cannot hold it.
#[inline(always)]
pub fn write_row<'a>(
    cells: impl ExactSizeIterator<Item = Text<'a>> + Clone,
    out: &mut Out,
) -> Result<(), &'static str> {
    let last = u16::try_from(cells.len() - 1).map_err(|_| "a row has more than the 65,536 cells that BSV can hold")?;
    out.push(&last.to_le_bytes());
    let mut total = 2;
    for cell in cells.clone() {
        let size = u16::try_from(cell.len()).map_err(|_| "a cell is longer than the 65,535 bytes that BSV can hold")?;
        out.push(&size.to_le_bytes());
        total += cell.len() + 3;
    }
    for cell in cells {
        out.push_ended(cell, 0);
    }
    if total <= BLOCKS.limit { Ok(()) } else { Err("a row is longer than the 5 MiB that BSV can hold") }
}

/// Puts a stream of rows in blocks. Where a block ends depends on the rows alone, not on how they arrive.
#[derive(Default)]
pub struct Packer {
    rows: Vec<u8>,
    /// How much of `rows` is whole rows that fit the open block.
    fitted: usize,
}

impl Packer {
    /// Takes more of the stream, and adds the blocks that it completes to `blocks`.
    pub fn pack(&mut self, more: &[u8], blocks: &mut Vec<u8>) {
        self.rows.extend_from_slice(more);
        let (mut start, mut at) = (0, self.fitted);
        while let Some((sizes, cells)) = sizes(&self.rows, at) {
            let end = cells + span(sizes);
            if end > self.rows.len() {
                break;
            }
            if end - start > WRITTEN_BLOCK {
                close(&self.rows[start..at], blocks);
                start = at;
            }
            at = end;
        }
        self.rows.drain(..start);
        self.fitted = at - start;
    }

    pub fn finish(&mut self, blocks: &mut Vec<u8>) {
        close(&std::mem::take(self).rows, blocks);
    }
}

fn close(rows: &[u8], blocks: &mut Vec<u8>) {
    if !rows.is_empty() {
        blocks.extend((rows.len() as u32).to_le_bytes());
        blocks.extend_from_slice(rows);
    }
}
