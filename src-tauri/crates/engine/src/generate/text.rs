//! Samples of plain text.

use super::Writer;
use super::words::{Words, time_of_day};

pub const SHAPES: &[(&str, Writer)] = &[("messages", message), ("short", short), ("paragraphs", paragraph)];

fn message(words: &mut Words, number: u64, out: &mut Vec<u8>) {
    out.extend_from_slice(b"2024-03-03T");
    time_of_day(number / 200, out);
    let level = match words.random.u32(..1000) {
        0 => "ERROR",
        1..20 => "WARN",
        _ => "INFO",
    };
    out.extend([b" ", level.as_bytes(), b" "].concat());
    words.among(40, out);
    out.extend_from_slice(b": ");
    words.prose(3, 14, &[], out);
    out.push(b'\n');
}

fn short(words: &mut Words, _: u64, out: &mut Vec<u8>) {
    words.prose(1, 2, &[], out);
    out.push(b'\n');
}

fn paragraph(words: &mut Words, _: u64, out: &mut Vec<u8>) {
    words.prose(50, 600, &[", ", ". ", ", ", " – "], out);
    out.extend_from_slice(b".\n");
}
