//! Frames that each start with their length as a little-endian `i32`: BSV's blocks and PSV's rows.

use std::ops::Range;

use chokepoint_report::{Bytes, grouped};

use super::{Broken, Framing, Seam, Survey};

pub const PREFIX: usize = 4;

#[derive(Clone, Copy)]
pub struct Prefixed {
    /// What a frame is called.
    pub noun: &'static str,
    pub limit: usize,
}

impl Prefixed {
    #[inline(always)]
    fn length(self, prefix: [u8; PREFIX], at: usize) -> Result<usize, Broken> {
        let length = i32::from_le_bytes(prefix);
        usize::try_from(length).ok().filter(|length| *length <= self.limit).ok_or_else(|| self.impossible(length, at))
    }

    /// The number of frames, which must fill `bytes` exactly.
    pub fn count(self, bytes: &[u8]) -> Result<u64, Broken> {
        let (mut at, mut count) = (0, 0);
        while at < bytes.len() {
            (at, count) = (self.whole_frame(bytes, at)?.end, count + 1);
        }
        Ok(count)
    }

    /// The contents of the frame at `at`, which must lie within `bytes`.
    #[inline(always)]
    pub fn whole_frame(self, bytes: &[u8], at: usize) -> Result<Range<usize>, Broken> {
        let frame = self.frame(bytes, at)?;
        if frame.end <= bytes.len() { Ok(frame) } else { Err(self.cut_short(at)) }
    }

    /// The contents of the frame at `at`, by its prefix. They may run past the end of `bytes`.
    #[inline(always)]
    pub fn frame(self, bytes: &[u8], at: usize) -> Result<Range<usize>, Broken> {
        let Some(prefix) = bytes[at..].first_chunk() else { return Err(self.cut_short(at)) };
        Ok(at + PREFIX..at + PREFIX + self.length(*prefix, at)?)
    }

    #[cold]
    fn impossible(self, length: i32, at: usize) -> Broken {
        let (sign, length) = (if length < 0 { "-" } else { "" }, grouped(length.unsigned_abs().into()));
        let (noun, limit) = (self.noun, Bytes(self.limit as u64));
        let what = format!(
            "a {noun} gives its length as {sign}{length} bytes, outside 0 to {limit}. \
             The file is damaged or in another format"
        );
        Broken { at, what }
    }

    #[cold]
    pub fn cut_short(self, at: usize) -> Broken {
        Broken { at, what: format!("a {} runs past the end of the file. The file is cut short or damaged", self.noun) }
    }
}

impl Framing for Prefixed {
    fn cut(&self, seam: &mut Seam, chunk: &[u8], _: Survey) -> Result<Option<Range<usize>>, Broken> {
        let carried = seam.carry.len();
        let mut first = 0;
        if carried > 0 {
            let mut prefix = seam.carry.iter().chain(chunk).copied();
            let [Some(a), Some(b), Some(c), Some(d)] = [(); PREFIX].map(|()| prefix.next()) else { return Ok(None) };
            first = PREFIX + self.length([a, b, c, d], 0)? - carried;
            if first > chunk.len() {
                return Ok(None);
            }
        }
        let mut last = first;
        while let Some(prefix) = chunk[last..].first_chunk() {
            let next = last + PREFIX + self.length(*prefix, carried + last)?;
            if next > chunk.len() {
                break;
            }
            last = next;
        }
        Ok(Some(first..last))
    }
}
