//! Where output goes once it is in order: to a file or pipe, a checksum, a preview, or nowhere.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use chokepoint_report::{Field, Format, Problem, Result};
use xxhash_rust::xxh64::Xxh64;

use crate::format::bsv::Packer;
use crate::format::table::Table;
use crate::format::{Records, lines};
use crate::plan::Plan;
use crate::text::excerpt;

const PREVIEW_BYTES: usize = 32 << 10;
const PREVIEW_ROWS: usize = 10;
const PREVIEW_CELLS: usize = 50;

/// The output of the first pass.
#[derive(Default)]
pub struct Output {
    pub bytes: u64,
    pub xxh64: Option<u64>,
    pub preview: Vec<Vec<String>>,
}

pub struct Writer {
    /// The output's format and delimiter; `None` if the transform has no output.
    format: Option<(Format, u8)>,
    target: Option<(File, PathBuf)>,
    prologue: Vec<u8>,
    starts_pass: bool,
    packer: Option<Packer>,
    blocks: Vec<u8>,
    hasher: Option<Xxh64>,
    /// Of the first pass.
    start: Vec<u8>,
    bytes: u64,
    xxh64: Option<u64>,
    past_first_pass: bool,
}

impl Writer {
    pub fn new(plan: &Plan, target: Option<File>) -> Self {
        let format = plan.work.writes();
        let path = plan.job.out.as_deref().filter(|path| *path != Path::new("-")).unwrap_or(Path::new("the output"));
        Self {
            format,
            target: target.map(|file| (file, path.to_owned())),
            prologue: plan.prologue.clone(),
            starts_pass: true,
            packer: matches!(format, Some((Format::Bsv, _))).then(Packer::default),
            blocks: Vec::new(),
            hasher: plan.job.checksum.then(|| Xxh64::new(0)),
            start: Vec::new(),
            bytes: 0,
            xxh64: None,
            past_first_pass: false,
        }
    }

    /// Whether it needs the bytes that are still to come, and not just their number.
    pub fn wants_more(&self) -> bool {
        let previewing = self.start.len() < PREVIEW_BYTES && !self.past_first_pass;
        self.format.is_some() && (previewing || self.target.is_some() || self.hasher.is_some() || self.packer.is_some())
    }

    pub fn write(&mut self, bytes: &[u8], ends_pass: bool) -> Result<()> {
        if std::mem::replace(&mut self.starts_pass, ends_pass) {
            self.frame(&self.prologue.clone(), false)?;
        }
        self.frame(bytes, ends_pass)?;
        if ends_pass {
            let digest = self.hasher.as_mut().map(|hasher| std::mem::replace(hasher, Xxh64::new(0)).digest());
            (self.xxh64, self.past_first_pass) = (self.xxh64.or(digest), true);
        }
        Ok(())
    }

    fn frame(&mut self, bytes: &[u8], ends_pass: bool) -> Result<()> {
        let Some(packer) = &mut self.packer else { return self.emit(bytes) };
        let mut blocks = std::mem::take(&mut self.blocks);
        packer.pack(bytes, &mut blocks);
        if ends_pass {
            packer.finish(&mut blocks);
        }
        self.emit(&blocks)?;
        blocks.clear();
        self.blocks = blocks;
        Ok(())
    }

    fn emit(&mut self, bytes: &[u8]) -> Result<()> {
        if !self.past_first_pass {
            self.bytes += bytes.len() as u64;
            self.start.extend_from_slice(&bytes[..bytes.len().min(PREVIEW_BYTES - self.start.len())]);
        }
        if let Some(hasher) = &mut self.hasher {
            hasher.update(bytes);
        }
        let Some((file, path)) = &mut self.target else { return Ok(()) };
        file.write_all(bytes).map_err(|error| Problem::io("write", path, &error).at(Field::Out))
    }

    pub fn close(&mut self) -> Output {
        self.target = None;
        let preview = match self.format {
            Some((format, delimiter)) if format.is_table() => {
                let rows = Table::new(format, delimiter, 0).first_rows(&self.start, PREVIEW_ROWS);
                rows.iter().map(|row| row.cells().take(PREVIEW_CELLS).map(excerpt).collect()).collect()
            }
            _ => {
                let lines = lines::list(Records::of(&self.start, b'\n')).into_iter().take(PREVIEW_ROWS);
                lines.map(|line| vec![excerpt(&self.start[line])]).collect()
            }
        };
        Output { bytes: self.bytes, xxh64: self.xxh64.or(self.hasher.as_ref().map(Xxh64::digest)), preview }
    }
}
