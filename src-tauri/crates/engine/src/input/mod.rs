//! The input as one data set: its files, its format, and where the records of each file begin.

mod decode;
mod detect;
mod files;
mod foreign;
mod head;
mod inspect;
mod pipe;
mod shard;
mod window;

use std::path::Path;

use chokepoint_report::{Bytes, Field, Format, Input, Job, Problem, Result, Transform, printable};
pub use decode::damaged;
pub use files::short_name;
use files::{list, side_by_side};
pub use foreign::refusal;
use head::{FIRST_MIB, Head};
pub use pipe::Pipe;
pub use shard::Shard;

use crate::format::csv::dialect::{FIRST_ROWS, Split};
use crate::format::table::{OwnedRow, Table};
use crate::format::{Found, Framing, Records, bsv, csv, lines, maf, psv};

#[derive(Clone)]
pub struct Dataset {
    pub(crate) shards: Vec<Shard>,
    pub(crate) format: Format,
    /// Between CSV cells; a comma for any other format.
    pub(crate) delimiter: u8,
    pub(crate) header: Option<Vec<Vec<u8>>>,
    /// The cells in the table's first row, and in the widest of its first rows. 0 if it has none.
    width: usize,
    pub(crate) widest: usize,
    /// Most rows have several cells, so a row with one above the header is a title.
    has_titles: bool,
    /// What the input is, if no format here reads its records.
    pub(crate) foreign: Option<&'static str>,
    name: String,
    has_folder: bool,
    /// The first records.
    sample: Vec<u8>,
    pub(crate) notices: Vec<String>,
}

impl Dataset {
    /// Opens each file and reads the start of it.
    pub fn open(job: &Job) -> Result<Self> {
        let paths = list(&job.files)?;
        let name = match &job.files[..] {
            [only] => short_name(only),
            _ => format!("{} and {} more", short_name(&paths[0]), paths.len() - 1),
        };
        let mut dataset = Self {
            shards: Vec::with_capacity(paths.len()),
            format: job.format.unwrap_or_else(|| detect::when_empty(&paths[0], job)),
            delimiter: job.delimiter.as_deref().map(parse_delimiter).transpose()?.unwrap_or(b','),
            header: None,
            width: 0,
            widest: 0,
            has_titles: false,
            foreign: None,
            name,
            has_folder: paths != job.files,
            sample: Vec::new(),
            notices: Vec::new(),
        };
        // The first shard with anything in it settles the format for all.
        let (mut rest, mut settled) = (&paths[..], false);
        while !settled && let [path, others @ ..] = rest {
            let shard = Shard::open(path, job, |head| {
                settled = dataset.settle(head, job)?;
                dataset.find_records(head, job)
            })?;
            dataset.shards.push(shard);
            rest = others;
        }
        let opened = side_by_side(rest, |path| Shard::open(path, job, |head| dataset.find_records(head, job)))?;
        dataset.shards.extend(opened);
        Ok(dataset)
    }

    /// Takes the format, dialect and header from this shard. False if it is blank, and so says nothing.
    fn settle(&mut self, head: &mut Head, job: &Job) -> Result<bool> {
        head.reach_lines(200)?;
        if head.text().trim_ascii().is_empty() && head.complete {
            return Ok(false);
        }
        self.foreign = foreign::identify(head, job.format);
        if self.foreign.is_some() {
            self.format = Format::Lines;
            return Ok(true);
        }
        self.format = job.format.unwrap_or_else(|| detect::format(head, job));
        if self.format == Format::Csv {
            let split = loop {
                let split = match job.delimiter {
                    Some(_) => Split::by(self.delimiter, head.text(), head.complete, FIRST_ROWS),
                    None => Split::detect(head.text(), head.complete),
                };
                if split.is_full() || head.len() >= FIRST_MIB || !head.grow()? {
                    break split;
                }
            };
            (self.delimiter, self.has_titles) = (split.delimiter, split.agreement > 0.0 && !job.no_header);
            self.notices.extend(split.remarks(self.has_titles, job.no_header));
        }
        if self.reads_rows(job) {
            let rows = self.first_rows(head, job, FIRST_ROWS)?;
            self.width = rows.first().map_or(0, OwnedRow::width);
            self.widest = rows.iter().map(OwnedRow::width).max().unwrap_or(0);
            self.header = rows.first().filter(|_| !job.no_header).map(|row| row.cells().map(Vec::from).collect());
        }
        let start = self.find_records(head, job)?.start;
        self.sample = head.text()[start..].to_vec();
        Ok(true)
    }

    fn reads_rows(&self, job: &Job) -> bool {
        self.format.is_table() && !matches!(job.transform, Transform::Read | Transform::Grep)
    }

    /// The table's first rows, from its header on. Reads more of the file, and more rows than `most`, until it has one.
    fn first_rows(&self, head: &mut Head, job: &Job, mut most: usize) -> Result<Vec<OwnedRow>> {
        loop {
            let (rows, titles) = match self.format {
                Format::Csv => {
                    let split = Split::by(self.delimiter, head.text(), head.complete, most);
                    let titles = if self.has_titles { split.titles() } else { Some(0) };
                    let settled = most == FIRST_ROWS && (head.complete || split.is_full() || head.len() >= FIRST_MIB);
                    (split.rows, titles.or(settled.then_some(0)))
                }
                _ => (Table::new(self.format, b',', 0).first_rows(head.text(), most), Some(0)),
            };
            if let Some(titles) = titles.filter(|titles| *titles < rows.len()) {
                return Ok(rows.into_iter().skip(titles).collect());
            }
            if std::mem::replace(&mut most, FIRST_ROWS) == FIRST_ROWS && !head.grow()? {
                // A binary table with no row to be read is broken, and the run will say where.
                let fine = head.complete || job.no_header || self.format != Format::Csv;
                return if fine {
                    Ok(Vec::new())
                } else {
                    Err(head.too_long("first row", "--no-header or --format lines"))
                };
            }
        }
    }

    /// Where the records begin in this shard's text.
    fn find_records(&self, head: &mut Head, job: &Job) -> Result<shard::Prelude> {
        let mut prelude = shard::Prelude::default();
        if job.transform != Transform::Read
            && self.foreign.is_none()
            && let Some(kind) = foreign::by_signature(head).filter(|_| job.format != Some(Format::Lines))
        {
            return Err(foreign::refusal(&head.name(), kind));
        }
        let Some(expected) = self.header.as_ref().filter(|_| self.reads_rows(job)) else { return Ok(prelude) };
        let Some(header) = self.first_rows(head, job, 1)?.into_iter().next() else { return Ok(prelude) };
        let is_same = |(own, other): (&[u8], &Vec<u8>)| own.trim_ascii().eq_ignore_ascii_case(other.trim_ascii());
        if header.width() != expected.len() || !header.cells().zip(expected).all(is_same) {
            let message = format!(
                "The header of {} differs from that of the first file, so they are not parts of one table. \
                 Leave it out, or add --no-header if the files have no headers.",
                head.name()
            );
            return Err(Problem::failure(message).at(Field::Files));
        }
        let text = head.text();
        prelude.start = match self.format {
            // The header shares the first block that has any rows, so the reader of that block skips it.
            Format::Bsv => text.as_chunks::<4>().0.iter().take_while(|length| **length == [0; 4]).count() * 4,
            Format::Psv => psv::ROWS.frame(text, 0).map_or(0, |frame| frame.end),
            _ => header.end,
        };
        if self.format != Format::Bsv {
            let (mut found, start) = (Found::default(), if self.format == Format::Csv { header.start } else { 0 });
            let _ = self.table().each_row(Records::of(&text[start..prelude.start], b'\n'), &mut found, |_| Ok(()));
            prelude.faulty_header = (found.malformed > 0).then_some(start);
        }
        Ok(prelude)
    }

    pub(crate) fn table(&self) -> Table {
        Table::new(self.format, self.delimiter, self.width)
    }

    pub fn name(&self) -> String {
        printable(&self.name)
    }

    /// Whether any file has been changed, replaced or removed since it was opened.
    pub fn has_changed(&self) -> bool {
        self.changed().is_some()
    }

    pub(crate) fn changed(&self) -> Option<&Shard> {
        side_by_side(&self.shards, |shard| if shard.has_changed() { Err(shard) } else { Ok(()) }).err()
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.shards.iter().map(|shard| &*shard.path)
    }

    /// The size of all files as they are stored, unless one is a pipe.
    pub fn stored_bytes(&self) -> Option<u64> {
        self.shards.iter().map(|shard| shard.size).sum()
    }

    /// Whether any thread can read any part of it.
    pub fn is_seekable(&self) -> bool {
        self.shards.iter().all(Shard::is_seekable)
    }

    /// How its records are found.
    pub(crate) fn framing(&self) -> Box<dyn Framing> {
        match self.format {
            Format::Lines | Format::Jsonl | Format::Log => Box::new(lines::Lines),
            Format::Csv => Box::new(csv::Csv { delimiter: self.delimiter }),
            Format::Maf => Box::new(maf::Maf),
            Format::Bsv => Box::new(bsv::BLOCKS),
            Format::Psv => Box::new(psv::ROWS),
        }
    }

    /// The bytes in a line, going by the first ones.
    pub(crate) fn mean_line(&self) -> u64 {
        let lines = lines::count(Records::of(&self.sample, self.shards[0].newline));
        (self.sample.len() as u64 / lines.max(1)).max(1)
    }

    /// Whether any file is compressed or in another encoding.
    pub fn is_decoded(&self) -> bool {
        self.shards.iter().any(|shard| !shard.coding.is_plain())
    }

    /// Everything but the storage, which is the operating system's to describe.
    pub fn describe(&self) -> Input {
        let first = self.shards.iter().find(|shard| shard.size != Some(0)).unwrap_or(&self.shards[0]);
        let text = |cell: &Vec<u8>| crate::text::excerpt(cell);
        Input {
            name: self.name.clone(),
            shards: self.shards.len() as u64,
            has_folder: self.has_folder,
            stored_bytes: self.stored_bytes().map(Bytes),
            format: self.format,
            foreign: self.foreign.map(str::to_owned),
            compression: self.shards.iter().find_map(|shard| shard.coding.compression),
            encoding: first.coding.encoding.map(|encoding| encoding.name().to_owned()),
            delimiter: (self.format == Format::Csv).then_some(self.delimiter.into()),
            line_ending: first
                .line_ending
                .filter(|_| self.format.is_text() && self.foreign.is_none())
                .map(str::to_owned),
            width: (self.width > 0).then_some(self.width as u64),
            header: self.header.as_ref().map(|header| header.iter().map(text).collect()),
            storage: None,
        }
    }
}

pub fn shrunk(name: &str) -> Problem {
    let message = format!("{name} became shorter while it was being read. Run again once nothing writes to it.");
    Problem::failure(message).at(Field::Files)
}

fn parse_delimiter(text: &str) -> Result<u8> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        [byte] if !matches!(byte, b'"' | b'\n' | b'\r' | 0) => Ok(*byte),
        _ => Err(Problem::usage(
            Field::Delimiter,
            "The delimiter must be \"tab\" or one ASCII character, not a quote or line ending.",
        )),
    }
}
