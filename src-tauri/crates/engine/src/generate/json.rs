//! Samples of JSON Lines. Every shape has a `city` to tally.

use super::Writer;
use super::words::{self, Words, time_of_day};

pub const SHAPES: &[(&str, Writer)] = &[("flat", flat), ("nested", nested), ("strings", strings)];

/// Appends `template`, with each `%` and the letter after it replaced by a value.
fn fill(template: &str, words: &mut Words, number: u64, out: &mut Vec<u8>) {
    let mut parts = template.split('%').map(str::as_bytes);
    out.extend_from_slice(parts.next().unwrap_or_default());
    for part in parts {
        match part[0] {
            b'i' => words::number(number, out),
            b't' => time_of_day(number / 200, out),
            b'w' => words.word(out),
            b'c' => words.among(20_000, out),
            b'k' => words.among(12, out),
            b'n' => words.number(1000, out),
            b'a' => words.amount(500, out),
            b'b' => out.extend_from_slice(words.pick(&["true", "false", "null"])),
            b's' => words.prose(3, 10, &[", "], out),
            _ => words.prose(60, 400, &[", ", ". ", ", ", ".\\n", " \\\"so\\\" ", " – "], out),
        }
        out.extend_from_slice(&part[1..]);
    }
}

fn flat(words: &mut Words, number: u64, out: &mut Vec<u8>) {
    let template = concat!(
        r#"{"id":%i,"time":"2024-03-03T%tZ","item":"%w","city":"%c","channel":"%k","count":%n,"price":%a,"#,
        r#""paid":%b,"note":"%s"}"#,
        "\n"
    );
    fill(template, words, number, out);
}

fn nested(words: &mut Words, number: u64, out: &mut Vec<u8>) {
    let start = concat!(
        r#"{"id":%i,"shop":{"name":"%w","place":{"city":"%c","position":[%a,%a]},"open":%b},"#,
        r#""tags":["%k","%w"],"lines":["#
    );
    fill(start, words, number, out);
    for _ in 0..words.skewed(6) {
        fill(r#"{"item":"%w","count":%n,"price":{"net":%a,"unit":"%k"}},"#, words, number, out);
    }
    fill("{\"item\":\"%w\",\"count\":%n}],\"time\":\"2024-03-03T%tZ\"}\n", words, number, out);
}

/// Spaced as Python writes it.
fn strings(words: &mut Words, number: u64, out: &mut Vec<u8>) {
    fill("{\"id\": %i, \"title\": \"%s\", \"text\": \"%p\", \"city\": \"%c\"}\n", words, number, out);
}
