//! A stretch of bytes that remembers what follows it, so that short ones can be moved and compared as one vector.

use std::ops::Range;

#[derive(Clone, Copy)]
pub struct Text<'a> {
    /// From the first byte of the text to the end of the buffer that holds it. Never shorter than `len`.
    onward: &'a [u8],
    len: usize,
}

impl<'a> Text<'a> {
    #[inline(always)]
    pub fn within(data: &'a [u8], range: Range<usize>) -> Self {
        Self { len: data[range.clone()].len(), onward: &data[range.start..] }
    }

    #[inline(always)]
    pub fn exact(bytes: &'a [u8]) -> Self {
        Self { onward: bytes, len: bytes.len() }
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn bytes(self) -> &'a [u8] {
        &self.onward[..self.len]
    }

    /// The text and whatever follows it.
    #[inline(always)]
    pub fn onward(self) -> &'a [u8] {
        self.onward
    }

    /// `N` bytes that start with the whole text, if it is that short and the buffer that long.
    #[inline(always)]
    pub fn short<const N: usize>(self) -> Option<&'a [u8; N]> {
        if self.len <= N { self.onward.first_chunk() } else { None }
    }

    #[inline(always)]
    pub fn slice(self, range: Range<usize>) -> Self {
        Self::within(self.onward, range)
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
