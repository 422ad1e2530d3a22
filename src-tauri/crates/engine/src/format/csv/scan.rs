//! The CSV kernel: sorts 64 bytes at a time into bit masks of the separators that stand outside quotes.

use fearless_simd::Simd;

use crate::simd::{BLOCK, Block, prefix_xor};

/// Where the reader stands between two bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    CellStart,
    InBareCell,
    InQuotes,
    /// After a quote that either closes the cell or is the first of a pair.
    AfterQuote,
}

impl From<u8> for Place {
    fn from(state: u8) -> Self {
        [Self::CellStart, Self::InBareCell, Self::InQuotes, Self::AfterQuote][usize::from(state)]
    }
}

/// After a quote, this many blocks take the path for quotes even if they have none, so that the choice is predictable.
const WARY_BLOCKS: u32 = 32;

pub struct Scanner {
    delimiter: u8,
    /// All ones inside quotes, else zero.
    inside: u64,
    /// 1 if a quote in the next byte would open quotes.
    may_open: u64,
    /// 1 if the last byte closed quotes.
    closed: u64,
    /// Above zero whenever `inside` or `closed` is.
    wary: u32,
    /// Nonzero once any quote has been seen.
    pub quotes: u64,
    /// Nonzero once a quote has been seen that does not open, close or escape.
    pub strays: u64,
}

pub struct Marks {
    pub delimiters: u64,
    /// CR and LF alike.
    pub newlines: u64,
    /// Text straight after a closing quote.
    pub faults: u64,
}

impl Scanner {
    #[inline(always)]
    pub fn new(delimiter: u8, place: Place) -> Self {
        let (inside, closed) = (place == Place::InQuotes, place == Place::AfterQuote);
        Self {
            delimiter,
            inside: if inside { !0 } else { 0 },
            may_open: u64::from(closed || place == Place::CellStart),
            closed: closed.into(),
            wary: (inside || closed).into(),
            quotes: 0,
            strays: 0,
        }
    }

    #[inline(always)]
    pub fn place(&self) -> Place {
        match (self.inside, self.closed, self.may_open) {
            (1.., _, _) => Place::InQuotes,
            (_, 1.., _) => Place::AfterQuote,
            (_, _, 1..) => Place::CellStart,
            _ => Place::InBareCell,
        }
    }

    #[inline(always)]
    pub fn step<S: Simd>(&mut self, block: Block<S>) -> Marks {
        self.step_part(block, BLOCK)
    }

    /// Like [`Scanner::step`], for a block of which only the first `len` bytes are input and the rest are not quotes.
    #[inline(always)]
    pub fn step_part<S: Simd>(&mut self, block: Block<S>, len: usize) -> Marks {
        let last = |bits: u64| bits >> (len - 1) & 1;
        let (delimiters, newlines) = (block.eq(self.delimiter), block.either(b'\n', b'\r'));
        let separators = delimiters | newlines;
        let mut quotes = block.eq(b'"');
        if quotes | u64::from(self.wary) == 0 {
            self.may_open = last(separators);
            return Marks { delimiters, newlines, faults: 0 };
        }
        self.quotes |= quotes;
        self.wary = if quotes | self.inside == 0 { self.wary - 1 } else { WARY_BLOCKS };
        // By parity each quote opens or closes. That holds up to the first one that would open in the middle of a
        // cell. It is plain text instead, so dropping it flips the parity of all that follows.
        let mut inside = prefix_xor(quotes) ^ self.inside;
        let closing = loop {
            let closing = quotes & !inside;
            let strays = quotes & inside & !((separators | closing) << 1 | self.may_open);
            if strays == 0 {
                break closing;
            }
            let onward = strays.wrapping_neg() | strays;
            let first = onward & onward.wrapping_neg();
            self.strays |= first;
            quotes ^= first;
            inside ^= onward;
        };
        let faults = (closing << 1 | self.closed) & !(separators | quotes);
        self.inside = last(inside).wrapping_neg();
        self.closed = last(closing);
        self.may_open = last((separators | closing) & !inside);
        Marks { delimiters: delimiters & !inside, newlines: newlines & !inside, faults }
    }
}
