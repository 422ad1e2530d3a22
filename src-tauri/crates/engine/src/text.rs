//! A stretch of bytes that remembers what follows it, so that short ones can be moved and compared as one vector.

use std::ops::Range;

/// Its bounds are checked when it is looked at, not when it is made, so that the short path checks them once.
#[derive(Clone, Copy)]
pub struct Text<'a> {
    buffer: &'a [u8],
    start: usize,
    len: usize,
}

impl<'a> Text<'a> {
    #[inline(always)]
    pub fn within(buffer: &'a [u8], range: Range<usize>) -> Self {
        Self { buffer, start: range.start, len: range.end - range.start }
    }

    /// For a buffer that may be longer than a batch.
    #[inline(always)]
    pub fn far_within(buffer: &'a [u8], start: usize, len: usize) -> Self {
        Self::within(&buffer[start..], 0..len)
    }

    #[inline(always)]
    pub fn exact(bytes: &'a [u8]) -> Self {
        Self::within(bytes, 0..bytes.len())
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn bytes(self) -> &'a [u8] {
        &self.buffer[self.start..self.start + self.len]
    }

    /// The text and whatever follows it.
    #[inline(always)]
    pub fn onward(self) -> &'a [u8] {
        &self.buffer[self.start..]
    }

    /// The first `N` bytes of [`Text::onward`], if there are so many.
    #[inline(always)]
    pub fn ahead<const N: usize>(self) -> Option<&'a [u8; N]> {
        // No batch is longer than 32 bits can count, and saying so lets one comparison do.
        let start = self.start as u32 as usize;
        self.buffer.get(start..start + N)?.first_chunk()
    }

    /// `N` bytes that start with the whole text, if it is that short and the buffer that long.
    #[inline(always)]
    pub fn short<const N: usize>(self) -> Option<&'a [u8; N]> {
        if self.len <= N { self.ahead() } else { None }
    }

    #[inline(always)]
    pub fn slice(self, range: Range<usize>) -> Self {
        Self::within(self.buffer, self.start + range.start..self.start + range.end)
    }
}

/// The most characters of one cell or line that a preview shows.
const PREVIEW_CHARS: usize = 200;

/// Bytes from the input as text for a preview.
pub fn excerpt(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(&bytes[..bytes.len().min(4 * PREVIEW_CHARS + 4)]);
    let mut letters = text.chars();
    let start: String = letters.by_ref().take(PREVIEW_CHARS).collect();
    if letters.next().is_some() { start + "…" } else { start }
}
