//! Parts of a data set: where it can be cut, and windows on it that stand in for the whole.
//!
//! A position is a count of the stored bytes before it, all shards together.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;

use chokepoint_report::{Field, Problem, Result};

use super::{Dataset, Shard};
use crate::format::{Framing, Seam};
use crate::source::cursor::locate;

/// How far back from a cut its record boundary is looked for, at first and at the most.
const REACHES: [u64; 2] = [64 << 10, 4 << 20];

impl Dataset {
    /// The offsets in each shard that lie between these positions.
    pub(crate) fn stretches(&self, part: Range<u64>) -> impl Iterator<Item = (&Shard, Range<u64>)> {
        let placed = self
            .shards
            .iter()
            .scan(0, |position, shard| Some((shard, std::mem::replace(position, *position + shard.size?))));
        placed.filter_map(move |(shard, position)| {
            let offset = |at: u64| shard.end().min(shard.start + at.saturating_sub(position));
            Some((shard, offset(part.start)..offset(part.end))).filter(|(_, stretch)| !stretch.is_empty())
        })
    }

    /// The last record boundary at or shortly before `position`. In CSV with no quote to go by it is a guess.
    pub(crate) fn boundary_before(&self, framing: &dyn Framing, position: u64) -> Result<Option<u64>> {
        let (index, offset) = locate(&self.shards, position);
        let (shard, mut found) = (&self.shards[index], None);
        let first = shard.records_start.max(shard.start);
        // Frames that start with their length can only be followed from the first.
        for reach in if self.format.is_text() { REACHES } else { [offset; 2] } {
            let start = offset.saturating_sub(reach).max(first).min(offset);
            let mut bytes = vec![0; (offset - start) as usize];
            let read = File::open(&shard.path).and_then(|mut file| {
                file.seek(SeekFrom::Start(start))?;
                file.read_exact(&mut bytes)
            });
            read.map_err(|error| Problem::io("read", &shard.path, &error).at(Field::Files))?;
            let survey = framing.survey(&bytes, shard.newline);
            let certain = survey.certain;
            let whole = framing.cut(&mut Seam::default(), &bytes, survey).ok().flatten();
            found = whole.map(|whole| position - (bytes.len() - whole.end) as u64);
            if start <= first {
                return Ok(found.or(Some(position - (offset - shard.start))));
            } else if certain && found.is_some() {
                break;
            }
        }
        Ok(found)
    }

    /// Up to `count` windows of about `length` bytes, spread evenly from the first byte to the last; the whole in `count`
    /// parts if it is no larger. What must be read from its start gives one window there.
    pub fn windows(&self, count: u64, length: u64) -> Result<Vec<Self>> {
        let Some(size) = self.stored_bytes().filter(|_| self.is_seekable()) else { return Ok(vec![self.clone()]) };
        let (count, length) = if self.format.is_text() { (count, length) } else { (1, count * length) };
        let (length, framing) = (length.min(size.div_ceil(count)), self.framing());
        let cut = |position| {
            Ok::<_, Problem>(if position == size {
                size
            } else {
                self.boundary_before(&*framing, position)?.unwrap_or(position)
            })
        };
        let mut windows = Vec::new();
        for number in 0..count {
            let start = (size - length) * number / (count - 1).max(1);
            let window = |(shard, part): (&Shard, Range<u64>)| {
                let mut shard = shard.clone();
                (shard.start, shard.size) = (part.start, Some(part.end - part.start));
                shard
            };
            let shards: Vec<_> = self.stretches(cut(start)?..cut(start + length)?).map(window).collect();
            windows.extend((!shards.is_empty()).then(|| self.with_shards(shards)));
        }
        Ok(if windows.is_empty() { vec![self.clone()] } else { windows })
    }

    /// The same files as plain bytes, with nothing decoded. `None` if one is a pipe.
    pub fn stored(&self) -> Option<Self> {
        let mut stored = self.stored_bytes().map(|_| self.clone())?;
        stored.shards.iter_mut().for_each(|shard| shard.coding = Default::default());
        Some(stored)
    }

    /// All of these windows on this data set, as one.
    pub fn joined(&self, windows: &[Self]) -> Self {
        self.with_shards(windows.iter().flat_map(|window| window.shards.clone()).collect())
    }

    fn with_shards(&self, shards: Vec<Shard>) -> Self {
        Self { shards, ..self.clone() }
    }
}
