//! Apache and nginx access logs: `[host:port] client ident user [time] "request" status size ["referrer" …]`.

use std::ops::Range;

use fearless_simd::Simd;

use super::{Found, Records, lines, number};
use crate::simd::{BLOCK, Block, below};
use crate::text::Text;

/// The fields of one line, as they are written.
pub struct Request<'a> {
    pub client: Text<'a>,
    /// Such as `GET /a HTTP/1.1`.
    pub line: Text<'a>,
    pub status: [u8; 3],
    pub size: u64,
    pub referrer: Option<Text<'a>>,
}

impl<'a> Request<'a> {
    /// The URL, if the method is GET.
    #[inline(always)]
    pub fn got_url(&self) -> Option<Text<'a>> {
        let line = self.line.bytes();
        let Some(target) = line.strip_prefix(b"GET ") else { return (line == b"GET").then(|| self.line.slice(3..3)) };
        let end = match target {
            [url @ .., b' ', b'H', b'T', b'T', b'P', b'/', b'0'..=b'9', b'.', b'0'..=b'9'] => url.len(),
            _ => {
                memchr::memrchr(b' ', target).filter(|at| target[*at..].starts_with(b" HTTP/")).unwrap_or(target.len())
            }
        };
        Some(self.line.slice(4..4 + end))
    }
}

/// One line within a batch. Searches may read past its end, but never find anything there.
#[derive(Clone, Copy)]
struct Line<'a, S> {
    simd: S,
    bytes: &'a [u8],
    end: usize,
}

impl<'a, S: Simd> Line<'a, S> {
    #[inline(always)]
    fn find(self, mut from: usize, one: u8, other: u8) -> Option<usize> {
        while from < self.end {
            let hits = Block::at(self.simd, self.bytes, from, 0).either(one, other);
            if hits != 0 {
                let at = from + hits.trailing_zeros() as usize;
                return (at < self.end).then_some(at);
            }
            from += BLOCK;
        }
        None
    }

    /// The text from `from` to the next quote that no backslash escapes.
    #[inline(always)]
    fn quoted(self, from: usize) -> Option<Range<usize>> {
        let mut at = self.find(from, b'"', b'\\')?;
        while self.bytes[at] == b'\\' {
            at = self.find(at + 2, b'"', b'\\')?;
        }
        Some(from..at)
    }

    #[inline(always)]
    fn last_bracket(self, within: Range<usize>) -> Option<usize> {
        let from = within.end.saturating_sub(BLOCK).max(within.start);
        match Block::at(self.simd, self.bytes, from, 0).eq(b'[') & below(within.end - from) {
            0 => memchr::memrchr(b'[', &self.bytes[within.start..from]).map(|at| within.start + at),
            brackets => Some(from + brackets.ilog2() as usize),
        }
    }

    /// The client, given the fields before the time, each with the space after it.
    #[inline(always)]
    fn client(self, fields: Range<usize>) -> Option<Range<usize>> {
        let block = Block::at(self.simd, self.bytes, fields.start, 0);
        let spaces = block.eq(b' ') & below(fields.len());
        let (count, first) = if fields.len() <= BLOCK {
            (spaces.count_ones() as usize, fields.start + spaces.trailing_zeros() as usize)
        } else {
            (memchr::memchr_iter(b' ', &self.bytes[fields.clone()]).count(), self.find(fields.start, b' ', b' ')?)
        };
        if count > 3 && is_host_and_port(&self.bytes[fields.start..first]) {
            return Some(first + 1..self.find(first + 1, b' ', b' ')?);
        }
        (count >= 3 && first > fields.start).then_some(fields.start..first)
    }

    #[inline(always)]
    fn request(self, start: usize) -> Option<Request<'a>> {
        let line = &self.bytes[..self.end];
        // A user's name may hold quotes; the request's is the first that follows the time.
        let mut quote = self.find(start, b'"', b'"')?;
        while !line[start..quote].ends_with(b"] ") {
            quote = self.find(quote + 1, b'"', b'"')?;
        }
        let time = self.last_bracket(start..quote)?;
        let client = self.client(start..time)?;
        let request = self.quoted(quote + 1)?;
        let [b' ', status @ .., b' '] = *line[request.end + 1..].first_chunk::<5>()? else { return None };
        let size_at = request.end + 6;
        let size_end = self.find(size_at, b' ', b'\t').unwrap_or(self.end);
        let text = |range| Text::within(self.bytes, range);
        let size = if line[size_at..size_end] == *b"-" { 0 } else { number(text(size_at..size_end))? };
        let referrer = if line[size_end..].starts_with(b" \"") { self.quoted(size_end + 2) } else { None };
        let request = Request { client: text(client), line: text(request), status, size, referrer: referrer.map(text) };
        status.iter().all(u8::is_ascii_digit).then_some(request)
    }
}

#[inline]
fn is_host_and_port(word: &[u8]) -> bool {
    let digits = word.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    let host = word[..word.len() - digits].strip_suffix(b":");
    digits > 0 && host.is_some_and(|host| !host.is_empty() && !host.contains(&b':'))
}

/// Visits each well-formed line, and adds all lines that are not blank to `found`.
#[inline(always)]
pub fn each_request<S: Simd>(simd: S, records: Records, found: &mut Found, mut visit: impl FnMut(Request)) {
    for line in lines::each(simd, records) {
        match (Line { simd, bytes: records.bytes, end: line.end }).request(line.start) {
            Some(request) => visit(request),
            None if records.bytes[line.clone()].iter().copied().all(lines::is_blank) => continue,
            None => found.malformed(records, line.start),
        }
        found.records += 1;
    }
}
