//! PSV: each row is a length and a protobuf message whose `bytes` field n is column n.

use std::ops::Range;

use super::prefixed::Prefixed;
use super::table::Row;
use super::{Broken, Found, Records};
use crate::out::Out;
use crate::text::Text;

pub const ROWS: Prefixed = Prefixed { noun: "PSV row", limit: i32::MAX as usize };
/// A higher field number makes a row malformed, or five bytes could ask for half a billion cells.
const MAX_COLUMNS: usize = 1 << 16;
const LENGTH_DELIMITED: usize = 2;
const ONE_BYTE_COLUMNS: usize = 15;

#[derive(Clone)]
pub struct Reader {
    least_width: usize,
    befores: Vec<u32>,
    ends: Vec<u32>,
}

#[inline(always)]
fn varint(bytes: &[u8], at: &mut usize) -> Option<usize> {
    let mut value = 0;
    for shift in (0..35).step_by(7) {
        let byte = *bytes.get(*at)?;
        *at += 1;
        value |= usize::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(value);
        }
    }
    None
}

impl Reader {
    pub fn new(least_width: usize) -> Self {
        Self { least_width: least_width.max(1), befores: Vec::new(), ends: Vec::new() }
    }

    /// A row that is not a message of `bytes` fields is malformed, and is not visited.
    #[inline(always)]
    pub fn each_row(
        &mut self,
        records: Records,
        found: &mut Found,
        mut visit: impl FnMut(Row) -> Result<(), Broken>,
    ) -> Result<(), Broken> {
        let (bytes, mut at) = (records.bytes, 0);
        while at < bytes.len() {
            let frame = ROWS.whole_frame(bytes, at)?;
            found.records += 1;
            match self.read(bytes, frame.clone()) {
                Some(width) => visit(Row::scattered(bytes, &self.befores[..width], &self.ends))?,
                None => found.malformed(records, at),
            }
            at = frame.end;
        }
        Ok(())
    }

    /// Notes where the message's cells are, and gives the row's width.
    #[inline(always)]
    fn read(&mut self, bytes: &[u8], frame: Range<usize>) -> Option<usize> {
        let (message, mut at, mut width) = (&bytes[..frame.end], frame.start, 0);
        // Most cells come in order and are short, so that the tag and the size are a byte each.
        for (before, end) in self.befores.iter_mut().zip(&mut self.ends).take(ONE_BYTE_COLUMNS) {
            match message.get(at..at + 2) {
                Some(&[tag, size @ ..0x80]) if usize::from(tag) == (width + 1) << 3 | LENGTH_DELIMITED => {
                    *before = at as u32 + 1;
                    (at, width) = (at + 2 + usize::from(size), width + 1);
                    *end = at as u32;
                }
                _ => break,
            }
        }
        if at > frame.end {
            return None;
        }
        while at < frame.end {
            let tag = varint(message, &mut at)?;
            let (column, size) = ((tag >> 3).checked_sub(1)?, varint(message, &mut at)?);
            if tag & 7 != LENGTH_DELIMITED || column >= MAX_COLUMNS || size > frame.end - at {
                return None;
            }
            if column > width || column >= self.ends.len() {
                self.widen(width..column + 1, frame.start);
            }
            (self.befores[column], self.ends[column]) = (at as u32 - 1, (at + size) as u32);
            (at, width) = (at + size, width.max(column + 1));
        }
        if width < self.least_width {
            self.widen(width..self.least_width, frame.start);
        }
        Some(width.max(self.least_width))
    }

    /// Makes these columns empty cells at index `at`.
    fn widen(&mut self, columns: Range<usize>, at: usize) {
        for (list, empty) in [(&mut self.befores, at - 1), (&mut self.ends, at)] {
            list.resize(list.len().max(columns.end), 0);
            list[columns.clone()].fill(empty as u32);
        }
    }
}

/// Empty cells are left out, except the last, which keeps the row's width.
#[inline(always)]
pub fn write_row<'a>(
    cells: impl ExactSizeIterator<Item = Text<'a>> + Clone,
    out: &mut Out,
) -> Result<(), &'static str> {
    let width = cells.len();
    if width > MAX_COLUMNS {
        return Err("a row has more than the 65,536 cells that PSV can hold");
    }
    let varint_size = |value: usize| (value | 1).ilog2() as usize / 7 + 1;
    let tag = |column: usize| column << 3 | LENGTH_DELIMITED;
    let is_written = |cell: Text, column| cell.len() > 0 || column == width;
    let mut size = 0;
    for (cell, column) in cells.clone().zip(1..) {
        let own = varint_size(tag(column)) + varint_size(cell.len()) + cell.len();
        size += if is_written(cell, column) { own } else { 0 };
    }
    out.push(&i32::try_from(size).map_err(|_| "a row is longer than the 2 GiB that PSV can hold")?.to_le_bytes());
    for (cell, column) in cells.zip(1..) {
        if !is_written(cell, column) {
            continue;
        }
        let (tag, size) = (leading_bytes(tag(column), out), cell.len());
        if size < 0x80 {
            out.push_headed([tag, size as u8], cell);
        } else {
            out.push(&[tag, size as u8 | 0x80]);
            let last = leading_bytes(size >> 7, out);
            out.push(&[last]);
            out.push(cell.bytes());
        }
    }
    Ok(())
}

/// Writes a varint but for its last byte, which it gives.
#[inline(always)]
fn leading_bytes(mut number: usize, out: &mut Out) -> u8 {
    while number >= 0x80 {
        out.push(&[number as u8 | 0x80]);
        number >>= 7;
    }
    number as u8
}
