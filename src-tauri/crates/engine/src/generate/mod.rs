//! Seeded sample data for each format. The same kind, shape, size and seed always give the same bytes.

mod alignment;
mod json;
mod log;
mod table;
mod text;
mod words;

use chokepoint_report::Format;
use words::Words;

use crate::format::bsv::Packer;

/// Data is handed on in pieces of about this size.
const PIECE: usize = 1 << 20;

/// Appends the record of this number to a file's bytes. Record 0 is whatever a file starts with.
type Writer = fn(&mut Words, u64, &mut Vec<u8>);

pub struct Kind {
    pub name: &'static str,
    pub format: Format,
    /// The first is the default.
    pub shapes: &'static [(&'static str, Writer)],
}

pub const KINDS: &[Kind] = &[
    Kind { name: "lines", format: Format::Lines, shapes: text::SHAPES },
    Kind { name: "csv", format: Format::Csv, shapes: table::CSV },
    Kind { name: "jsonl", format: Format::Jsonl, shapes: json::SHAPES },
    Kind { name: "log", format: Format::Log, shapes: log::SHAPES },
    Kind { name: "maf", format: Format::Maf, shapes: alignment::SHAPES },
    Kind { name: "bsv", format: Format::Bsv, shapes: table::BSV },
    Kind { name: "psv", format: Format::Psv, shapes: table::PSV },
    Kind { name: NUL_RUN, format: Format::Log, shapes: log::SHAPES },
];

/// A log in which, a quarter of the way in, NUL bytes fill half of the size and then run into the next line,
/// as when a log is truncated under a program that is still writing to it.
const NUL_RUN: &str = "nul-run";

/// Gives `take` whole records until there are at least `size` bytes. `shape` is an index into the kind's shapes.
pub fn generate<E>(
    kind: &Kind,
    shape: usize,
    size: u64,
    seed: u64,
    mut take: impl FnMut(&[u8]) -> Result<(), E>,
) -> Result<(), E> {
    let (write, mut words) = (kind.shapes[shape].1, Words::new(seed));
    let mut packer = (kind.format == Format::Bsv).then(Packer::default);
    let (mut piece, mut blocks, mut made) = (Vec::new(), Vec::new(), 0);
    let mut nuls = if kind.name == NUL_RUN { size / 2 } else { 0 };
    for number in 0.. {
        let ends = made + piece.len() as u64 >= size;
        let nuls_are_due = nuls > 0 && made + piece.len() as u64 >= size / 4;
        if ends || nuls_are_due || piece.len() >= PIECE {
            made += piece.len() as u64;
            match &mut packer {
                Some(packer) => {
                    packer.pack(&piece, &mut blocks);
                    if ends {
                        packer.finish(&mut blocks);
                    }
                    take(&blocks)?;
                }
                None => take(&piece)?,
            }
            piece.clear();
            blocks.clear();
        }
        if ends {
            break;
        }
        while nuls_are_due && nuls > 0 {
            let run = nuls.min(PIECE as u64);
            take(&vec![0; run as usize])?;
            (made, nuls) = (made + run, nuls - run);
        }
        write(&mut words, number, &mut piece);
    }
    Ok(())
}
