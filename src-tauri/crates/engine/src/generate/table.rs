//! Samples of tables. A shape and seed give the same rows in CSV, BSV and PSV.

use fearless_simd::{Level, dispatch};

use super::Writer;
use super::words::{self, Words};
use crate::format::csv::cell::Spelling;
use crate::format::table::Row;
use crate::format::{bsv, psv};
use crate::out::Out;

const AS_CSV: u8 = 0;
const AS_BSV: u8 = 1;
const AS_PSV: u8 = 2;

pub const CSV: &[(&str, Writer)] = &shapes::<AS_CSV>();
pub const BSV: &[(&str, Writer)] = &shapes::<AS_BSV>();
pub const PSV: &[(&str, Writer)] = &shapes::<AS_PSV>();

const fn shapes<const AS: u8>() -> [(&'static str, Writer); 3] {
    [
        ("words", |words, number, out| row(AS, 8, short_word, words, number, out)),
        ("numbers", |words, number, out| row(AS, 40, figure, words, number, out)),
        ("text", |words, number, out| row(AS, 8, review, words, number, out)),
    ]
}

/// Appends the cell of this row and column; row 0 is the header.
type Cell = fn(&mut Words, u64, usize, &mut Vec<u8>);

fn short_word(words: &mut Words, row: u64, column: usize, out: &mut Vec<u8>) {
    let (name, distinct) = [
        ("item", 50_000),
        ("maker", 5_000),
        ("city", 20_000),
        ("region", 200),
        ("channel", 12),
        ("product", 50_000),
        ("colour", 60),
        ("status", 6),
    ][column];
    if row == 0 {
        return out.extend_from_slice(name.as_bytes());
    }
    // Each column has its own commonest words.
    let rank = words.skewed(distinct) + 997 * column;
    out.extend_from_slice(words.nth(rank));
}

fn figure(words: &mut Words, row: u64, column: usize, out: &mut Vec<u8>) {
    match (row, column % 4) {
        (0, _) => {
            out.push(b'm');
            words::number(column as u64 + 1, out);
        }
        (_, 0) => words.number(1_000_000, out),
        (_, 1) => words.amount(10_000, out),
        (_, 2) => words::number(words.skewed(5_000) as u64, out),
        _ => words.amount(100, out),
    }
}

fn review(words: &mut Words, row: u64, column: usize, out: &mut Vec<u8>) {
    match (row, column) {
        (0, _) => out
            .extend_from_slice(["item", "id", "city", "title", "stars", "body", "reply", "status"][column].as_bytes()),
        (_, 1) => words::number(row, out),
        (_, 3) => words.prose(2, 8, &[", "], out),
        (_, 4) => out.push(words.random.u8(b'1'..=b'5')),
        (_, 5) => words.prose(20, 120, &[", ", ". ", ", ", ".\n", " \"so\" ", "; "], out),
        (_, 6) => words.prose(0, 25, &[", ", ". "], out),
        _ => short_word(words, row, column, out),
    }
}

fn row(format: u8, width: usize, cell: Cell, words: &mut Words, number: u64, file: &mut Vec<u8>) {
    let (mut text, mut bounds) = (Vec::with_capacity(2048), Vec::with_capacity(width + 1));
    bounds.push(u32::MAX);
    for column in 0..width {
        cell(words, number, column, &mut text);
        bounds.push(text.len() as u32);
        text.push(0);
    }
    text.extend([0; 32]);
    let row = Row::adjoining(&text, &bounds, Spelling::Literal);
    let cells = (0..width).map(|column| row.cell(column).raw);
    file.reserve(2 * text.len() + 8 * width);
    let mut never = |_: &[u8]| unreachable!("there is room for the row");
    let mut out = Out::new(std::mem::take(file), &mut never);
    let written = match format {
        AS_BSV => bsv::write_row(cells, &mut out),
        AS_PSV => psv::write_row(cells, &mut out),
        _ => {
            dispatch!(Level::baseline(), simd => row.write_csv(simd, 0..width, b',', &mut out));
            Ok(())
        }
    };
    written.expect("a sample's rows are small");
    *file = out.into_bytes();
}
