//! JSON Lines: checks each line against the whole grammar, and finds one field on the way.
//!
//! One vector pass marks every byte that can end a string or a run of digits, so the parser then steps over each
//! token with a single look-up. Nothing is decoded or built. `NaN`, `Infinity` and lone surrogates, which Python
//! writes, are accepted, and nesting has no limit.

use std::ops::Range;

use fearless_simd::dispatch;

use super::{Found, Records, lines};
use crate::simd::{self, BLOCK, Block};
use crate::text::Text;

/// One step of a path such as `user.tags.0`.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    key: Vec<u8>,
    index: Option<usize>,
}

/// Splits a path at its dots; `\.` is a dot within a key.
pub fn path(text: &str) -> Vec<Step> {
    let hidden = text.replace("\\.", "\0");
    hidden.split('.').map(|key| Step { key: key.replace('\0', ".").into_bytes(), index: key.parse().ok() }).collect()
}

#[derive(Clone, Default)]
pub struct Reader {
    /// A bit for each quote, backslash and control character; and for each byte that is not a digit.
    string_stops: Vec<[u8; 8]>,
    digit_stops: Vec<[u8; 8]>,
    open: Vec<u8>,
    decoded: Vec<u8>,
}

impl Reader {
    /// Gives `visit` the value at `path` in each well-formed line that has one: a string's decoded text, or any other
    /// value as written. Adds all lines that are not blank to `found`.
    #[inline(always)]
    pub fn each_value(&mut self, records: Records, path: &[Step], found: &mut Found, mut visit: impl FnMut(Text)) {
        let Records { bytes, newline, .. } = records;
        let mut invalid = if self.mark(bytes) { None } else { lines::next_invalid(bytes, 0) };
        let source = Source {
            bytes,
            string_stops: self.string_stops.as_flattened(),
            digit_stops: self.digit_stops.as_flattened(),
            other_ending: if newline == b'\n' { b'\r' } else { b'\n' },
        };
        let mut start = 0;
        while start < bytes.len() {
            let ends_line = |at: &usize| bytes.get(*at).is_none_or(|byte| *byte == newline);
            let first = source.skip_space(start);
            if ends_line(&first) {
                start = first + 1;
                continue;
            }
            let mut value = None;
            let end = source.seek(first, path, &mut value, &mut self.open).map(|end| source.skip_space(end));
            let Some(end) = end.filter(|end| ends_line(end) && invalid.is_none_or(|invalid| invalid > *end)) else {
                let (line, next) = lines::around(records, first, first);
                // A form feed is no white space to JSON, but a line of nothing else is blank.
                if !bytes[line].iter().copied().all(lines::is_blank) {
                    found.records += 1;
                    found.malformed(records, start);
                }
                start = next;
                invalid = invalid.and_then(|at| if at < start { lines::next_invalid(bytes, start) } else { Some(at) });
                continue;
            };
            found.records += 1;
            match value {
                Some((range, _)) if bytes[range.start] != b'"' => visit(Text::within(bytes, range)),
                Some((range, false)) => visit(Text::within(bytes, range.start + 1..range.end - 1)),
                Some((range, true)) => visit(Text::exact(decode(&bytes[range], &mut self.decoded))),
                None => {}
            }
            start = end + 1;
        }
    }

    /// Fills the bit maps, with stops past the end. Says whether all of `bytes` is ASCII.
    #[inline(never)]
    fn mark(&mut self, bytes: &[u8]) -> bool {
        for stops in [&mut self.string_stops, &mut self.digit_stops] {
            stops.resize(bytes.len() / BLOCK + 3, [0; 8]);
        }
        dispatch!(simd::level(), simd => {
            let mut ascii = !0;
            for (number, (string, digit)) in self.string_stops.iter_mut().zip(&mut self.digit_stops).enumerate() {
                let block = Block::at(simd, bytes, number * BLOCK, 0);
                *string = (block.either(b'"', b'\\') | block.at_most(0x1f)).to_le_bytes();
                *digit = (block.at_most(b'0' - 1) | !block.at_most(b'9')).to_le_bytes();
                ascii &= block.at_most(0x7f);
            }
            ascii == !0
        })
    }
}

/// A value's place, and whether it is a string with escapes in it.
type Value = (Range<usize>, bool);

/// Each method takes the index where something starts, and gives the index after it, or `None` if it is malformed.
struct Source<'a> {
    bytes: &'a [u8],
    string_stops: &'a [u8],
    digit_stops: &'a [u8],
    /// Of CR and LF, the one that does not end a line here, and so is white space.
    other_ending: u8,
}

#[inline(always)]
fn next_stop(stops: &[u8], mut at: usize) -> usize {
    while let Some(word) = stops.get(at / 8..at / 8 + 8).and_then(<[u8]>::first_chunk) {
        let bits = u64::from_le_bytes(*word) >> (at % 8);
        if bits != 0 {
            return at + bits.trailing_zeros() as usize;
        }
        at = (at & !7) + 64;
    }
    at
}

impl Source<'_> {
    #[inline(always)]
    fn byte(&self, at: usize) -> u8 {
        self.bytes.get(at).copied().unwrap_or(0)
    }

    #[inline(always)]
    fn skip_space(&self, mut at: usize) -> usize {
        loop {
            let byte = self.byte(at);
            if byte > b' ' || (byte != b' ' && byte != b'\t' && byte != self.other_ending) {
                return at;
            }
            at += 1;
        }
    }

    /// `at` is the opening quote. Also says whether the string has escapes.
    #[inline(always)]
    fn string(&self, at: usize) -> Option<(usize, bool)> {
        let (mut at, mut escapes) = (next_stop(self.string_stops, at + 1), false);
        while self.byte(at) != b'"' {
            let length = match self.bytes.get(at..)? {
                [b'\\', b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't', ..] => 2,
                [b'\\', b'u', digits @ ..] if digits.first_chunk::<4>()?.iter().all(u8::is_ascii_hexdigit) => 6,
                _ => return None,
            };
            (at, escapes) = (next_stop(self.string_stops, at + length), true);
        }
        Some((at + 1, escapes))
    }

    #[inline(always)]
    fn digits(&self, at: usize) -> Option<usize> {
        Some(next_stop(self.digit_stops, at)).filter(|end| *end > at)
    }

    #[inline(always)]
    fn word(&self, at: usize, word: &[u8]) -> Option<usize> {
        self.bytes.get(at..)?.starts_with(word).then_some(at + word.len())
    }

    #[inline(always)]
    fn number(&self, at: usize) -> Option<usize> {
        let first = at + usize::from(self.byte(at) == b'-');
        let Some(mut at) = self.digits(first) else {
            return self.word(first, b"Infinity").or_else(|| self.word(at, b"NaN"));
        };
        if (self.byte(first) == b'0') & (at > first + 1) {
            return None;
        }
        if self.byte(at) == b'.' {
            at = self.digits(at + 1)?;
        }
        if self.byte(at) | 0x20 == b'e' {
            at = self.digits(at + 1 + usize::from(matches!(self.byte(at + 1), b'+' | b'-')))?;
        }
        Some(at)
    }

    /// A key and its colon. Gives the key too, and the index of its value.
    #[inline(always)]
    fn key(&self, at: usize) -> Option<(Value, usize)> {
        let (end, escapes) = if self.byte(at) == b'"' { self.string(at)? } else { return None };
        let colon = if self.byte(end) == b':' { end } else { self.skip_space(end) };
        (self.byte(colon) == b':').then(|| ((at..end, escapes), self.skip_space(colon + 1)))
    }

    /// Any value. `open` is scratch space for the closing brackets that are owed.
    #[inline(always)]
    fn skip(&self, mut at: usize, open: &mut Vec<u8>) -> Option<usize> {
        let mut closer = 0;
        loop {
            let byte = self.byte(at);
            at = if byte == b'"' {
                self.string(at)?.0
            } else if byte < b'[' {
                self.number(at)?
            } else if byte | 0x20 == b'{' {
                let inner = self.skip_space(at + 1);
                if self.byte(inner) != byte + 2 {
                    if closer == 0 {
                        open.clear()
                    }
                    open.push(closer);
                    closer = byte + 2;
                    at = if byte == b'{' { self.key(inner)?.1 } else { inner };
                    continue;
                }
                inner + 1
            } else {
                // Without a branch between the three, since true and false come in any order.
                let is_false = usize::from(byte == b'f');
                let word = self.bytes.get(at + is_false..)?.first_chunk::<4>()?;
                let known =
                    ((word == b"alse") & (is_false == 1)) | ((is_false == 0) & ((word == b"true") | (word == b"null")));
                known.then_some(at + is_false + 4)?
            };
            loop {
                if closer == 0 {
                    return Some(at);
                }
                if self.byte(at) != b',' {
                    at = self.skip_space(at);
                }
                if self.byte(at) == b',' {
                    at = self.skip_space(at + 1);
                    if closer == b'}' {
                        at = self.key(at)?.1;
                    }
                    break;
                }
                closer = if self.byte(at) == closer { open.pop()? } else { return None };
                at += 1;
            }
        }
    }

    /// Any value, noting in `value` what lies at `path` within it. The empty path notes nothing.
    fn seek(&self, at: usize, path: &[Step], value: &mut Option<Value>, open: &mut Vec<u8>) -> Option<usize> {
        let opener = self.byte(at);
        let ([step, deeper @ ..], b'{' | b'[') = (path, opener) else { return self.skip(at, open) };
        let (mut at, mut index) = (self.skip_space(at + 1), 0);
        if self.byte(at) == opener + 2 {
            return Some(at + 1);
        }
        loop {
            let wanted = if opener == b'{' {
                let key;
                (key, at) = self.key(at)?;
                self.is_key(key, &step.key)
            } else {
                step.index == Some(index)
            };
            at = if wanted {
                // Of repeated keys the last wins, even if it lacks the rest of the path.
                *value = None;
                let end = self.seek(at, deeper, value, open)?;
                if deeper.is_empty() {
                    *value = Some((at..end, next_stop(self.string_stops, at + 1) + 1 < end));
                }
                end
            } else {
                self.skip(at, open)?
            };
            if self.byte(at) != b',' {
                at = self.skip_space(at);
                if self.byte(at) != b',' {
                    return (self.byte(at) == opener + 2).then_some(at + 1);
                }
            }
            (at, index) = (self.skip_space(at + 1), index + 1);
        }
    }

    #[inline(always)]
    fn is_key(&self, (range, escapes): Value, wanted: &[u8]) -> bool {
        if escapes {
            return decode(&self.bytes[range], &mut Vec::new()) == wanted;
        }
        range.len() == wanted.len() + 2
            && self.bytes[range.start + 1..].iter().zip(wanted).all(|(own, other)| own == other)
    }
}

/// The text of a well-formed string, given with its quotes. A lone surrogate becomes bytes that are not UTF-8.
fn decode<'t>(string: &[u8], text: &'t mut Vec<u8>) -> &'t [u8] {
    struct Into<'t>(&'t mut Vec<u8>);
    impl serde::de::Visitor<'_> for Into<'_> {
        type Value = ();

        fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
            out.write_str("a string")
        }

        fn visit_bytes<E>(self, bytes: &[u8]) -> Result<(), E> {
            self.0.extend_from_slice(bytes);
            Ok(())
        }
    }
    text.clear();
    let decoded = serde::Deserializer::deserialize_bytes(&mut serde_json::Deserializer::from_slice(string), Into(text));
    debug_assert!(decoded.is_ok());
    text
}
