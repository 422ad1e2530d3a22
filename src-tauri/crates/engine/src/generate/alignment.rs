//! Samples of MAF. The sequences are random, not those of any genome.

use super::Writer;
use super::words::{self, Words};

pub const SHAPES: &[(&str, Writer)] = &[
    ("multiway", |words, number, out| block(30, 200, words, number, out)),
    ("pairwise", |words, number, out| block(2, 5_000, words, number, out)),
    ("deep", |words, number, out| block(100, 30, words, number, out)),
];

fn block(species: usize, longest: usize, words: &mut Words, number: u64, out: &mut Vec<u8>) {
    if number == 0 {
        return out.extend_from_slice(b"##maf version=1 scoring=random\n\n");
    }
    out.extend_from_slice(b"a score=");
    words.amount(100_000, out);
    let columns = words.random.usize(longest / 10..=longest);
    let reference: Vec<_> = (0..columns).map(|_| b"ACGT"[words.random.usize(..4)]).collect();
    // The further a species is from the first, the less often it aligns.
    for rank in (0..species).filter(|rank| *rank < 2 || (number as usize * 31 + rank * 17) % species >= rank * 3 / 4) {
        let mut text = reference.clone();
        for _ in 0..rank.min(1) * columns / 10 {
            text[words.random.usize(..columns)] = b"ACGT-"[words.random.usize(..5)];
        }
        out.extend([b"\ns ", words.nth(rank), b".chr"].concat());
        words::number(1 + rank as u64 % 22, out);
        let size = text.iter().filter(|base| **base != b'-').count();
        for value in [number * longest as u64 % 200_000_000, size as u64] {
            out.push(b' ');
            words::number(value, out);
        }
        out.extend_from_slice(if rank % 3 == 2 { b" - 248956422 " } else { b" + 248956422 " });
        out.extend(text);
    }
    out.extend_from_slice(b"\n\n");
}
