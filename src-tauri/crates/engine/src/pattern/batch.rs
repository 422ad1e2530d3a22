//! Finds the lines that match a pattern.
//!
//! Searching line by line would restart the matcher every few dozen bytes. So the pattern is rewritten to find the same
//! lines in a whole batch: its anchors hold at line ends, and nothing in it matches a line feed.

use std::ops::Range;

use chokepoint_report::Result;
use fearless_simd::{Level, dispatch};
use regex_syntax::hir::{
    Class, ClassBytes, ClassBytesRange, ClassUnicode, ClassUnicodeRange, Hir, HirKind, Look, Repetition,
};

use super::lanes::{LANES, Lanes};
use super::{Pattern, parse};
use crate::format::{Records, lines};

/// Each lane is about this long, which bounds the matches that are held at once.
const LANE_BYTES: usize = 16 << 10;

#[derive(Clone)]
pub struct LineSearch {
    in_line: Pattern,
    in_batch: Pattern,
    lanes: Option<Lanes>,
    /// The pattern has an anchor that a CR within a line would satisfy.
    ends_at_cr: bool,
}

impl LineSearch {
    /// `is_large` says that the input is worth some milliseconds of preparation.
    pub fn new(pattern: &str, is_large: bool) -> Result<Self> {
        let hir = parse(pattern)?;
        let batch = for_batch(&hir);
        let in_batch = Pattern::compile(&batch)?;
        Ok(Self {
            in_line: Pattern::compile(&hir)?,
            lanes: (is_large && !in_batch.regex.is_accelerated()).then(|| Lanes::new(&batch)).flatten(),
            in_batch,
            ends_at_cr: batch.properties().look_set().contains_anchor_crlf(),
        })
    }

    /// Gives `keep` each matching line, without its ending.
    pub fn each_match(&mut self, records: Records, mut keep: impl FnMut(Range<usize>)) {
        let (Self { in_line, in_batch, lanes, ends_at_cr }, bytes) = (self, records.bytes);
        if records.newline != b'\n' {
            return dispatch!(Level::baseline(), simd => {
                lines::each(simd, records).filter(|line| in_line.matches(&bytes[line.clone()])).for_each(keep);
            });
        }
        let mut confirm = |line: Range<usize>, end: usize| {
            let doubtful = end > line.end || (*ends_at_cr && bytes[line.start..line.end.min(end + 1)].contains(&b'\r'));
            if !doubtful || in_line.matches(&bytes[line.clone()]) {
                keep(line);
            }
        };
        let mut search = |part: Range<usize>, confirm: &mut dyn FnMut(Range<usize>, usize)| {
            let mut from = part.start;
            while from < part.end
                && let Some(end) = in_batch.find(&bytes[..part.end], from)
            {
                let line;
                (line, from) = lines::around(records, from, end);
                if line.start < part.end {
                    confirm(line, end);
                }
            }
        };
        let Some(lanes) = lanes else { return search(0..bytes.len(), &mut confirm) };
        let mut from = 0;
        while from < bytes.len() {
            let length = LANE_BYTES.min((bytes.len() - from) / LANES);
            let parts = [(); LANES].map(|()| {
                let middle = bytes.len().min(from + length);
                let end = memchr::memchr(b'\n', &bytes[middle..]).map_or(bytes.len(), |at| middle + at + 1);
                std::mem::replace(&mut from, end)..end
            });
            for (found, rest) in lanes.run(records, parts) {
                found.iter().for_each(|(line, end)| confirm(line.clone(), *end));
                search(rest, &mut confirm);
            }
        }
    }
}

/// The pattern for a batch of lines that end in LF or CRLF. It errs only by matching at or across a CR.
fn for_batch(hir: &Hir) -> Hir {
    match hir.kind() {
        HirKind::Empty => Hir::empty(),
        HirKind::Literal(literal) if literal.0.contains(&b'\n') => Hir::fail(),
        HirKind::Literal(_) => hir.clone(),
        HirKind::Class(Class::Unicode(class)) => {
            let mut class = class.clone();
            class.difference(&ClassUnicode::new([ClassUnicodeRange::new('\n', '\n')]));
            Hir::class(Class::Unicode(class))
        }
        HirKind::Class(Class::Bytes(class)) => {
            let mut class = class.clone();
            class.difference(&ClassBytes::new([ClassBytesRange::new(b'\n', b'\n')]));
            Hir::class(Class::Bytes(class))
        }
        HirKind::Look(Look::Start) => Hir::look(Look::StartLF),
        HirKind::Look(Look::End | Look::EndLF) => Hir::look(Look::EndCRLF),
        HirKind::Look(look) => Hir::look(*look),
        HirKind::Repetition(repeat) => Hir::repetition(Repetition { sub: Box::new(for_batch(&repeat.sub)), ..*repeat }),
        HirKind::Capture(group) => for_batch(&group.sub),
        HirKind::Concat(parts) => Hir::concat(parts.iter().map(for_batch).collect()),
        HirKind::Alternation(parts) => Hir::alternation(parts.iter().map(for_batch).collect()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lanes_find_the_lines_that_one_search_finds() {
        let mut random = fastrand::Rng::with_seed(3);
        let pieces = ["a", "b", "ab", " ", "\n", "\r\n", "\r", "é", "bbbbbbbbbbbb"];
        for pattern in ["", "^$", "^[ab]", "[ab]$", r"[ab]\s[ab]{3}", "[^a]{4}$", r"\s$", "^.{3}$", r"[ab]\n"] {
            let mut search = LineSearch::new(pattern, true).unwrap();
            search.lanes = Lanes::new(&for_batch(&parse(pattern).unwrap()));
            assert!(search.lanes.is_some());
            for size in (0..200).chain([60_000]) {
                let text: String = (0..size).map(|_| pieces[random.usize(..pieces.len())]).collect();
                let (records, mut found) = (Records::of(text.as_bytes(), b'\n'), Vec::new());
                search.each_match(records, |line| found.push(line));
                let mut expected = lines::list(records);
                expected.retain(|line| search.in_line.matches(&records.bytes[line.clone()]));
                assert_eq!(found, expected, "{pattern} in {text:?}");
            }
        }
    }
}
