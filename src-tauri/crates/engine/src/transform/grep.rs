//! `grep`: the lines that match a regular expression.
//!
//! Searching line by line would restart the matcher every few dozen bytes. So the pattern is rewritten to find the same
//! lines in a whole batch: its anchors hold at line ends, and nothing in it matches a line feed.

use chokepoint_report::{Field, Format, Job, Problem, Result, printable};
use regex_automata::Input;
use regex_automata::meta::{Cache, Regex};
use regex_syntax::hir::{
    Class, ClassBytes, ClassBytesRange, ClassUnicode, ClassUnicodeRange, Hir, HirKind, Look, Repetition,
};

use super::{Needs, Reports, Work, Yield, count, required};
use crate::format::{Broken, Framing, Records, lines};
use crate::input::Dataset;
use crate::text::Text;

/// A compiled pattern with one thread's scratch space.
#[derive(Clone)]
pub struct Pattern {
    regex: Regex,
    cache: Cache,
}

impl Pattern {
    pub fn new(pattern: &str) -> Result<Self> {
        Self::compile(&parse(pattern)?)
    }

    fn compile(hir: &Hir) -> Result<Self> {
        let built = Regex::builder().configure(Regex::config().utf8_empty(false)).build_from_hir(hir);
        let regex = built.map_err(|_| {
            Problem::usage(Field::Pattern, "The pattern is too large once compiled. Use smaller counts of repeats.")
        })?;
        Ok(Self { cache: regex.create_cache(), regex })
    }

    /// Where a match ends, searching from `from`. It is in the first line that has one.
    #[inline]
    fn find(&mut self, bytes: &[u8], from: usize) -> Option<usize> {
        let input = Input::new(bytes).range(from..).earliest(true);
        self.regex.search_half_with(&mut self.cache, &input).map(|found| found.offset())
    }

    #[inline]
    pub fn matches(&mut self, bytes: &[u8]) -> bool {
        self.find(bytes, 0).is_some()
    }
}

fn parse(pattern: &str) -> Result<Hir> {
    regex_syntax::ParserBuilder::new().utf8(false).build().parse(pattern).map_err(|error| {
        let (what, span) = match &error {
            regex_syntax::Error::Parse(error) => (error.kind().to_string(), Some(error.span())),
            regex_syntax::Error::Translate(error) => (error.kind().to_string(), Some(error.span())),
            other => (other.to_string(), None),
        };
        let place = span.map_or(String::new(), |span| format!(" at character {}", span.start.column));
        let message = format!(
            "The pattern {} is not a regular expression: {what}{place}. Put \\ before a sign that stands for itself.",
            printable(pattern)
        );
        Problem::usage(Field::Pattern, message)
    })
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

#[derive(Clone)]
struct Grep {
    format: Format,
    in_line: Pattern,
    in_batch: Pattern,
    /// The pattern has an anchor that a CR within a line would satisfy.
    ends_at_cr: bool,
}

pub fn build(job: &Job, dataset: &Dataset) -> Result<Box<dyn Work>> {
    let hir = parse(required(&job.pattern, job, Field::Pattern, "a pattern", "--pattern ERROR")?)?;
    let batch = for_batch(&hir);
    Ok(Box::new(Grep {
        format: dataset.format,
        in_line: Pattern::compile(&hir)?,
        in_batch: Pattern::compile(&batch)?,
        ends_at_cr: batch.properties().look_set().contains_anchor_crlf(),
    }))
}

impl Work for Grep {
    fn process(&mut self, records: Records, into: &mut Yield) -> Result<(), Broken> {
        let bytes = records.bytes;
        if self.format.is_lines() {
            into.found.records += count::of_lines(self.format, records);
        }
        let mut keep = |line| {
            into.found.matches += 1;
            into.out.push_ended(Text::within(bytes, line), b'\n');
        };
        if records.newline != b'\n' {
            lines::each(records).filter(|line| self.in_line.matches(&bytes[line.clone()])).for_each(keep);
            return Ok(());
        }
        let mut from = 0;
        while from < bytes.len()
            && let Some(end) = self.in_batch.find(bytes, from)
        {
            let line;
            (line, from) = lines::around(records, from, end);
            if line.start == bytes.len() {
                break;
            }
            let doubtful =
                end > line.end || (self.ends_at_cr && bytes[line.start..line.end.min(end + 1)].contains(&b'\r'));
            if !doubtful || self.in_line.matches(&bytes[line.clone()]) {
                keep(line);
            }
        }
        Ok(())
    }

    fn reports(&self) -> Reports {
        Reports { records: self.format.is_lines(), matches: true, ..Reports::default() }
    }

    fn framing(&self, _: &Dataset) -> Box<dyn Framing> {
        Box::new(lines::Lines)
    }

    fn needs(&self) -> Needs {
        Needs::Lines
    }

    fn writes(&self) -> Option<(Format, u8)> {
        Some((Format::Lines, b'\n'))
    }
}
