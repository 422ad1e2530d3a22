//! The place that the next chunk is claimed from. Nothing is planned ahead, so any claim may be of any size.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use chokepoint_report::IoMode;
use memmap2::Mmap;

use super::Extent;
use super::gate::{Gate, Mark};
use crate::input::Shard;
use crate::os;

/// A file is mapped this much at a time, so that mapped pages do not pile up in the process's memory.
const REGION: u64 = 8 << 20;

/// A shard's file, opened by the first thread to read from it so that opening does not hold up the cursor.
#[derive(Default)]
struct Handle(OnceLock<io::Result<File>>);

/// Part of a shard, mapped by the first thread to read from it.
pub struct Region {
    pub range: Range<u64>,
    pub map: OnceLock<io::Result<Arc<Mmap>>>,
}

/// A stretch of stored bytes that one thread is to read. For a pipe it is empty, and stands for all that will come.
#[derive(Clone)]
pub struct Span {
    pub extent: Extent,
    handle: Arc<Handle>,
    pub region: Option<Arc<Region>>,
}

impl Span {
    pub fn file(&self, shards: &[Shard], io: IoMode) -> Result<&File, &io::Error> {
        let path = &shards[self.extent.shard].path;
        let open = || match io {
            IoMode::Direct => os::open_direct(path),
            // A shard that is read in one piece has nothing to read ahead.
            _ if self.extent.offset == 0 && self.extent.ends_shard => File::open(path),
            _ => File::open(path).inspect(os::expect_sequential),
        };
        self.handle.0.get_or_init(open).as_ref()
    }
}

pub enum Claim {
    Span(Span),
    /// Nothing may be read until the gate opens at this mark.
    Closed(Mark),
    End,
}

pub struct Cursor {
    /// The stored bytes of a pass that this cursor walks.
    part: Range<u64>,
    repeats: bool,
    mapped: bool,
    mark: Mark,
    /// The gate's limit when last looked at.
    limit: Mark,
    shard: usize,
    offset: u64,
    handle: Arc<Handle>,
    region: Option<Arc<Region>>,
    ended: bool,
    /// The chunks numbered so far.
    pub issued: u64,
}

impl Cursor {
    /// Over all of the input, once or again and again.
    pub fn new(shards: &[Shard], repeats: bool, io: IoMode) -> Self {
        Self {
            part: 0..u64::MAX,
            repeats,
            mapped: io == IoMode::Mmap,
            mark: Mark::default(),
            limit: Mark::default(),
            shard: 0,
            offset: shards[0].start,
            handle: Arc::default(),
            region: None,
            ended: false,
            issued: 0,
        }
    }

    /// Over one part of one pass, with no regard for the gate.
    pub fn within(part: Range<u64>, pass: u64, shards: &[Shard], io: IoMode) -> Self {
        let (shard, offset) = locate(shards, part.start);
        let (mark, ended) = (Mark { pass, position: part.start }, part.is_empty());
        Self { part, mark, limit: Mark::NEVER, shard, offset, ended, ..Self::new(shards, false, io) }
    }

    pub fn number(&mut self) -> u64 {
        self.issued += 1;
        self.issued - 1
    }

    pub fn claim(&mut self, size: u64, shards: &[Shard], gate: &Gate) -> Claim {
        if self.mark >= self.limit {
            self.limit = gate.limit();
        }
        if self.ended {
            Claim::End
        } else if self.mark >= self.limit {
            Claim::Closed(self.mark)
        } else {
            let allowed =
                if self.limit.pass == self.mark.pass { self.limit.position - self.mark.position } else { u64::MAX };
            Claim::Span(self.advance(size.min(allowed), shards))
        }
    }

    /// The next span whatever the gate says, for a decoder that cannot pause in the middle of a file.
    pub fn advance(&mut self, size: u64, shards: &[Shard]) -> Span {
        let (offset, shard_end) = (self.offset, shards[self.shard].end());
        let len = size.min(shard_end - offset).min(self.part.end - self.mark.position);
        let ends_shard = offset + len == shard_end;
        let ends_pass = ends_shard && self.shard + 1 == shards.len();
        let extent = Extent {
            number: 0,
            pass: self.mark.pass,
            shard: self.shard,
            offset,
            len,
            stored: len,
            ends_shard,
            ends_pass,
        };
        let covers = |region: &Arc<Region>| region.range.start <= offset && offset + len <= region.range.end;
        if self.mapped && len > 0 && !self.region.as_ref().is_some_and(covers) {
            let range = offset..shard_end.min(offset + len * (REGION / len).max(1));
            self.region = Some(Arc::new(Region { range, map: OnceLock::new() }));
        }
        let span = Span { extent, handle: self.handle.clone(), region: self.region.clone().filter(|_| len > 0) };

        (self.offset, self.mark.position) = (offset + len, self.mark.position + len);
        self.ended = self.mark.position == self.part.end || (ends_pass && !self.repeats);
        if ends_shard {
            // A map is made afresh for each pass, as a program that ran again would have to; it would also pin the cache.
            self.shard = (self.shard + 1) % shards.len();
            (self.offset, self.region) = (shards[self.shard].start, None);
            if shards.len() > 1 {
                self.handle = Arc::default();
            }
        }
        if ends_pass {
            self.mark = Mark { pass: self.mark.pass + 1, position: 0 };
        }
        span
    }
}

/// The shard that holds this stored byte of a pass, and the byte's offset in it.
pub fn locate(shards: &[Shard], mut position: u64) -> (usize, u64) {
    for (index, shard) in shards.iter().enumerate() {
        match position.checked_sub(shard.size.unwrap_or(0)) {
            Some(rest) if index + 1 < shards.len() => position = rest,
            _ => return (index, shard.start + position),
        }
    }
    (0, 0)
}
