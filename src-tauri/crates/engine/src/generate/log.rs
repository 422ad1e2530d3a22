//! Samples of access logs. Addresses and hosts are from the ranges set aside for tests and examples.

use super::Writer;
use super::words::{self, Words, time_of_day};

pub const SHAPES: &[(&str, Writer)] = &[("combined", combined), ("common", common), ("vhost", vhost)];

const CLIENTS: usize = 100_000;
const PAGES: usize = 50_000;
const AGENTS: [&str; 4] = [
    "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/122.0 Safari/537.36",
    "Mozilla/5.0 (X11; Linux x86_64; rv:123.0) Gecko/20100101 Firefox/123.0",
    "Mozilla/5.0 (iPhone; CPU iPhone OS 17_3 like Mac OS X) AppleWebKit/605.1.15 Mobile/15E148",
    "curl/8.5.0",
];

fn page(words: &mut Words, count: usize, out: &mut Vec<u8>) {
    let rank = words.skewed(count);
    out.extend_from_slice(["/posts/", "/docs/2024/", "/static/img/", "/shop/items/"][rank % 4].as_bytes());
    for part in [words.nth(rank / 7), b"-", words.nth(rank)] {
        out.extend_from_slice(part);
    }
    out.extend_from_slice(["", ".html", ".png", "?ref=list"][rank % 4].as_bytes());
}

fn request(words: &mut Words, number: u64, out: &mut Vec<u8>) {
    let client = (words.skewed(CLIENTS) as u64 * 40_503) % (1 << 17);
    out.extend_from_slice(b"198");
    for part in [18 + (client >> 16), client >> 8 & 255, client & 255] {
        out.push(b'.');
        words::number(part, out);
    }
    out.extend_from_slice(b" - - [03/Mar/2024:");
    time_of_day(number / 200, out);
    out.extend_from_slice(if words.random.u8(..20) == 0 { b" +0000] \"POST " } else { b" +0000] \"GET " });
    page(words, PAGES, out);
    let status: &[u8] = match words.random.u8(..100) {
        0..80 => b"200 ",
        80..92 => b"304 -",
        92..97 => b"404 ",
        _ => b"301 ",
    };
    out.extend_from_slice(b" HTTP/1.1\" ");
    out.extend_from_slice(status);
    if status.ends_with(b" ") {
        words::number(200 + words.skewed(2_000_000) as u64, out);
    }
}

fn common(words: &mut Words, number: u64, out: &mut Vec<u8>) {
    request(words, number, out);
    out.push(b'\n');
}

fn combined(words: &mut Words, number: u64, out: &mut Vec<u8>) {
    request(words, number, out);
    out.extend_from_slice(b" \"");
    match words.random.u8(..10) {
        0..4 => out.push(b'-'),
        kind => {
            out.extend_from_slice(if kind < 8 { b"https://www.example.org" } else { b"https://news.example.com" });
            page(words, PAGES / 10, out);
        }
    }
    for part in [b"\" \"", words.pick(&AGENTS), b"\"\n"] {
        out.extend_from_slice(part);
    }
}

fn vhost(words: &mut Words, number: u64, out: &mut Vec<u8>) {
    out.extend_from_slice(words.pick(&["www.example.org:443 ", "static.example.org:443 ", "www.example.org:80 "]));
    combined(words, number, out);
}
